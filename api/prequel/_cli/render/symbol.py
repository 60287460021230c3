"""A name's timeline, for a terminal."""

from rich.style import Style
from rich.text import Text

from prequel._cli.output import console, printable
from prequel._cli.render.port_facts import SHORT_ID, release_of
from prequel._cli.render.reduce import INDENT, print_line
from prequel._library.wording import counted
from prequel.models.symbol import CommitRef, Event, Timeline

COLOURS = {"added": "green", "changed": "yellow", "moved": "blue", "removed": "red"}


def commit_line(commit: CommitRef) -> Text:
    return Text.assemble(
        (commit["id"][:SHORT_ID], Style(color="yellow", link=commit["url"])),
        f" {printable(commit['subject'])} ",
        (f"({printable(release_of(commit))})", "dim"),
    )


def print_timeline(timeline: Timeline) -> None:
    name = ".".join(filter(None, (timeline["container"], timeline["symbol"])))
    if not timeline["events"] and not timeline["declared"]:
        print_line(f"No header or Kconfig file in this history declares {name}.")
        print_line(f"For its uses: prequel search added:{timeline['symbol']}", "dim")
        return
    print_line(name, "bold")
    holders = {item["container"] for item in timeline["events"] if item["kind"] == "member"}
    if len(holders) > 1:
        _print_holders(timeline)
        return
    if timeline["predates_history"]:
        print_line("It is older than this history, so its origin is not known.")
    for event in timeline["events"]:
        console().print()
        _print_event(event)
    console().print()
    for declared in timeline["declared"]:
        print_line(f"Now in {declared['path']}: {declared['text']}")
    if not timeline["declared"]:
        print_line("The newest commit does not declare it.")
    for link in timeline["links"]:
        print_line(link["url"], "dim")


def _print_holders(timeline: Timeline) -> None:
    """The members of one name in different structs have no story in common."""
    name = timeline["symbol"]
    present = {declared["container"]: declared["text"] for declared in timeline["declared"]}
    print_line(f"A member of {counted(len(present), 'struct')} at the newest commit.")
    for holder in sorted(filter(None, present)):
        print_line(f"{INDENT}{holder}: {present[holder]}")
    if former := {event["container"] for event in timeline["events"]} - present.keys():
        print_line(f"Once also of {', '.join(sorted(filter(None, former)))}.")
    print_line(f"For the history of one: prequel symbol STRUCT.{name}", "dim")


def _print_event(event: Event) -> None:
    what = f"{event['kind']} of {event['container']}" if event["container"] else event["kind"]
    place = " to ".join(filter(None, (event["old_path"], event["path"])))
    change = (event["change"], COLOURS[event["change"]])
    console().print(Text.assemble(change, printable(f" {what}, {place}")))
    console().print(Text.assemble(INDENT, commit_line(event["commit"])))
    if event["change"] != "moved":
        for mark, text, colour in (("-", event["before"], "red"), ("+", event["after"], "green")):
            if text:
                print_line(f"{INDENT}{mark} {text}", colour)
    if event["replaced_by"]:
        print_line(f"{INDENT}Replaced by {event['replaced_by']}.", "bold")
