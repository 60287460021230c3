"""A fix and a patch, for a terminal and in Markdown."""

import re
import shlex

from prequel._cli.output import printable
from prequel._cli.render.port_facts import SHORT_ID
from prequel._cli.render.reduce import INDENT
from prequel._cli.styles import assembled, print_line
from prequel._library.installed import release_order
from prequel._library.markdown import code_span, escaped, fenced
from prequel._library.verdict import broken_kernels, working_kernels
from prequel._library.wording import counted
from prequel.models.fix import Alternative, Fix, FixCommit
from prequel.models.port import PortReport

DETAIL = INDENT + "  "
DIFF_LINES = 24
SAFETY = {"exact": "Exact.", "likely": "Likely.", "review": "Needs review."}
BRIEF_LINES = 80
BRIEF = "The whole conversion in the most similar driver,"
LINE_STYLES = {"+": "green", "-": "red", "@": "cyan"}
NOT_BY_COCCINELLE = "Coccinelle alone does not make all of this edit; use the patch."


def print_fix(fix: Fix, *, verbose: bool) -> None:
    style = {"compiled": "bold green", "unchecked": "bold yellow", "refused": "bold red"}
    label, detail = _headline(fix)
    print()
    print(assembled(INDENT, (label, style[fix["status"]]), " ", detail))
    for check in _checks(fix):
        print(assembled(DETAIL, ("Check: ", "bold yellow"), check))
    most = None if verbose else DIFF_LINES
    if diff := fix["guarded_diff"]:
        if fix["rule"] and verbose:
            _print_code(fix["rule"], most)
            print()
        _print_code(diff, most)
    if fix["coccinelle"] is False:
        print_line(DETAIL + NOT_BY_COCCINELLE, "dim")
    for alternative in fix["alternatives"]:
        print_line(DETAIL + _describe(alternative), "dim")
        _print_code(_as_diff(alternative), None)
        if option := _option_for(fix, alternative):
            print_line(f"{DETAIL}To take this way: {option}", "dim")
    if brief := fix["brief"]:
        print_line(f"{DETAIL}{BRIEF} {brief['path']}:", "bold")
        _print_code(brief["diff"], None if verbose else BRIEF_LINES)
    if fix["status"] != "refused" and (verbose or fix["safety"] == "review"):
        print_line(f"{DETAIL}To leave it out: {_skip_option(fix)}", "dim")


def fix_markdown(fix: Fix) -> str:
    label, detail = _headline(fix)
    blocks = [f"**{label}** {markdown_sentence(detail)}"]
    blocks += [f"**Check:** {markdown_sentence(check)}" for check in _checks(fix)]
    blocks += [fenced(code.rstrip(), "diff") for code in (fix["rule"], fix["guarded_diff"]) if code]
    if fix["coccinelle"] is False:
        blocks.append(NOT_BY_COCCINELLE)
    for alternative in fix["alternatives"]:
        blocks += [escaped(_describe(alternative)), fenced(_as_diff(alternative), "diff")]
        if option := _option_for(fix, alternative):
            blocks.append(f"To take this way: {code_span(option)}")
    if brief := fix["brief"]:
        blocks += [f"{BRIEF} {code_span(brief['path'])}:", fenced(brief["diff"], "diff")]
    if fix["safety"] == "review":
        blocks.append(f"To leave it out: {code_span(_skip_option(fix))}")
    return "\n\n".join(blocks)


def patch_summary(report: PortReport) -> str:
    """One plain sentence or two on the whole patch."""
    patch, issues = report["patch"], report["issues"]
    fixed = sum(issue["fix"]["status"] != "refused" for issue in issues)
    summary = f"The patch fixes {fixed} of {counted(len(issues), 'issue')}"
    if not patch["files"]:
        return f"{summary}."
    return f"{summary}, in {counted(len(patch['files']), 'file')}. {_outcome(report)}"


def _outcome(report: PortReport) -> str:
    if report["patch"]["builds"] is None:
        return "It has not been compiled; --build would check it."
    if broken := broken_kernels(report):
        return f"It breaks the build on {' and '.join(broken)}, which worked before."
    if not report["patch"]["builds"]:
        return "The patched driver does not build yet."
    kernels = sorted(working_kernels(report), key=release_order)
    return f"The patched driver builds on {', '.join(kernels)}."


def _headline(fix: Fix) -> tuple[str, str]:
    if fix["status"] == "refused":
        return "No fix.", fix["reason"] or ""
    sentences = [SAFETY[fix["safety"] or "review"], fix["basis"]]
    if support := fix["support"]:
        agreement = f"Agrees with {support['agreeing']} of {counted(support['sites'], 'site')}"
        sentences.append(f"{agreement}{_cited(fix['commits'])}.")
    return f"Fix, {fix['status']}.", " ".join(filter(None, sentences))


def _checks(fix: Fix) -> list[str]:
    return (fix["check"] or "").splitlines()


def _describe(alternative: Alternative) -> str:
    if not alternative["sites"]:
        return "Another way:"
    return f"{counted(alternative['sites'], 'site')} like this{_cited(alternative['commits'])}:"


def _cited(commits: list[FixCommit]) -> str:
    return f" ({', '.join(commit['id'][:SHORT_ID] for commit in commits)})" if commits else ""


def _option_for(fix: Fix, alternative: Alternative) -> str | None:
    way = alternative["way"]
    return shlex.join(["--choose", f"{fix['id']}={way}"]) if way and way != fix["way"] else None


def _skip_option(fix: Fix) -> str:
    return shlex.join(["--skip", fix["id"]])


def _as_diff(alternative: Alternative) -> str:
    sides = (("-", alternative["before"]), ("+", alternative["after"]))
    return "\n".join(f"{mark} {line}" for mark, code in sides for line in code.splitlines())


def _print_code(code: str, most: int | None) -> None:
    lines = printable(code).rstrip("\n").split("\n")
    for line in lines[:most]:
        style = "bold" if line.startswith(("--- ", "+++ ")) else LINE_STYLES.get(line[:1], "")
        print_line(DETAIL + line[:1] + line[1:].expandtabs(), style)
    if most and len(lines) > most:
        more = counted(len(lines) - most, "more line")
        print_line(f"{DETAIL}... {more}; --verbose shows them", "dim")


def markdown_sentence(text: str) -> str:
    """Plain text in which only well-formed code spans keep their meaning."""
    parts = re.split(r"(`[^`]+`)", text.replace("\n", " "))
    parts[::2] = map(escaped, parts[::2])
    return "".join(parts)
