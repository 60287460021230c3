"""One finding as a bug report, in Markdown that reads well as plain mail too."""

import textwrap
from collections.abc import Iterator

from prequel.models.audit import Finding, Package, Rule

WIDTH = 76


def render(package: Package, finding: Finding, rule: Rule) -> str:
    return "\n\n".join(_paragraphs(package, finding, rule)) + "\n"


def _paragraphs(package: Package, finding: Finding, rule: Rule) -> Iterator[str]:
    yield f"Subject: {package['name']}: {rule['title']}"
    version = f"\nVersion: {package['version']}" if package["version"] else ""
    yield f"Source: {package['name']}{version}"
    function = f", in {finding['function']}()" if finding["function"] else ""
    yield _filled(f"At {finding['file']}:{finding['line']}{function}: {finding['message']}")
    excerpt = finding["excerpt"]
    yield "\n".join(
        f"    {'>' if number == finding['line'] else ' '}{number:5} | {line}".rstrip()
        for number, line in enumerate(excerpt["lines"], excerpt["first_line"])
    )
    for it in finding["evidence"]:
        yield f"At {it['file']}:{it['line']}, {it['note']}:\n\n    {it['code']}"
    yield _filled(rule["why"])
    yield _filled(finding["fix"])
    if finding["change"]:
        yield "The smallest change, which has not been compiled:"
        yield textwrap.indent(finding["change"].rstrip("\n"), "    ")
    else:
        yield f"For example:\n\n{textwrap.indent(rule['instead'].strip(), '    ')}"
    cwe = f", CWE-{finding['cwe']}" if finding["cwe"] else ""
    yield _filled(
        f"Found by sockscan from the source alone: {finding['rule']}{cwe}, "
        f"{finding['severity']} severity, {finding['confidence']} confidence."
    )


def _filled(text: str) -> str:
    return textwrap.fill(text, WIDTH, break_on_hyphens=False, break_long_words=False)
