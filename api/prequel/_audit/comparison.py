"""What changed between two scans."""

import re
from collections import Counter
from collections.abc import Mapping

from prequel.models.audit import (
    Comparison,
    Package,
    PackageFinding,
    RatioChange,
    Scan,
    StoredScan,
)

_VERSION = re.compile(r"[-_]v?\d[\w.+~-]*$")


def compare(old_entry: StoredScan, old: Scan, new_entry: StoredScan, new: Scan) -> Comparison:
    before, after = _by_identity(old), _by_identity(new)
    common = [name for name in after if name in before]
    appeared = [found for name in common for found in _only_in(after[name], before[name])]
    return {
        "before": old_entry,
        "after": new_entry,
        "added_packages": [after[name]["name"] for name in after if name not in before],
        "removed_packages": [before[name]["name"] for name in before if name not in after],
        "new": appeared,
        "fixed": [found for name in common for found in _only_in(before[name], after[name])],
        "unchanged": sum(len(after[name]["findings"]) for name in common) - len(appeared),
        "study": [
            {"name": now["title"], "before": then["ratio"], "after": now["ratio"]}
            for then, now in zip(old["summary"]["study"], new["summary"]["study"], strict=True)
        ],
        "indicators": _changes(_ratios(old), _ratios(new)),
    }


def _by_identity(scan: Scan) -> dict[str, Package]:
    """`wget-1.21` and `wget-1.24` are one package, unless a scan holds both."""
    bare = [_VERSION.sub("", package["name"]) for package in scan["packages"]]
    counts = Counter(bare)
    return {
        name if counts[name] == 1 else package["name"]: package
        for name, package in zip(bare, scan["packages"], strict=True)
    }


def _only_in(package: Package, other: Package) -> list[PackageFinding]:
    """A finding that is suppressed on the other side is neither new nor fixed."""
    known = {finding["fingerprint"] for finding in (*other["findings"], *other["suppressed"])}
    return [
        {"package": package["name"], "finding": finding}
        for finding in package["findings"]
        if finding["fingerprint"] not in known
    ]


def _ratios(scan: Scan) -> dict[str, float]:
    return {row["name"]: row["ratio"] for row in scan["summary"]["indicators"]}


def _changes(before: Mapping[str, float], after: Mapping[str, float]) -> list[RatioChange]:
    """Largest first."""
    pairs = {name: (before.get(name, 0.0), after.get(name, 0.0)) for name in {*before, *after}}
    ranked = sorted(pairs.items(), key=lambda item: (-abs(item[1][1] - item[1][0]), item[0]))
    return [{"name": n, "before": then, "after": now} for n, (then, now) in ranked if then != now]
