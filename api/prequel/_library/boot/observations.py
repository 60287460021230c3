"""Reads a guest's transcript, and keeps what belongs to the driver and not to its kernel."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from prequel._library.boot.guest import Ending, Transcript
from prequel._library.boot.module_file import ModuleFile

COMPARED = ("load", "mode", "open", "read", "content", "interface", "script", "status", "unload")
# Whatever their names, these are there because a driver registered something.
REGISTERED = re.compile(
    r"/dev/(?!bsg$).*|/sys/class/(?!bdi/)[^/]+(/[^/]+)?|/sys/bus/[^/]+(/(drivers|devices)/[^/]+)?"
    r"|/sys/module/[^/]+/parameters/.*|/proc/(?!(sys/)?net/).*|/proc/.*:.*"
)
# Every device has these, so a driver that holds such a word need not have made the file.
OF_EVERY_DEVICE = re.compile(r".*/(dev|device|driver|module|modalias|subsystem|uevent|power(/.*)?)")
NUMBER = re.compile(r"\d+")
ADDRESS = re.compile(r"\b(0x)?ffff(ffff[89a-e][0-9a-f]{7}|[89a-e][0-9a-f]{11})\b")
# This is how `%p` prints in the kernel's log.
HASHED_POINTER = re.compile(r"\b0{8}(?!000)[0-9a-f]{8}\b|\(_+ptrval_+\)")
LOG_LINE = re.compile(r"<(\d+)>(?:\[ *[TC]\d+\] )?(.*)")
ERROR_LEVEL = 3
FROM_USER_SPACE = 8
TAINT = re.compile(r"taint(s|ing) kernel")
SPLAT = re.compile(
    r"WARNING: |BUG: |kernel BUG at|UBSAN: |Kernel panic|Oops|general protection fault"
    r"|invalid opcode|divide error|Missing ENDBR|Unknown symbol|sysfs: cannot create"
)
# Where and when a splat came differs from kernel to kernel.
CIRCUMSTANCES = re.compile(r"CPU: \d+ PID: \d+ at |, CPU#\d+:.*|\+0x\w+/0x\w+|\S*/(?=\S+:\d)")
CONVERSION = re.compile(r"%[-+ #0-9.*]*(?:hh?|ll?|[zLt])?(?:p[A-Za-z0-9]*|[a-zA-Z%])")
LEAST_LITERAL = 5
"""A format with fewer characters of its own would match the kernel's messages too."""


class Aspect(NamedTuple):
    kind: str
    subject: str = ""


@dataclass
class Observations:
    ending: Ending
    last_step: Aspect
    texts: dict[Aspect, list[str]] = field(default_factory=dict)
    """Subjects have `#` for each number, since kernels number their devices differently."""
    names: dict[str, str] = field(default_factory=dict)
    """The real name of each such subject."""
    paths: dict[str, list[str]] = field(default_factory=dict)
    """All that had `appeared` after loading, and what was `left` after unloading."""
    splats: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    """The kernel's own error messages."""
    strings: frozenset[str] = frozenset()

    def owns(self, path: str) -> bool:
        name = path.rpartition("/")[2]
        is_named = name in self.strings and not OF_EVERY_DEVICE.fullmatch(path)
        return is_named or bool(REGISTERED.fullmatch(path))


def unnumbered(text: str) -> str:
    return re.sub(r"\s*#", "#", NUMBER.sub("#", text))


def observe(transcript: Transcript, modules: Sequence[ModuleFile], release: str) -> Observations:
    def steady(lines: Iterable[str]) -> list[str]:
        return [ADDRESS.sub("ADDRESS", line.replace(release, "RELEASE")) for line in lines]

    seen = Observations(transcript.ending, Aspect(*transcript.sections[-1][:2]))
    seen.strings = frozenset().union(*(module.strings for module in modules))
    texts: dict[Aspect, list[str]] = defaultdict(list)
    # The last section was cut short, unless it is the end.
    for kind, subject, whole in transcript.sections[:-1]:
        lines = whole.splitlines()
        subject = _public(subject)
        if kind in ("appeared", "left"):
            seen.paths[kind] = [_public(line) for line in lines]
        elif kind in COMPARED and (not subject.startswith("/") or seen.owns(subject)):
            key = subject if kind in ("load", "unload") else unnumbered(subject)
            seen.names.setdefault(key, subject)
            texts[Aspect(kind, key)] += steady(lines)
    own = _own_messages(seen.strings)
    messages = texts[Aspect("log")]
    for level, message in _messages(transcript.log):
        if SPLAT.match(message) or "Unknown symbol" in message:
            seen.splats += steady([CIRCUMSTANCES.sub("", message)])
        elif found := own.search(message):
            # What comes before it is the name of a device, which the kernel numbers.
            messages += steady([found[0]])
        elif level <= ERROR_LEVEL and not seen.splats:
            seen.errors += steady([message])
    seen.texts = dict(texts)
    return seen


def _public(path: str) -> str:
    return path.replace("/proc/1/net/", "/proc/net/")


def _messages(log: Sequence[str]) -> Iterable[tuple[int, str]]:
    lines = ((int(line[1]), line[2]) for line in map(LOG_LINE.match, log) if line)
    for level, text in lines:
        if level < FROM_USER_SPACE and not TAINT.search(text):
            yield level, HASHED_POINTER.sub("ADDRESS", text)


def _own_messages(strings: Iterable[str]) -> re.Pattern[str]:
    """Matches what the driver's formats can print."""
    patterns = []
    for text in sorted(strings):
        # A level is one digit, after a byte that is no part of the string.
        for line in re.sub(r"^[0-7c](?=.*\n)|^[0-7]", "", text).splitlines():
            parts = CONVERSION.split(line)
            if len("".join(parts).strip()) >= LEAST_LITERAL and (" " in line or "\n" in text):
                patterns.append(".*?".join(map(re.escape, parts)))
    return re.compile(f"(?:^|(?<=: ))(?:{'|'.join(patterns) or '(?!)'})$")
