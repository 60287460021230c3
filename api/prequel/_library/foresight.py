"""Tells from a forecast whether the user's own files build on a kernel, which spares a build.

A kernel that is expected to work is still built for at the end, with the patch. If that shows
the forecast to be wrong, the port starts again without it.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path

from prequel._errors import PrequelError
from prequel._library.check import check
from prequel._library.installed import Headers
from prequel._library.progress import Progress
from prequel.models.check import Outlook
from prequel.models.reduce import Issue


class Foresight:
    def __init__(self, source: Path, progress: Progress | None) -> None:
        self.is_trusted = True
        self.has_several_modules = False
        self._source = source
        self._progress = progress
        self._outlooks: dict[tuple[Headers, Headers], Outlook | None] = {}

    def verdict(
        self,
        kernel: Headers,
        working: Sequence[Headers],
        failures: Mapping[Headers, Sequence[Issue]],
    ) -> bool | None:
        """None if only a build can tell. `failures` has what compilers said on other kernels."""
        if not self.is_trusted:
            return None
        if not working:
            latest = list(failures.items())[-1:]
            return any(self._explains(kernel, *failure) for failure in latest) or None
        outlook = self._outlook(working[0], kernel)
        if outlook is None or outlook["builds"] is not False:
            return outlook and outlook["builds"]
        # No build will check a failure, so a compiler must have found the same fault elsewhere.
        seen = {it["symbol"] for issues in failures.values() for it in issues if _is_error(it)}
        is_seen = any(_is_error(it) and it["symbol"] in seen - {None} for it in outlook["issues"])
        return False if is_seen else None

    def _explains(self, old: Headers, new: Headers, issues: Sequence[Issue]) -> bool:
        """Whether the changes from `old` account for every error, so that `old` gives none."""
        errors = list(filter(_is_error, issues))
        outlook = self._outlook(old, new) if errors else None
        foreseen = outlook["issues"] if outlook else []
        missed = [a for a in errors if not any(_is_same(a, b) for b in foreseen)]
        # A forecast may name the cause, such as a test that now fails, and a compiler its effect.
        spare = [b for b in foreseen if not any(_is_same(a, b) for a in issues)]
        # Among several modules, an error that was not foreseen may be of one for ancient kernels.
        return bool(foreseen) and len(missed) <= (0 if self.has_several_modules else len(spare))

    def _outlook(self, old: Headers, new: Headers) -> Outlook | None:
        if (old, new) not in self._outlooks:
            try:
                self._outlooks[old, new] = check(
                    source=self._source,
                    from_revision=str(old.folder),
                    to_revisions=[str(new.folder)],
                    progress=self._progress,
                )["kernels"][0]
            except PrequelError:
                self._outlooks[old, new] = None
        return self._outlooks[old, new]


def _is_error(issue: Issue) -> bool:
    return any(message["severity"] == "error" for message in issue["messages"])


def _is_same(one: Issue, other: Issue) -> bool:
    lines = [{(it["file"], it["line"]) for it in issue["locations"]} for issue in (one, other)]
    return bool(lines[0] & lines[1]) or one["symbol"] == (other["symbol"] or "")
