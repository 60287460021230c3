"""The audit's errors that callers tell apart."""

from prequel._errors import PrequelError


class UnknownScan(PrequelError):
    """No stored scan has that id or label."""


class UnknownFinding(PrequelError):
    """A scan has no such finding."""


class UnknownRule(PrequelError):
    """No rule has that name."""
