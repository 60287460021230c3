"""Lists what a scan did not analyse, so that silence is never taken for a clean result."""

from collections.abc import Iterator, Sequence

from prequel._audit.sources.contents import is_packed
from prequel._library.wording import counted
from prequel.models.audit import Evidence, Gap, GapKind, Package, Problem, Scan


def gap(kind: GapKind, path: str | None, message: str) -> Gap:
    return {"kind": kind, "package": None, "path": path, "message": message}


def described(gap: Gap) -> str:
    return ": ".join(filter(None, (gap["package"], gap["path"], gap["message"])))


def of_package(
    package: Package,
    libraries: Sequence[Evidence],
    unread: Sequence[Problem],
    archives: Sequence[str],
    missing: Sequence[str],
) -> Iterator[Gap]:
    others = {name: n for name, n in package["languages"].items() if name not in ("C", "C++")}
    listed = ", ".join(counted(files, f"{name} file") for name, files in others.items())
    if not package["files"]:
        apart = sum(place["files"] for place in package["set_apart"])
        has = f"; it has {listed}" if listed else ""
        left_out = f"; {counted(apart, 'file')} set apart" if apart else ""
        yield gap("no-code", None, f"no C or C++ was read{has}{left_out}")
    # Nearly every C package has a few scripts, which build it and open no connection.
    elif sum(files for name, files in others.items() if name != "Shell") > package["files"]:
        yield gap("language", None, f"most of it is not C or C++; it has {listed}")
    for use in libraries:
        yield gap("library", f"{use['file']}:{use['line']}", use["note"])
    for problem in unread:
        yield gap("file", problem["path"], problem["message"])
    for archive in archives:
        advice = "scan it on its own" if is_packed(archive) else "unpack it and scan the folder"
        yield gap("file", archive, f"an archive within the package; {advice}")
    for folder in missing:
        yield gap("file", folder, "a submodule whose files are missing; check it out")


def completed(scan: Scan) -> Scan:
    """A stored scan in today's layout. The first version listed neither connections nor gaps."""
    if scan.get("not_analysed") is None:
        reason = "scanned by a version that listed no connections and knew only OpenSSL and GnuTLS"
        scan["not_analysed"] = [
            gap("earlier-version", None, f"{reason}; scan again"),
            *(gap("file", it["path"], it["message"]) for it in scan["problems"]),
        ]
        scan["summary"]["connections"] = 0
        scan["summary"]["not_analysed"] = len(scan["not_analysed"])
        for package in scan["packages"]:
            package["connections"] = []
    for package in scan["packages"]:
        package.setdefault("top_folder", None)
        for finding in (*package["findings"], *package["suppressed"]):
            finding.setdefault("status", "open")
            finding.setdefault("reason", "")
            finding.setdefault("change", None)
    return scan
