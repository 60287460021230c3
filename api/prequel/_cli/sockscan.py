"""The `sockscan` command."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Literal, TypeVar, cast

from prequel._audit import baseline as baselines
from prequel._audit.gaps import described
from prequel._audit.languages import kind_of
from prequel._audit.sources.contents import is_packed
from prequel._audit.statistics import LEVELS
from prequel._cli.output import progress_bar, warn
from prequel._cli.parameters import Argument, Option
from prequel._cli.render import audit as text
from prequel._errors import PrequelError
from prequel._library import audit
from prequel._library.json_text import indented
from prequel._library.output_files import check_output, write_output
from prequel.models.audit import Level, Scan, Status

EXIT_FINDINGS = 1
# SARIF's names for the levels are understood too.
_LEVEL_NAMES: dict[str, Level] = {level: level for level in LEVELS}
_LEVEL_NAMES.update(error="high", warning="medium", note="low")

Format = Literal["text", "json", "csv", "sarif", "html"]
Result = TypeVar("Result")
Many = list[str] | None


def command(
    paths: Annotated[
        list[Path] | None,
        Argument(metavar="PATH...", help="Packages: folders, files, tarballs, zip or .dsc files."),
    ] = None,
    format: Annotated[Format, Option("--format", help="The form of the report.")] = "text",
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Write the report here.")
    ] = None,
    openssl: Annotated[
        str | None, Option(metavar="VERSION", help="The OpenSSL to judge for; by default 3.0.")
    ] = None,
    fail_on: Annotated[
        str | None,
        Option(metavar="LEVEL", help="Exit 1 on a finding this severe: low, medium or high."),
    ] = None,
    baseline: Annotated[
        Path | None, Option(metavar="FILE", help="Suppress the findings in this file.")
    ] = None,
    write_baseline: Annotated[
        Path | None, Option(metavar="FILE", help="Accept the present findings in this file.")
    ] = None,
    rev: Annotated[
        str | None, Option("--rev", metavar="REV", help="Read each PATH from git at this revision.")
    ] = None,
    apt: Annotated[Many, Option(metavar="NAME", help="Fetch and scan a Debian package.")] = None,
    apt_section: Annotated[
        Many, Option(metavar="SECTION", help="Fetch and scan a section, such as net.")
    ] = None,
    debian: Annotated[
        str | None, Option(metavar="RELEASE", help="Scan the sources of a release that use TLS.")
    ] = None,
    sample: Annotated[
        int | None, Option(metavar="N", min=1, help="With --debian, only this many, at random.")
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="Chooses the sample.")] = 0,
    retry: Annotated[
        bool, Option("--retry", help="With --debian, try the failed downloads again.")
    ] = False,
    exclude: Annotated[Many, Option(metavar="GLOB", help="Leave out files or folders.")] = None,
    all_code: Annotated[
        bool, Option("--all-code", help="Scan tests, bundled libraries and probes too.")
    ] = False,
    indicators: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Count the names in this TOML file too.")
    ] = None,
    statistics: Annotated[
        bool, Option("--statistics", help="In text, add the statistics; in CSV, list indicators.")
    ] = False,
    connections: Annotated[
        bool, Option("--connections", help="In text, give the reason for each TLS verdict.")
    ] = False,
    ranked: Annotated[
        bool, Option("--ranked", help="List each fault once, the gravest and surest first.")
    ] = False,
    bug_report: Annotated[
        str | None, Option(metavar="FINDING", help="Print FILE:LINE, or a fingerprint, as a bug.")
    ] = None,
    omit_suppressed: Annotated[
        bool, Option("--omit-suppressed", help="Leave suppressed findings out of JSON and SARIF.")
    ] = False,
    count: Annotated[
        Many, Option(metavar="EXPR", help="Count packages by use: 'sendto & !sendmsg'.")
    ] = None,
    among: Annotated[
        str | None, Option(metavar="EXPR", help="Count only among these packages.")
    ] = None,
    profile: Annotated[
        bool, Option("--profile", help="Judge each package as a networking library.")
    ] = False,
    explain: Annotated[str | None, Option(metavar="RULE", help="Print a rule's page.")] = None,
    rules: Annotated[bool, Option("--rules", help="List the rules.")] = False,
    store: Annotated[
        str | None, Option(metavar="LABEL", help="Keep the scan under this label.")
    ] = None,
    database: Annotated[
        Path | None, Option(metavar="FILE", help="The stored scans, if not in your data folder.")
    ] = None,
    scans: Annotated[bool, Option("--scans", help="List the stored scans.")] = False,
    show: Annotated[
        str | None, Option(metavar="SCAN", help="Report a stored scan, by label or id.")
    ] = None,
    mark: Annotated[
        tuple[str, str] | None,
        Option(metavar="FINDING STATUS", help="With --show, store the status of a finding."),
    ] = None,
    reason: Annotated[str, Option(metavar="TEXT", help="With --mark, why.")] = "",
    compare: Annotated[
        tuple[str, str] | None, Option(metavar="OLD NEW", help="Compare two stored scans.")
    ] = None,
    trends: Annotated[
        bool, Option("--trends", help="Show the study's findings, or --count, scan by scan.")
    ] = False,
    delete: Annotated[str | None, Option(metavar="SCAN", help="Remove a stored scan.")] = None,
) -> None:
    """Audit how C and C++ packages use sockets and TLS, from their source alone."""
    actions = (
        paths or apt or apt_section or debian,
        explain,
        rules,
        scans,
        show,
        compare,
        trends,
        delete,
    )
    if sum(map(bool, actions)) != 1:
        raise PrequelError(
            "give either packages to scan (sockscan PATH...), or one of --explain, --rules, "
            "--scans, --show, --compare, --trends and --delete; see sockscan --help"
        )
    if among and not count:
        raise PrequelError("--among narrows a count; add --count EXPR")
    if (sample or retry) and not debian:
        raise PrequelError("--sample and --retry are for a release; add --debian RELEASE")
    if (mark and not show) or (reason and not mark):
        raise PrequelError("set a status with --show SCAN --mark FINDING STATUS [--reason TEXT]")
    if ranked and format in ("sarif", "html"):
        raise PrequelError("--ranked gives text, json or csv")
    failing = _failing_levels(fail_on)
    inputs = (*(paths or ()), *(indicators or ()), database)
    if output:
        _check_target("--output", output, (*inputs, baseline, write_baseline))
    if write_baseline:
        _check_target("--write-baseline", write_baseline, inputs)
    earlier = baselines.about_to_be_replaced(write_baseline) if write_baseline else {}
    writer = _Writer(format, output)
    if explain:
        writer.answer(audit.rule(explain), text.rule_page)
    elif rules:
        writer.answer(audit.rules(), text.rule_list)
    elif scans:
        writer.answer(audit.list_scans(store=database), text.stored_scans)
    elif trends:
        writer.answer(audit.trends(count or (), among=among, store=database), text.trends)
    elif delete:
        audit.delete_scan(delete, store=database)
    elif show and mark:
        audit.set_status(show, mark[0], cast(Status, mark[1]), reason, store=database)
    elif compare:
        comparison = audit.compare_scans(*compare, store=database)
        writer.answer(comparison, text.comparison)
        if any(found["finding"]["severity"] in failing for found in comparison["new"]):
            raise SystemExit(EXIT_FINDINGS)
    else:
        if show:
            scan = audit.load_scan(show, store=database)
            scan["summary"]["combinations"] += [
                audit.combine(scan, expression, among=among) for expression in count or ()
            ]
        else:
            with progress_bar() as progress:
                scan = audit.scan(
                    paths or (),
                    revision=rev,
                    apt=apt or (),
                    apt_sections=apt_section or (),
                    debian=debian,
                    sample=sample,
                    seed=seed,
                    retry=retry,
                    exclude=exclude or (),
                    all_code=all_code,
                    openssl=openssl,
                    indicators=indicators or (),
                    combinations=count or (),
                    among=among,
                    baseline=baseline,
                    profile=profile,
                    progress=progress,
                )
        # The report goes out even if keeping the scan fails, and the reverse.
        try:
            _keep(scan, store, database, write_baseline, earlier)
        finally:
            shown = _unsuppressed(scan) if omit_suppressed else scan
            if bug_report:
                writer.plain(audit.bug_report(scan, bug_report))
            elif ranked or (debian and format == "text" and not connections):
                writer.ranking(shown, statistics)
            else:
                writer.report(shown, statistics, connections)
        if any(scan["summary"]["severities"][level] for level in failing):
            raise SystemExit(EXIT_FINDINGS)


def _failing_levels(name: str | None) -> tuple[Level, ...]:
    if name is None:
        return ()
    if name.lower() not in _LEVEL_NAMES:
        raise PrequelError(f"--fail-on takes low, medium or high, not {name!r}")
    return LEVELS[: LEVELS.index(_LEVEL_NAMES[name.lower()]) + 1]


def _check_target(option: str, file: Path, inputs: Sequence[Path | None]) -> None:
    check_output(option, file, inputs)
    if file.is_file() and (kind_of(file.name) or is_packed(file.name)):
        raise PrequelError(
            f"{option} would overwrite {file}, which is source code or a package; "
            "give the name of a file to write"
        )


def _unsuppressed(scan: Scan) -> Scan:
    return {**scan, "packages": [{**package, "suppressed": []} for package in scan["packages"]]}


def _keep(
    scan: Scan,
    label: str | None,
    database: Path | None,
    baseline: Path | None,
    earlier: baselines.Baseline,
) -> None:
    if label is not None:
        entry = audit.store_scan(scan, label=label, store=database)
        print(f"stored as scan {entry['id']}", file=sys.stderr)
    if baseline:
        write_output(baseline, baselines.text_of(scan["packages"], earlier).encode())


class _Writer:
    """Writes results in the chosen format, to the chosen place."""

    def __init__(self, format: Format, output: Path | None) -> None:
        self._format = format
        self._output = output

    def report(self, scan: Scan, statistics: bool, connections: bool) -> None:
        # Text on standard output lists every gap itself, so only faults of the input are repeated.
        shown = self._format == "text" and not self._output
        for gap in scan["not_analysed"]:
            if not shown or gap["kind"] in ("file", "package"):
                warn(f"not analysed: {described(gap)}")
        if self._format == "text":
            self._write_text(text.report(scan, statistics, connections))
        elif self._format == "csv" and statistics:
            from prequel._audit.reports import table

            self._write(table.indicators(scan))
        else:
            self._write(audit.render(scan, self._format, on_disk=True))

    def ranking(self, scan: Scan, statistics: bool) -> None:
        faults = audit.ranked(scan)
        if self._format == "text":
            self._write_text(text.ranking(scan, faults, statistics))
        elif self._format == "csv":
            from prequel._audit.reports import table

            self._write(table.faults(faults, scan["not_analysed"]))
        else:
            self._write(indented({"faults": faults, **scan}))

    def plain(self, content: str) -> None:
        self._write_text(iter(content.splitlines()))

    def answer(self, result: Result, as_text: Callable[[Result], text.Lines]) -> None:
        if self._format == "text":
            self._write_text(as_text(result))
        elif self._format == "json":
            self._write(indented(result))
        else:
            raise PrequelError(f"only a scan can be written as {self._format}; use text or json")

    def _write_text(self, lines: text.Lines) -> None:
        self._write(text.joined(lines, to_stdout=self._output is None))

    def _write(self, content: str) -> None:
        if self._output:
            write_output(self._output, content.encode())
        else:
            sys.stdout.buffer.write(content.encode())
