"""A fix and a patch, for a terminal and in Markdown."""

import re

from rich.text import Text

from prequel._cli.output import console, printable
from prequel._cli.render.port_facts import SHORT_ID
from prequel._cli.render.reduce import INDENT
from prequel._library.markdown import escaped, fenced
from prequel._library.wording import counted
from prequel.models.fix import Alternative, Fix
from prequel.models.port import PortReport

DETAIL = INDENT + "  "
DIFF_LINES = 24
LINE_STYLES = {"+": "green", "-": "red", "@": "cyan"}
NOT_BY_COCCINELLE = "Coccinelle alone does not make all of this edit; use the patch."


def print_fix(fix: Fix, *, verbose: bool) -> None:
    style = {"compiled": "bold green", "unchecked": "bold yellow", "refused": "bold red"}
    label, detail = _headline(fix)
    console().print()
    console().print(Text.assemble(INDENT, (label, style[fix["status"]]), " ", printable(detail)))
    for alternative in fix["alternatives"]:
        console().print(Text(DETAIL + _describe(alternative), "dim"))
        _print_code(_as_diff(alternative), None)
    if fix["rule"] and fix["diff"]:
        _print_code(fix["rule"], None if verbose else DIFF_LINES)
        console().print()
        _print_code(fix["diff"], None if verbose else DIFF_LINES)
    if fix["coccinelle"] is False:
        console().print(Text(DETAIL + NOT_BY_COCCINELLE, "dim"))


def fix_markdown(fix: Fix) -> str:
    label, detail = _headline(fix)
    blocks = [f"**{label}** {_escaped(detail)}"]
    for alternative in fix["alternatives"]:
        blocks += [_describe(alternative), fenced(_as_diff(alternative), "diff")]
    blocks += [fenced(code.rstrip(), "diff") for code in (fix["rule"], fix["diff"]) if code]
    if fix["coccinelle"] is False:
        blocks.append(NOT_BY_COCCINELLE)
    return "\n\n".join(blocks)


def patch_summary(report: PortReport) -> str:
    """One plain sentence or two on the whole patch."""
    patch, issues = report["patch"], report["issues"]
    fixed = sum(issue["fix"]["status"] != "refused" for issue in issues)
    outcome = {
        True: "The patched driver builds.",
        False: "The patched driver does not build yet.",
        None: "It has not been compiled; --build COMMAND would check it.",
    }
    summary = f"The patch fixes {fixed} of {counted(len(issues), 'issue')}"
    if not patch["files"]:
        return f"{summary}."
    return f"{summary}, in {counted(len(patch['files']), 'file')}. {outcome[patch['builds']]}"


def _headline(fix: Fix) -> tuple[str, str]:
    if fix["status"] == "refused":
        return "No fix.", fix["reason"] or ""
    commits = ", ".join(commit["id"][:SHORT_ID] for commit in fix["commits"])
    support = fix["support"]
    basis = (
        f"Agrees with {support['agreeing']} of {counted(support['sites'], 'site')}"
        if support
        else "Follows from the declarations"
    )
    return f"Fix, {fix['status']}.", f"{basis} ({commits})." if commits else f"{basis}."


def _describe(alternative: Alternative) -> str:
    commits = ", ".join(commit["id"][:SHORT_ID] for commit in alternative["commits"])
    return f"{counted(alternative['sites'], 'site')} like this ({commits}):"


def _as_diff(alternative: Alternative) -> str:
    sides = (("-", alternative["before"]), ("+", alternative["after"]))
    return "\n".join(f"{mark} {line}" for mark, code in sides for line in code.splitlines())


def _print_code(code: str, most: int | None) -> None:
    lines = printable(code).rstrip("\n").split("\n")
    for line in lines[:most]:
        style = "bold" if line.startswith(("--- ", "+++ ")) else LINE_STYLES.get(line[:1], "")
        console().print(Text(DETAIL + line[:1] + line[1:].expandtabs(), style))
    if most and len(lines) > most:
        more = counted(len(lines) - most, "more line")
        console().print(Text(f"{DETAIL}... {more}; --verbose shows them", "dim"))


def _escaped(text: str) -> str:
    """Plain text in which only well-formed code spans keep their meaning."""
    parts = re.split(r"(`[^`]+`)", text.replace("\n", " "))
    parts[::2] = map(escaped, parts[::2])
    return "".join(parts)
