"""Each thing that a timeline states, with whether git bears it out."""

import re
from collections.abc import Iterator

from prequel.models.symbol import Declared, Event, Timeline
from timeline.grep import History, is_public, tokens_of

Verdicts = Iterator[tuple[str, bool]]

# A removed name may linger in this many files, or in this share of those that once used it.
STRAGGLERS, STRAGGLING_SHARE = 2, 0.2
SWITCHED_SHARE = 1 / 3
_ATTRIBUTE = r"(?: __attribute__ \( \( [^;{}]*? \) \)| __packed| _+cacheline\w+)*"
_BRACE = re.compile(
    rf"(?:(?<=struct | union )(?P<tag>\w+) )?{{|}}(?={_ATTRIBUTE}(?: \*)?(?: (?P<name>\w+))?)"
)


def judge(history: History, timeline: Timeline, drawn_from: str) -> Verdicts:
    """`drawn_from` is a release in which a driver uses the name."""
    for declared in timeline["declared"] + timeline["declared_elsewhere"]:
        yield f"now in {declared['path']}", _is_declared_now(history, timeline["symbol"], declared)
    for event in timeline["events"]:
        commit = event["commit"]
        told = f"{event['change']} in {event['path']} by {commit['id']:.12} ({commit['release']})"
        is_dated = history.first_release.get(commit["id"]) == commit["release"]
        yield told, is_dated and _happened(history, event)
        if event["replaced_by"]:
            yield f"replaced by {event['replaced_by']}", _replaces(history, event, drawn_from)
    kinds = {item["kind"] for item in timeline["events"] + timeline["declared"]}
    # `git grep` cannot tell one struct's member from another's, so those have only their events.
    if not kinds & {"member", "config"}:
        yield from _origin(history, timeline)
        yield from _state(history, timeline, drawn_from)


def _is_declared_now(history: History, name: str, declared: Declared) -> bool:
    if declared["is_generated"]:
        return bool(history.users(name, "HEAD"))
    return _count(history, "HEAD", declared["path"], name, declared, declared["text"]) > 0


def _count(
    history: History, at: str, path: str, name: str, item: Event | Declared, text: str | None
) -> int:
    """How often a file has a declaration. Without its `text`, how often it has the name."""
    if item["kind"] == "header":
        return int(history.text(at, path) is not None)
    if item["kind"] == "config":
        option = rf"^\s*(?:menu)?config\s+{name.removeprefix('CONFIG_')}\b"
        return len(re.findall(option, history.text(at, path) or "", re.M))
    code = history.code(at, path)
    if item["kind"] == "member":
        code = _members_of(code, item["container"] or "")
    if text is None:
        return code.count(f" {name} ")
    if item["kind"] in ("struct", "enum"):
        return len(re.findall(rf" {name} {{", code))
    words = tokens_of(text)
    if item["kind"] in ("macro", "export"):
        return code.count(words)
    # `int a, b;` declares `int b`, and a struct's body is left out of a typedef's text.
    whole = history.code(at, path)
    pieces_are_there = all(f" {word} " in whole for word in words.split() if word != ".")
    return code.count(words) or (code.count(f" {name} ") if pieces_are_there else 0)


def _members_of(code: str, struct: str) -> str:
    """What is between that struct's braces, less the named structs in it.

    One without a tag goes by what it declares, as in `atomic_t` or `outer.member`.
    """
    found, start = " ", 0
    bodies, tags = [""], [""]
    for brace in _BRACE.finditer(code):
        bodies[-1] += code[start : brace.start()]
        start = brace.start() + 1 if brace[0].startswith("}") else brace.end()
        if brace[0].endswith("{"):
            bodies.append("")
            tags.append(brace["tag"] or "")
        elif len(bodies) > 1:
            body, owner = bodies.pop(), tags.pop() or brace["name"]
            found += body if owner == struct.rpartition(".")[2] else ""
            bodies[-1] += " { }" if owner else body
    return found


def _happened(history: History, event: Event) -> bool:
    commit, name = event["commit"]["id"], event["name"]
    old, new = (f"{commit}^", event["old_path"] or event["path"]), (commit, event["path"])

    def count(side: tuple[str, str], text: str | None) -> int:
        return _count(history, *side, name, event, text)

    before, after = event["before"], event["after"]
    match event["change"]:
        case "added":
            return count(new, after) > 0 and any(
                count(new, text) > count(old, text) for text in (after, None)
            )
        case "generated":
            # Whether it lives on is judged with the name's state.
            return count(old, before) > 0
        case "removed" | "undeclared":
            return count(old, before) > 0 and any(
                count(old, text) > count(new, text) for text in (before, None)
            )
        case _:
            return count(old, before) > 0 and count(new, after) > 0


def _replaces(history: History, event: Event, drawn_from: str) -> bool:
    """A third of the files that gave the name up, and are still there, have its successor."""
    at, name = event["commit"]["release"] or "HEAD", event["name"]
    successor = f" {event['replaced_by']} "
    earlier = {drawn_from, history.before(at) if at in history.releases else None}
    users = {path for release in filter(None, earlier) for path in history.users(name, release)}
    codes = [history.code(at, path) for path in users if history.text(at, path) is not None]
    switched = [successor in code for code in codes if f" {name} " not in code]
    return bool(switched) and sum(switched) >= SWITCHED_SHARE * len(switched)


def _origin(history: History, timeline: Timeline) -> Verdicts:
    """The first event is given as the name's origin, so no public header offered it before."""
    if timeline["events"] and not timeline["predates_history"]:
        release = timeline["events"][0]["commit"]["release"]
        if earlier := release and history.before(release):
            yield f"came in {release}", not _is_offered(history, timeline["symbol"], earlier)


def _state(history: History, timeline: Timeline, drawn_from: str) -> Verdicts:
    name, state = timeline["symbol"], timeline["state"]
    for path in timeline["still_used_in"]:
        yield f"still in {path}", f" {name} " in history.code("HEAD", path)
    if state == "declared":
        # One board's namesake must not hide the removal of what all drivers had.
        is_for_all = any(is_public(declared["path"]) for declared in timeline["declared"])
        yield "not removed", is_for_all or not _is_offered(history, name, drawn_from)
    elif state == "undeclared":
        is_used = bool(history.users(name, "HEAD"))
        yield "used but not declared", is_used and not _is_offered(history, name, "HEAD")
    elif state == "unknown":
        yield "in no code", not history.users(name, "HEAD")
    else:
        release = (timeline["removal"] and timeline["removal"]["release"]) or "HEAD"
        most = max(STRAGGLERS, STRAGGLING_SHARE * len(history.users(name, drawn_from)))
        is_gone = all(
            len(history.users(name, at)) <= most and not _is_offered(history, name, at)
            for at in (release, "HEAD")
        )
        yield f"removed in {release}", is_gone


def _is_offered(history: History, name: str, at: str) -> bool:
    """Whether it is a public header, or one has what looks like its definition or prototype."""
    if name.endswith(".h"):
        rest = name.removeprefix("asm/")
        old = [f"include/asm-{each}/{rest}" for each in ("i386", "x86_64", "x86") if rest != name]
        paths = [f"include/{name}", f"arch/x86/include/{name}", *old]
        return any(history.text(at, path) is not None for path in paths)
    a_type = r"(?: (?!return |else |sizeof |do )\w+|\w \*)"
    shape = re.compile(
        rf"# define {name} | (?:struct|union|enum) {name} {{|{a_type} {name} \( \w+ [\w*]"
    )
    return any(shape.search(history.code(at, path)) for path in history.users(name, at, True))
