"""A scan as a file for other programs or for people: CSV, SARIF and HTML."""

from prequel.models.audit import Check, Connection


def percent(ratio: float | None) -> str:
    return "n/a" if ratio is None else f"{ratio:.1%}"


def checks_of(connection: Connection) -> dict[str, Check]:
    """A connection's checks, by the names that reports give them."""
    checks = {
        "chain": connection["chain"],
        "host name": connection["host_name"],
        "protocol floor": connection["protocol_floor"],
    }
    return {name: check for name, check in checks.items() if check}
