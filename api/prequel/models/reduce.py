"""The issues of a build log."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

Kind = Literal[
    "unknown-function",
    "unknown-identifier",
    "unknown-type",
    "incomplete-type",
    "unknown-field",
    "unknown-member",
    "read-only-member",
    "callback-type",
    "field-type",
    "arg-count",
    "arg-type",
    "return-type",
    "macro-args",
    "missing-header",
    "missing-include",
    "redefinition",
    "modpost-undefined",
    "modpost-namespace",
    "modpost-gpl-only",
    "build-setup",
    "other",
]


class Location(TypedDict):
    """A place in the driver that needs the change."""

    file: str
    line: int
    column: int | None
    text: str | None


class Message(TypedDict):
    """A message of the log, and why it belongs to its issue."""

    role: Literal["cause", "repeat", "consequence", "fallout"]
    severity: Literal["error", "warning", "note"]
    file: str | None
    line: int | None
    text: str
    log_line: int


class Suspect(TypedDict):
    """The other side of a mismatch, which may be the declaration that changed."""

    kind: Kind
    symbol: str
    container: str | None


class Details(TypedDict):
    """What else is known. "Expected" is the kernel's side, "actual" and "given" the driver's."""

    arity: Literal["too-many", "too-few"] | None
    given_arguments: int | None
    expected_arguments: int | None
    argument: int | None
    expected_type: str | None
    actual_type: str | None
    value: str | None
    tag: str | None
    through_macro: str | None
    declared_in: str | None
    namespace: str | None
    suspect: Suspect | None
    advice: str | None


class Issue(TypedDict):
    """A root cause, with the query that finds examples of its fix, if history can help."""

    kind: Kind
    symbol: str | None
    container: str | None
    locations: list[Location]
    summary: str
    messages: list[Message]
    messages_omitted: int
    details: Details
    query: str | None


class Ignored(TypedDict):
    """Warnings of one sort that have nothing to do with porting."""

    option: str | None
    example: str
    count: int


class Reduction(TypedDict):
    """What a build log comes down to."""

    issues: list[Issue]
    kernel: str | None
    message_count: int
    ignored: list[Ignored]
    warnings: list[str]
    range: NotRequired[str]
    """With a repository: the commits between the two versions, as `older..newer`."""
