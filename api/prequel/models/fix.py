"""The fix inferred for an issue, and the patch that holds all of a driver's fixes."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

FixStatus = Literal["compiled", "unchecked", "refused"]
Safety = Literal["exact", "likely", "review"]
"""It keeps behaviour; it is what the kernel's drivers did; or a person must judge it."""
Compat = Literal["version", "test"]
"""How a patch keeps the old code: by `LINUX_VERSION_CODE`, or by compile tests in Kbuild."""


class FixCommit(TypedDict):
    id: str
    subject: str


class Support(TypedDict):
    """Of the places in history where the rule applies, how many it changes as the author did."""

    agreeing: int
    sites: int


class Alternative(TypedDict):
    """One way in which authors made the change: a place's code before and after."""

    before: str
    after: str
    sites: int
    commits: list[FixCommit]
    way: NotRequired[str | None]
    """The id by which it can be chosen; None if it only shows what some authors did."""


class Brief(TypedDict):
    """The whole conversion in the kernel's driver that is most like this one."""

    path: str
    diff: str


class Fix(TypedDict):
    """A refused fix has a `reason` and perhaps `alternatives`; any other has `rule` and `diff`."""

    status: FixStatus
    rule: str | None
    """The semantic patch, in SmPL."""
    support: Support | None
    """None where the rule follows from the declarations alone."""
    commits: list[FixCommit]
    diff: str | None
    """This issue's own edit, as a unified diff without guards."""
    reason: str | None
    alternatives: list[Alternative]
    coccinelle: bool | None
    """Whether Coccinelle, given `rule`, makes the same edit; None if it was not run."""
    # Reports that were saved before these keys existed lack them.
    id: NotRequired[str]
    """The key of a choice for this fix."""
    guarded_diff: NotRequired[str | None]
    """The same edit as it is in the patch."""
    safety: NotRequired[Safety | None]
    way: NotRequired[str | None]
    basis: NotRequired[str | None]
    """Where the fix comes from, in a sentence."""
    check: NotRequired[str | None]
    """What to look at, one thing a line, if the safety is `review`."""
    brief: NotRequired[Brief | None]


class FixSummary(TypedDict):
    fixed: int
    review: int
    left: int


class Patch(TypedDict):
    diff: str
    """Every fix in one unified diff, for `git apply` in the driver's folder."""
    diff_base64: NotRequired[str]
    """The diff's exact bytes, if they are not UTF-8 and `diff` therefore cannot hold them."""
    rules: str
    """Every rule in one file, for `spatch`."""
    files: list[str]
    builds: bool | None
    """Whether the patched driver builds; None without a build command."""
