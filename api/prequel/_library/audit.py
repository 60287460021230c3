"""Audits how packages use the Sockets and TLS APIs, and keeps and compares the results."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from prequel._audit import baseline as baselines
from prequel._audit import comparison, discovery, gaps, ranking, review, scanning, statistics
from prequel._audit import indicators as indicator_files
from prequel._audit.combinations import Population
from prequel._audit.errors import UnknownFinding as UnknownFinding
from prequel._audit.errors import UnknownRule as UnknownRule
from prequel._audit.errors import UnknownScan as UnknownScan
from prequel._audit.local_paths import without_local_paths as without_local_paths
from prequel._errors import PrequelError
from prequel._library.json_text import indented
from prequel._library.progress import Progress
from prequel.models.audit import (
    Combination,
    Comparison,
    Fault,
    Finding,
    Rule,
    Scan,
    Status,
    StoredScan,
    Trends,
)

if TYPE_CHECKING:
    from prequel._audit.store import Store

FORMAT = 1
ReportFormat = Literal["json", "csv", "sarif", "html"]
StorePath = str | Path | None


def scan(
    paths: Sequence[str | Path] = (),
    *,
    revision: str | None = None,
    apt: Sequence[str] = (),
    apt_sections: Sequence[str] = (),
    debian: str | None = None,
    sample: int | None = None,
    seed: int = 0,
    retry: bool = False,
    exclude: Sequence[str] = (),
    all_code: bool = False,
    openssl: str | None = None,
    indicators: Sequence[str | Path] = (),
    combinations: Sequence[str] = (),
    among: str | None = None,
    baseline: str | Path | None = None,
    profile: bool = False,
    collections: bool = False,
    progress: Progress | None = None,
) -> Scan:
    """Audit packages: each path (folder, file, archive or .dsc) and each apt name is one.

    A folder of archives gives a package for each. With `collections`, a folder of folders does
    too. What is not read is listed in `not_analysed`; it is an error only if nothing is left.

    `debian` names a release, whose sources that use TLS are all scanned, or a random `sample` of
    them. Their results are kept, so a second call goes on where the first stopped.
    """
    openssl = scanning.DEFAULT_OPENSSL if openssl is None else openssl
    names = indicator_files.load(map(Path, indicators))
    settings = scanning.Settings(
        names, scanning.openssl_number(openssl), profile, exclude, all_code
    )
    # Mistakes in the options should show before a long scan, not after it.
    accepted = {} if baseline is None else baselines.read(Path(baseline))
    for expression in combinations:
        Population([], names).combine(expression, among)
    given = list(dict.fromkeys(map(Path, paths)))
    for path in given:
        if not path.exists():
            raise PrequelError(f"{path} does not exist")
    if revision is None:
        sources, skipped = discovery.find_packages(given, collections)
    else:
        sources, skipped = list(scanning.revision_sources(given, revision)), []
    sources += scanning.apt_sources(apt, apt_sections)
    jobs: list[Callable[[], scanning.Results]]
    jobs = [partial(scanning.attempt, settings, source) for source in sources]
    if debian is not None:
        from prequel._audit import release

        jobs += release.jobs(debian, settings, sample, seed, retry)
    packages, problems, not_analysed = scanning.scan_all(jobs, progress)
    problems += skipped
    not_analysed += (gaps.gap("file", it["path"], it["message"]) for it in skipped)
    if not packages:
        causes = "\n".join(f"{problem['path']}: {problem['message']}" for problem in problems)
        raise PrequelError(causes or "nothing to scan; name a folder, a file or an archive")
    baselines.apply(accepted, packages)
    summary = statistics.summarise(packages, names, len(not_analysed))
    population = Population(packages, names)
    summary["combinations"] = [population.combine(text, among) for text in combinations]
    return {
        "format": FORMAT,
        "openssl": openssl,
        "packages": packages,
        "summary": summary,
        "problems": problems,
        "not_analysed": not_analysed,
    }


def combine(scan: Scan, expression: str, *, among: str | None = None) -> Combination:
    """The packages that satisfy an expression such as `SOCK_DGRAM & sendto & !sendmsg`."""
    return _population(scan).combine(expression, among)


def ranked(scan: Scan) -> list[Fault]:
    """One entry for each fault, by severity and then confidence."""
    return ranking.ranked(scan)


def bug_report(scan: Scan, finding: str, *, package: str | None = None) -> str:
    """A finding, named by fingerprint or FILE:LINE, as text to send to the package's authors."""
    from prequel._audit.reports import bug

    packages = {it["name"]: it for it in scan["packages"]}
    # Of several findings on one line, the gravest is the one to report.
    found = min(
        review.find(scan, finding, package),
        key=lambda it: statistics.LEVELS.index(it["finding"]["severity"]),
    )
    return bug.render(packages[found["package"]], found["finding"], rule(found["finding"]["rule"]))


def render(scan: Scan, format: ReportFormat, *, on_disk: bool = False) -> str:
    """The scan as the text of a report. With `on_disk`, SARIF says where its folders are."""
    if format == "json":
        return indented(scan)
    if format == "csv":
        from prequel._audit.reports import table

        return table.findings(scan)
    if format == "sarif":
        from prequel._audit.reports import sarif

        return sarif.render(scan, rules(), on_disk)
    if format == "html":
        from prequel._audit.reports import page

        return page.render(scan, rules())
    raise PrequelError(f"{format!r} is not a report format; use json, csv, sarif or html")


def rules() -> list[Rule]:
    """The page of every rule."""
    from prequel._native import audit

    return audit.rules()


def rule(name: str) -> Rule:
    """The page of one rule."""
    pages = {page["id"]: page for page in rules()}
    if name not in pages:
        raise UnknownRule(f"there is no rule {name!r}; the rules are {', '.join(pages)}")
    return pages[name]


def store_scan(scan: Scan, *, label: str, store: StorePath = None) -> StoredScan:
    """Keep a scan, by default in $XDG_DATA_HOME/prequel/scans.sqlite."""
    return _store(store).add(scan, label)


def list_scans(*, store: StorePath = None) -> list[StoredScan]:
    """The stored scans, oldest first."""
    return _store(store).entries()


def load_scan(which: int | str, *, store: StorePath = None) -> Scan:
    """A stored scan, by id or label."""
    scans = _store(store)
    return scans.load(scans.find(which))


def set_status(
    which: int | str,
    finding: str,
    status: Status,
    reason: str = "",
    *,
    package: str | None = None,
    store: StorePath = None,
) -> Finding:
    """Note in a stored scan what a person made of a finding, named by fingerprint or FILE:LINE."""
    review.check_review(status, reason)
    scans = _store(store)
    with scans.editing(scans.find(which)) as stored:
        found = review.find_one(stored, finding, package)
        found["finding"].update({"status": status, "reason": reason})
    return found["finding"]


def delete_scan(which: int | str, *, store: StorePath = None) -> None:
    """Remove a stored scan, by id or label."""
    scans = _store(store)
    scans.delete(scans.find(which))


def compare_scans(before: int | str, after: int | str, *, store: StorePath = None) -> Comparison:
    """The findings that appeared and went between two stored scans, and the ratios that moved."""
    scans = _store(store)
    old, new = scans.find(before), scans.find(after)
    return comparison.compare(old, scans.load(old), new, scans.load(new))


def trends(
    expressions: Sequence[str] = (),
    *,
    among: str | None = None,
    only: Sequence[int | str] = (),
    store: StorePath = None,
) -> Trends:
    """Shares of packages across the stored scans, or `only` some; by default the study's ten."""
    scans = _store(store)
    entries = [scans.find(which) for which in only] or scans.entries()
    series: dict[str, list[float | None]] = {}
    found: list[dict[str, int] | None] = []
    for stored in map(scans.load, entries):
        found.append(stored["summary"]["rules"] if stored["summary"]["files"] else None)
        population = _population(stored)
        asked = {text: population.combine(text, among)["ratio"] for text in expressions}
        study = {row["title"]: row["ratio"] for row in stored["summary"]["study"]}
        for name, ratio in (asked or study).items():
            series.setdefault(name, []).append(ratio)
    return {
        "scans": entries,
        "series": [{"name": name, "ratios": ratios} for name, ratios in series.items()],
        "findings": [
            {"rule": name, "counts": [None if it is None else it.get(name, 0) for it in found]}
            for name in sorted({name for it in found if it for name in it if it[name]})
        ],
    }


def _population(scan: Scan) -> Population:
    counted = {row["name"]: row["group"] for row in scan["summary"]["indicators"]}
    return Population(scan["packages"], indicator_files.load() | counted)


def _store(path: StorePath) -> "Store":
    from prequel._audit.store import Store

    return Store(path)
