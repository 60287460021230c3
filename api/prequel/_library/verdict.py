"""What a finished port's builds amount to."""

from prequel._errors import PrequelError
from prequel.models.port import PortReport


def broken_kernels(report: PortReport) -> list[str]:
    """The kernels on which the driver built before the patch, and does not with it."""
    return [it["name"] for it in report.get("kept_kernels", []) if it["builds"] is False]


def working_kernels(report: PortReport) -> list[str]:
    """All on which the patched driver was seen to build."""
    results = [*report.get("kept_kernels", []), *report["kernels"]]
    return list(dict.fromkeys(it["name"] for it in results if it["builds"]))


def is_finished(report: PortReport) -> bool:
    """Nothing is left or differs, and any patch was seen to build on every kernel it is for."""
    if any(boot["verdict"] == "differs" for boot in report.get("boots", [])):
        return False
    patch = report["patch"]
    builds = patch["builds"] or (patch["builds"] is None and not patch["files"])
    return builds and not report["summary"]["left"] and not broken_kernels(report)


def check_harmless(report: PortReport, undone: str) -> None:
    if broken := broken_kernels(report):
        raise PrequelError(
            f"{undone}, since the driver builds on {' and '.join(broken)} and would not with the "
            "patch; --patch FILE saves it to finish by hand"
        )
