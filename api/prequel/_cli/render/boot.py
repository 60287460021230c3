"""What the boots showed, for a terminal and in Markdown."""

from collections.abc import Sequence

from prequel._cli.render.reduce import INDENT
from prequel._cli.styles import print_line
from prequel._library.markdown import escaped
from prequel._library.wording import counted
from prequel.models.boot import Boot, PatchCoverage

MOST_PLACES = 6
STYLES = {"same": "bold green", "differs": "bold red", "not-run": "bold yellow"}


def headline(boot: Boot) -> str:
    return {
        "same": f"Booted on {boot['kernel']}: the driver behaves as it did.",
        "differs": f"Booted on {boot['kernel']}: the driver behaves differently.",
        "not-run": f"Not compared on {boot['kernel']}: {boot['reason']}.",
    }[boot["verdict"]]


def details(boot: Boot) -> list[str]:
    differences = [text[0].upper() + text[1:] for text in boot["differences"]]
    ran = [_coverage(boot["coverage"])] if boot["coverage"] else []
    return [*differences, *boot["notes"], *ran]


def print_boots(boots: Sequence[Boot]) -> None:
    for boot in boots:
        print_line(headline(boot), STYLES[boot["verdict"]])
        for line in details(boot):
            print_line(INDENT + line)


def boots_markdown(boots: Sequence[Boot]) -> list[str]:
    return [
        "\n".join([f"**{escaped(headline(boot))}**", *(f"- {escaped(it)}" for it in details(boot))])
        for boot in boots
    ]


def _coverage(coverage: PatchCoverage) -> str:
    if not coverage["lines"]:
        return "The patch changes no line that becomes machine code."
    ran = f"{coverage['ran']} of the patch's {counted(coverage['lines'], 'line')} of code ran."
    places = [f"{place['file']}:{place['line']}" for place in coverage["not_run"]]
    if not places:
        return ran
    more = f" and {len(places) - MOST_PLACES} more" if len(places) > MOST_PLACES else ""
    return f"{ran} A test for --run could reach {', '.join(places[:MOST_PLACES])}{more}."
