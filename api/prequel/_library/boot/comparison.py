"""Boots the original and the port, as often as it takes to reach a verdict."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from prequel._library.boot import differences, guest
from prequel._library.boot.coverage import coverage
from prequel._library.boot.host import image_for
from prequel._library.boot.module_file import in_loading_order, read_module, with_asked_first
from prequel._library.boot.observations import Aspect, Observations, observe
from prequel._library.boot.trial import Trial
from prequel._library.driver_files import Change
from prequel._library.installed import Headers
from prequel._library.progress import Progress
from prequel.models.boot import Boot

MOST_OLD_BOOTS = 3
MOST_ASKING_BOOTS = 4
"""A driver that gets one module may go on to ask for another."""
SLOW_ENDINGS = ("hung", "flooded")
NO_HARDWARE = ("No such device", "No such device or address", "Input/output error")


@dataclass(frozen=True)
class Subject:
    """A driver as it was built for one kernel."""

    headers: Headers
    modules: Sequence[Path]


def not_run(kernel: str, reason: str) -> Boot:
    return {
        "kernel": kernel,
        "verdict": "not-run",
        "differences": [],
        "reason": reason,
        "notes": [],
        "coverage": None,
    }


class _Guest:
    def __init__(self, subject: Subject, trial: Trial, progress: Progress | None) -> None:
        self.image = image_for(subject.headers)
        self.modules = in_loading_order([read_module(path) for path in subject.modules])
        self._trial, self._progress = trial, progress
        self._asked: list[str] = []

    def run(self) -> Observations:
        def tick() -> None:
            if self._progress:
                self._progress(f"Running in {self.image.release}", 0, 0)

        for boots_left in reversed(range(MOST_ASKING_BOOTS)):
            self.transcript = guest.boot(self.image, self.modules, self._asked, self._trial, tick)
            if not (boots_left and self._takes_more(self.transcript.asked)):
                break
        return observe(self.transcript, self.modules, self.image.release)

    def _takes_more(self, asked: Sequence[str]) -> bool:
        """Whether a module that was asked for came too late, or is one that the guest lacked."""
        earlier, self.modules = self.modules, with_asked_first(self.modules, asked)
        if not asked or not self.image.lists_modules():
            return self.modules != earlier
        had = guest.needed_files(self.image, self.modules, self._asked)
        self._asked += asked
        has = guest.needed_files(self.image, self.modules, self._asked)
        return self.modules != earlier or set(has) != set(had)


class Bench:
    """Compares ports with one original, whose boots serve them all."""

    def __init__(self, original: Subject, trial: Trial, progress: Progress | None = None) -> None:
        self._original, self._trial, self._progress = original, trial, progress
        self._olds: list[Observations] = []
        self._before: _Guest | None = None

    def compare(self, kernel: str, ported: Subject, changes: Sequence[Change]) -> Boot:
        """`kernel` names the result. `changes` made the port from the original."""
        before = self._before = self._before or _Guest(self._original, self._trial, self._progress)
        after = _Guest(ported, self._trial, self._progress)
        olds = self._olds
        if not olds:
            olds.append(before.run())
        new = after.run()
        found = differences.faults(olds, new)
        # Only more boots of the old kernel can tell noise, such as a time, from a difference.
        while (rest := differences.departures(olds, new)) and not found:
            # A small number may come out the same twice by chance.
            is_steady = len(olds) > 1 and not any(map(str.isdigit, "".join(rest)))
            if len(olds) == MOST_OLD_BOOTS or is_steady or olds[0].ending in SLOW_ENDINGS:
                break
            olds.append(before.run())
        names = [{module.name for module in it.modules} for it in (before, after)]
        found += [f"{name} is no longer built" for name in sorted(names[0] - names[1])] + rest
        if not found and (reason := _nothing_to_compare(new)):
            return not_run(kernel, reason)
        ran = coverage(after.modules, changes, after.transcript) if changes else None
        notes = _limits(olds, new)
        if changes and ran is None:
            notes.append("Which lines ran is not known, as the modules have no debug information.")
        return {
            "kernel": kernel,
            "verdict": "differs" if found else "same",
            "differences": found,
            "reason": None,
            "notes": notes,
            "coverage": ran,
        }


def _load_errors(seen: Observations) -> dict[str, str]:
    loads = ((it.subject, text) for it, text in seen.texts.items() if it.kind == "load")
    return {name: " ".join(text) for name, text in loads if text != ["ok"]}


def _nothing_to_compare(seen: Observations) -> str | None:
    """Two guests that fail alike have not shown that the driver works alike."""
    if mishap := differences.mishap(seen):
        return f"on both kernels, the guest {mishap}"
    errors = _load_errors(seen)
    if len(errors) == sum(aspect.kind == "load" for aspect in seen.texts):
        name, error = next(iter(errors.items()))
        hint = "; it may need its hardware" if error in NO_HARDWARE else ""
        return f"{name} loads on neither kernel ({error}){hint}"
    if seen.texts.get(Aspect("status")) in (["126"], ["127"]):
        said = seen.texts[Aspect("script")][-1:] or ["a command was not found"]
        return f"the script cannot be run in either guest ({said[0]})"
    return None


def _limits(olds: Sequence[Observations], new: Observations) -> list[str]:
    shared = _load_errors(new).items() & _load_errors(olds[0]).items()
    notes = [f"{name} loads on neither kernel ({error})." for name, error in sorted(shared)]
    status = new.texts.get(Aspect("status"), ["0"])
    if status != ["0"] and status == olds[0].texts.get(Aspect("status")):
        notes.append(f"The script ends with status {status[0]} on both kernels.")
    if olds[0].splats:
        notes.append(f'The old kernel already reports "{olds[0].splats[0]}".')
    if noisy := differences.noisy(olds, new):
        notes.append(f"What varies from boot to boot was left out of {', '.join(noisy)}.")
    return notes
