"""Says how a driver's boot on the new kernel departs from its boots on the old one."""

from collections import Counter
from collections.abc import Iterator, Sequence

from prequel._library.boot.noise import Mismatch, mismatch, varies
from prequel._library.boot.observations import Aspect, Observations, unnumbered

MOST_LINES = 8
LONGEST_LINE = 160
LABELS = {
    "load": "loading {}",
    "survey": "looking at what the driver registered",
    "mode": "the type and mode of {}",
    "open": "opening {}",
    "read": "reading {}",
    "content": "the content of {}",
    "interface": "the interface {}",
    "script": "the script's output",
    "status": "the script's status",
    "unload": "unloading {}",
    "log": "the driver's messages",
}
ENDINGS = {"crashed": "crashes", "hung": "hangs", "flooded": "prints without end"}


def mishap(seen: Observations) -> str | None:
    """Why the guest did not get to the end."""
    if seen.ending == "finished":
        return None
    kind, subject = seen.last_step
    step = "running the script" if kind == "script" else LABELS.get(kind, LABELS["survey"])
    return f"{ENDINGS[seen.ending]} while {step.format(subject)}"


def faults(olds: Sequence[Observations], new: Observations) -> list[str]:
    """Crashes, hangs and warnings that are new. No further boot could explain these away."""
    found = []
    if mishap(new) and mishap(new) not in map(mishap, olds):
        found.append(f"the guest {mishap(new)}")
    # The kernel's wording and files change, so a driver that always warned is judged by count.
    known = {unnumbered(splat) for old in olds for splat in old.splats}
    if len(new.splats) > max(len(old.splats) for old in olds):
        fresh = [splat for splat in new.splats if unnumbered(splat) not in known] or new.splats
        found += [f"the kernel reports {_quoted(splat)}" for splat in dict.fromkeys(fresh)]
    return found[:MOST_LINES]


def departures(olds: Sequence[Observations], new: Observations) -> list[str]:
    """All other differences, but for what already varies between the old kernel's boots."""
    found = []
    if mishap(olds[0]) and not mishap(new):
        found.append(f"only on the old kernel, the guest {mishap(olds[0])}")
    for aspect in _compared(olds, new):
        if differing := mismatch([old.texts[aspect] for old in olds], new.texts[aspect]):
            label = LABELS[aspect.kind].format(new.names.get(aspect.subject))
            # Threads print in any order.
            if aspect.kind != "log" or not differing.is_reordered:
                found += [f"{label}: {change}" for change in _changes(differing)]
    known = {unnumbered(error) for old in olds for error in old.errors}
    errors = [error for error in dict.fromkeys(new.errors) if unnumbered(error) not in known]
    found += _few([f"the kernel reports {_quoted(error)}" for error in errors])
    if all("appeared" in seen.paths for seen in (*olds, new)):
        found += _few([f"{path} no longer appears" for path in _only(olds, [new], "appeared")])
        found += _few([f"{path} now appears" for path in _only([new], olds, "appeared")])
    if all("left" in seen.paths for seen in (*olds, new)):
        left = _only([new], olds, "left")
        found += _few([f"{path} is left behind after unloading" for path in left])
    return found


def noisy(olds: Sequence[Observations], new: Observations) -> list[str]:
    """The labels of what was compared only in part."""
    aspects = (it for it in _compared(olds, new) if varies([old.texts[it] for old in olds]))
    return [LABELS[it.kind].format(new.names.get(it.subject)) for it in aspects]


def _compared(olds: Sequence[Observations], new: Observations) -> Iterator[Aspect]:
    """A file that one guest lacks is reported as such. A log that was cut short says nothing."""
    for aspect in new.texts:
        is_cut = aspect.kind == "log" and any(map(mishap, (*olds, new)))
        if not is_cut and all(aspect in old.texts for old in olds):
            yield aspect


def _only(having: Sequence[Observations], lacking: Sequence[Observations], kind: str) -> list[str]:
    """The driver's paths that each of some guests has, and each of the others lacks."""
    counts = [Counter(map(unnumbered, seen.paths[kind])) for seen in (*having, *lacking)]
    found = []
    for path in sorted(having[0].paths[kind], reverse=True):
        key = unnumbered(path)
        tally = [count[key] for count in counts]
        if having[0].owns(path) and min(tally[: len(having)]) > max(tally[len(having) :]):
            found.append(path)
            counts[0][key] -= 1
    # A folder speaks for what is in it.
    return [path for path in reversed(found) if path.rpartition("/")[0] not in found]


def _changes(differing: Mismatch) -> list[str]:
    lost, gained = list(map(_quoted, differing.lost)), list(map(_quoted, differing.gained))
    if differing.is_reordered:
        return ["the same lines come in another order"]
    if len(lost) == len(gained):
        return _few([f"{old} became {new}" for old, new in zip(lost, gained, strict=True)])
    return _few([f"{old} is gone" for old in lost]) + _few([f"{new} is new" for new in gained])


def _quoted(line: str) -> str:
    shown = "".join(it if it.isprintable() else ascii(it)[1:-1] for it in line[:LONGEST_LINE])
    return f'"{shown}{"..." if len(line) > LONGEST_LINE else ""}"'


def _few(sentences: list[str]) -> list[str]:
    if len(sentences) <= MOST_LINES:
        return sentences
    *shown, last = sentences[:MOST_LINES]
    return [*shown, f"{last}, and {len(sentences) - MOST_LINES} more like it"]
