"""A scan as a file for other programs or for people: CSV, SARIF and HTML."""


def percent(ratio: float | None) -> str:
    return "n/a" if ratio is None else f"{ratio:.1%}"
