"""A port report in Markdown, for a bug tracker."""

from prequel._cli.render import port_facts, port_summary
from prequel._cli.render.boot import boots_markdown
from prequel._cli.render.diff import render_hunks
from prequel._cli.render.fix import fix_markdown, markdown_sentence, patch_summary
from prequel._library.markdown import code_span, escaped, fenced
from prequel._library.wording import issue_name, place_of
from prequel.models.port import PortIssue, PortReport, RankedCommit
from prequel.models.symbol import CommitRef, Link

UNSAFE_IN_ADDRESS = str.maketrans({char: f"%{ord(char):02X}" for char in "()<>\\ "})


def markdown_report(report: PortReport) -> str:
    blocks = [f"# {escaped(port_facts.headline(report).rstrip('.'))}"]
    blocks += map(escaped, port_facts.choices(report))
    if "patch" in report and report["issues"]:
        blocks += _summary(report)
    blocks += boots_markdown(report.get("boots", []))
    backport = report["versions"]["direction"] == "backward"
    for number, issue in enumerate(port_summary.in_reading_order(report), 1):
        blocks += _issue(number, issue, backport)
    if report["lost_configs"]:
        lines = (escaped(port_facts.lost_config(lost)) for lost in report["lost_configs"])
        blocks += ["## Configuration", "\n".join(f"- [ ] {line}" for line in lines)]
    return "\n\n".join(filter(None, blocks))


def _summary(report: PortReport) -> list[str]:
    blocks = [f"**{port_summary.tally(report)}** {escaped(patch_summary(report))}"]
    if rows := port_summary.kernel_rows(report):
        lines = (f"| {escaped(name)} | {result} |" for name, result in rows)
        blocks.append("\n".join(["| Kernel | With the patch |", "|---|---|", *lines]))
    for standing, entries in port_summary.entries(report).items():
        if entries:
            items = (
                f"{number}. {code_span(name)}: {markdown_sentence(remark)}"
                for number, name, remark in entries
            )
            blocks += [f"{standing}:", "\n".join(items)]
    return [*blocks, markdown_sentence(port_summary.evidence(report))]


def _issue(number: int, issue: PortIssue, backport: bool) -> list[str]:
    places = (
        f"- [ ] {code_span(place_of(place))} {code_span(place['text']) if place['text'] else ''}"
        for place in issue["locations"]
    )
    facts = [
        f"- **{fact.label}:** {(code_span if fact.is_code else escaped)(fact.text)}"
        for fact in port_facts.facts(issue)
    ]
    if issue["api_commit"]:
        facts.append(f"- **API:** {_commit(issue['api_commit'])}")
    facts += [f"- {_link(link)}" for link in issue["links"]]
    blocks = [
        f"## {number}. {code_span(issue_name(issue))} ({issue['kind']})",
        escaped(" ".join(filter(None, (issue["summary"], issue["details"]["advice"])))),
        "\n".join(place.rstrip() for place in places),
        "What changed:" if facts else "",
        "\n".join(facts),
    ]
    if commits := issue["commits"]:
        blocks += ["Examples:", "\n".join(f"1. {_ranked(commit)}" for commit in commits)]
        if example := commits[0]["example"]:
            note = ", reversed for the backport" if backport else ""
            diff = render_hunks(example["hunks"], reverse=backport, paint=lambda text, _: text)
            blocks += [f"{code_span(example['path'])}{note}:", fenced(diff, "diff")]
    if "fix" in issue:
        blocks.append(fix_markdown(issue["fix"]))
    return blocks


def _ranked(commit: RankedCommit) -> str:
    return " ".join(
        [f"{_commit(commit)}.", escaped(commit["reason"]), *map(_link, commit["links"])]
    )


def _commit(commit: CommitRef) -> str:
    short = commit["id"][: port_facts.SHORT_ID]
    name = _link({"label": short, "url": commit["url"]}) if commit["url"] else code_span(short)
    return f"{name} {escaped(commit['subject'])} ({escaped(port_facts.release_of(commit))})"


def _link(link: Link) -> str:
    return f"[{escaped(link['label'])}]({link['url'].translate(UNSAFE_IN_ADDRESS)})"
