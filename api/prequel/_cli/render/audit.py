"""A socket audit as text for the terminal."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from prequel._audit.gaps import described
from prequel._audit.reports import checks_of, percent
from prequel._cli.styles import styled
from prequel._library.wording import counted
from prequel.models.audit import (
    Comparison,
    Connection,
    Evidence,
    Fault,
    Finding,
    Package,
    RatioChange,
    Rule,
    Scan,
    StoredScan,
    Summary,
    Trends,
)

WIDTH = 100
TOP_ROWS = 20
_STYLES = {
    "heading": "bold",
    "quiet": "dim",
    "high": "bold red",
    "medium": "bold yellow",
    "low": "bold cyan",
}


class Styled(NamedTuple):
    text: str
    style: str


Lines = Iterator[str | Styled]


def joined(lines: Lines, to_stdout: bool) -> str:
    def shown(line: str | Styled) -> str:
        if isinstance(line, str):
            return styled(line)
        return styled(line.text, _STYLES[line.style] if to_stdout else "")

    return "".join(f"{shown(line)}\n" for line in lines)


def report(scan: Scan, statistics: bool, connections: bool) -> Lines:
    for package in scan["packages"]:
        yield from _package(package, connections)
    yield from _ending(scan, statistics)


def ranking(scan: Scan, faults: Sequence[Fault], statistics: bool) -> Lines:
    for number, fault in enumerate(faults, 1):
        place = f"{fault['package']}:{fault['file']}:{fault['line']}"
        kind = f"{fault['severity']}: {fault['rule']} ({fault['confidence']} confidence)"
        yield Styled(f"{number}. {place}: {kind}", fault["severity"])
        others = len(fault["fingerprints"]) - 1
        more = f" The same fault gives {counted(others, 'more finding')}." if others else ""
        yield from _wrapped(fault["message"] + more, "    ")
    yield ""
    yield from _ending(scan, statistics)


def _ending(scan: Scan, statistics: bool) -> Lines:
    summary = scan["summary"]
    if statistics or summary["packages"] > 1:
        yield from _study(summary)
    if statistics:
        yield from _statistics(summary)
    for row in summary["combinations"]:
        among = f" among {row['population']}" if row["population"] else ""
        share = f"{row['count']} of {row['among']} ({percent(row['ratio'])})"
        yield Styled(f"{row['expression']}{among}: {share}", "heading")
        yield from _wrapped(", ".join(row["packages"]), "  ")
        yield ""
    if scan["not_analysed"]:
        yield Styled("Not analysed", "medium")
        yield from (*(f"  {described(gap)}" for gap in scan["not_analysed"]), "")
    levels = ", ".join(f"{n} {level}" for level, n in summary["severities"].items() if n)
    total = f"{counted(summary['findings'], 'finding')} ({levels})" if levels else "No findings"
    hidden = f"; {summary['suppressed']} suppressed" if summary["suppressed"] else ""
    scope = counted(summary["packages"], "package")
    if not (gaps := summary["not_analysed"]):
        yield Styled(f"{total} in {scope}{hidden}.", "heading")
    else:
        # A scan with gaps must not read like a clean one.
        found = total if levels else "Nothing found in what was analysed"
        unread = f"{counted(gaps, 'thing')} not analysed"
        yield Styled(f"{found} in {scope}{hidden}. Incomplete: {unread}.", "medium")
    if levels:
        yield Styled("sockscan --explain RULE says why a finding matters.", "quiet")


def _package(package: Package, in_full: bool) -> Lines:
    name = " ".join(filter(None, (package["name"], package["version"])))
    size = f"{counted(package['files'], 'file')}, {counted(package['lines'], 'line')}"
    yield Styled(f"{name}: {size if package['files'] else 'no C or C++ of its own'}", "heading")
    if package["frameworks"]:
        yield f"  uses {', '.join(used['name'] for used in package['frameworks'])}"
    if apart := package["set_apart"]:
        files = counted(sum(place["files"] for place in apart), "file")
        reasons = ", ".join(sorted({place["reason"] for place in apart}))
        yield Styled(f"  {files} set apart ({reasons}); see --all-code", "quiet")
    yield ""
    for finding in package["findings"]:
        yield from _finding(finding)
    if package["connections"]:
        yield Styled(f"  {counted(len(package['connections']), 'TLS connection')}", "heading")
        for connection in package["connections"]:
            yield from _connection(connection, in_full)
        yield ""
    for row in package["profile"] or ():
        yield Styled(f"  {row['id']} {row['title']}: {row['verdict'].replace('-', ' ')}", "heading")
        yield from _wrapped(row["reason"], "    ")
        yield from _evidence(row["evidence"])
        yield ""


def _finding(finding: Finding) -> Lines:
    place = f"{finding['file']}:{finding['line']}:{finding['column']}"
    cwe = f", CWE-{finding['cwe']}" if finding["cwe"] else ""
    heading = f"{finding['severity']}: {finding['rule']} ({finding['confidence']} confidence{cwe})"
    yield Styled(f"{place}: {heading}", finding["severity"])
    yield from _wrapped(finding["message"], "    ")
    excerpt = finding["excerpt"]
    code = excerpt["lines"][finding["line"] - excerpt["first_line"]].strip()
    yield f"    {finding['line']} | {code}"
    yield from _evidence(finding["evidence"])
    yield from _wrapped(f"Fix: {finding['fix']}", "    ")
    if finding["status"] != "open" or finding["reason"]:
        yield from _wrapped(f"Status: {finding['status']}. {finding['reason']}", "    ")
    yield ""


def _connection(connection: Connection, in_full: bool) -> Lines:
    checks = checks_of(connection)
    verdicts = ", ".join(f"{name} {it['verdict'].replace('-', ' ')}" for name, it in checks.items())
    place = f"{connection['file']}:{connection['line']}"
    yield f"    {place}: {connection['library']} {connection['role']}: {verdicts}"
    if in_full:
        for name, check in checks.items():
            yield from _wrapped(f"{name.capitalize()}: {check['reason']}", "      ")
            yield from _evidence(check["evidence"], "        ")


def _evidence(lines: Sequence[Evidence], indent: str = "    ") -> Lines:
    for line in lines:
        yield Styled(f"{indent}{line['file']}:{line['line']}: {line['note']}", "quiet")


def _study(summary: Summary) -> Lines:
    rows = (
        (
            r["title"],
            f"{r['count']} of {r['among']}",
            percent(r["ratio"]),
            percent(r["study_ratio"]),
        )
        for r in summary["study"]
    )
    yield from _table(("The study's findings", "Packages", "Here", "Ubuntu 10.04"), rows)


def _statistics(summary: Summary) -> Lines:
    rows = (
        (row["name"], row["sum"], f"{row['mean']:.1f}", percent(row["ratio"]))
        for row in summary["indicators"]
    )
    yield from _table(("Indicator", "Sum", "Mean", "Reference ratio"), rows)
    sets = ((" ".join(row["options"]), row["packages"]) for row in summary["option_sets"])
    yield from _table(("Options used together", "Packages"), sets)
    tallies: dict[tuple[str, str], Mapping[str, int]] = {
        ("Language", "Packages"): summary["languages"],
        ("Framework", "Packages"): summary["frameworks"],
        ("Rule", "Findings"): summary["rules"],
    }
    for header, counts in tallies.items():
        yield from _table(header, counts.items())


def rule_page(rule: Rule) -> Lines:
    yield Styled(f"{rule['id']}: {rule['title']}", "heading")
    yield f"Severity: {rule['severity']}" + (f"; CWE-{rule['cwe']}" if rule["cwe"] else "")
    for heading, prose in (("What", rule["what"]), ("Why", rule["why"]), ("Fix", rule["fix"])):
        yield from ("", Styled(heading, "heading"))
        yield from _wrapped(prose, "  ")
    for heading, code in (("Example", rule["example"]), ("Instead", rule["instead"])):
        yield from ("", Styled(heading, "heading"), textwrap.indent(code.strip(), "  "))


def rule_list(rules: Sequence[Rule]) -> Lines:
    width = max(len(rule["id"]) for rule in rules)
    for rule in rules:
        yield f"{rule['id']:{width}}  {rule['severity']:6}  {rule['title']}"


def stored_scans(scans: Sequence[StoredScan]) -> Lines:
    if not scans:
        yield "No scans are stored. Keep one with: sockscan PATH... --store LABEL"
    rows = ((s["label"], s["id"], s["created"], s["packages"], s["findings"]) for s in scans)
    yield from _table(("Label", "Id", "Created", "Packages", "Findings"), rows)


def trends(result: Trends) -> Lines:
    if not result["scans"]:
        yield from stored_scans([])
    rows = ((series["name"], *map(percent, series["ratios"])) for series in result["series"])
    yield from _table(("Share of packages", *(scan["label"] for scan in result["scans"])), rows)


def comparison(result: Comparison) -> Lines:
    for verb, names in (("Added", result["added_packages"]), ("Gone", result["removed_packages"])):
        if names:
            yield from (*_wrapped(f"{verb}: {', '.join(names)}", ""), "")
    for state, findings in (("new", result["new"]), ("fixed", result["fixed"])):
        for found in findings:
            finding = found["finding"]
            place = f"{found['package']}: {finding['file']}:{finding['line']}"
            yield f"{state:5}  {place}: {finding['rule']}"
    for doubted in result["unresolved"]:
        finding = doubted["finding"]
        place = f"{doubted['package']}: {finding['file']}:{finding['line']}"
        yield f"?      {place}: {finding['rule']} is gone, but {doubted['why']}"
    yield ""
    labels = (result["before"]["label"], result["after"]["label"])
    yield from _changes(("The study's findings", *labels), result["study"])
    yield from _changes(("Indicators that moved most", *labels), result["indicators"][:TOP_ROWS])
    counts = f"{len(result['new'])} new, {len(result['fixed'])} fixed"
    if result["unresolved"]:
        counts += f", {len(result['unresolved'])} unresolved"
    yield Styled(f"{counts}, {result['unchanged']} unchanged.", "heading")


def _changes(header: Sequence[str], changes: Sequence[RatioChange]) -> Lines:
    return _table(header, ((c["name"], percent(c["before"]), percent(c["after"])) for c in changes))


def _wrapped(text: str, indent: str) -> list[str]:
    return textwrap.wrap(
        text, WIDTH, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False
    )


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Lines:
    """The first column is set left and the rest right. A table with no rows is left out."""
    cells = [[str(cell) for cell in row] for row in (header, *rows)]
    if len(cells) > 1:
        first, *rest = (max(map(len, column)) for column in zip(*cells, strict=True))
        lines = ["  ".join((r[0].ljust(first), *map(str.rjust, r[1:], rest))) for r in cells]
        yield Styled(lines[0], "heading")
        yield from (*lines[1:], "")
