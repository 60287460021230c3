"""The user's decisions on fixes: from options, or asked for one by one."""

import sys
from collections.abc import Sequence

from prequel._cli.output import say
from prequel._errors import PrequelError
from prequel._library.choices import SKIP, ways_of
from prequel.models.port import PortIssue, PortReport

STOP = "q"


def parse_choices(choose: Sequence[str], skip: Sequence[str]) -> dict[str, str]:
    choices = dict.fromkeys(skip, SKIP)
    for choice in choose:
        name, _, way = choice.partition("=")
        if not name or not way:
            raise PrequelError(f"--choose {choice}: write FIX=WAY, as the report lists them")
        if choices.setdefault(name, way) != way:
            raise PrequelError(f"there are two choices for {name}; give one")
    return choices


class Interview:
    """Asks once about each fix that needs review or can be made in several ways."""

    def __init__(self, settled: Sequence[str]) -> None:
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            raise PrequelError("--interactive needs a terminal; use --choose and --skip instead")
        self._asked = set(settled)
        self._stopped = False

    def ask(self, report: PortReport) -> dict[str, str]:
        """The answers that change the patch. One choice can bring up other issues."""
        from prequel._cli.render.port import print_decision
        from prequel._cli.render.port_summary import in_reading_order

        answers = {}
        for number, issue in enumerate(in_reading_order(report), 1):
            fix = issue["fix"]
            is_open = fix["safety"] == "review" or set(ways_of(fix)) - {fix["way"]}
            if self._stopped or fix["id"] in self._asked or not is_open:
                continue
            self._asked.add(fix["id"])
            say("")
            print_decision(number, issue)
            if answer := self._answer(issue):
                answers[fix["id"]] = answer
        return answers

    def _answer(self, issue: PortIssue) -> str | None:
        fix = issue["fix"]
        numbered = {str(number): way for number, way in enumerate(ways_of(fix), 1)}
        offers = [f"{number} {way}" for number, way in numbered.items()]
        keep = "leave it unfixed" if fix["status"] == "refused" else "keep this fix"
        prompt = f"\nEnter: {keep}; {'; '.join([*offers, 's skip', f'{STOP} stop asking'])}> "
        while True:
            try:
                typed = input(prompt).strip()
            except EOFError:
                typed = STOP
            self._stopped = typed == STOP
            if typed in ("", STOP):
                return None
            if way := (numbered | {"s": SKIP}).get(typed):
                return way
