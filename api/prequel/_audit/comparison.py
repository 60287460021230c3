"""What changed between two scans."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence

from prequel._audit.discovery import VERSION
from prequel._audit.reports import checks_of
from prequel.models.audit import (
    Comparison,
    Finding,
    Package,
    PackageFinding,
    RatioChange,
    Scan,
    StoredScan,
    Unresolved,
)

# The check of a connection that each rule on verification stands for.
_CHECKS = {
    "tls-no-verify": "chain",
    "tls-verify-callback-accepts-all": "chain",
    "tls-no-hostname-check": "host name",
}
_ONCE_IN_A_PACKAGE = ("ipv4-only", "tls-no-init")
# What makes two findings of one rule the same, from the surest sign to the weakest.
_SIGNS: tuple[Callable[[Finding], Hashable], ...] = (
    lambda it: it["fingerprint"],
    lambda it: (it["file"], it["function"]),
    lambda it: (it["function"], _code(it)),
    lambda it: (it["file"], _code(it)),
    lambda it: it["function"] or it["file"],
    lambda it: it["rule"] in _ONCE_IN_A_PACKAGE or it["file"],
)


def compare(old_entry: StoredScan, old: Scan, new_entry: StoredScan, new: Scan) -> Comparison:
    pairs = _paired(old["packages"], new["packages"])
    appeared: list[PackageFinding] = []
    fixed: list[PackageFinding] = []
    unresolved: list[Unresolved] = []
    for before, after in pairs:
        gone, come = _unmatched(before, after)
        appeared += ({"package": after["name"], "finding": it} for it in come)
        for finding in gone:
            if why := _doubt(finding, after, new) or _other_openssl(finding, old, new):
                unresolved.append({"package": before["name"], "finding": finding, "why": why})
            else:
                fixed.append({"package": before["name"], "finding": finding})
    then, now = ({pair[side]["name"] for pair in pairs} for side in (0, 1))
    return {
        "before": old_entry,
        "after": new_entry,
        "added_packages": [it["name"] for it in new["packages"] if it["name"] not in now],
        "removed_packages": [it["name"] for it in old["packages"] if it["name"] not in then],
        "new": appeared,
        "fixed": fixed,
        "unresolved": unresolved,
        "unchanged": sum(len(after["findings"]) for _, after in pairs) - len(appeared),
        "study": [
            {"name": now["title"], "before": then["ratio"], "after": now["ratio"]}
            for then, now in zip(old["summary"]["study"], new["summary"]["study"], strict=True)
        ],
        "indicators": _changes(_ratios(old), _ratios(new)),
    }


def _paired(old: Sequence[Package], new: Sequence[Package]) -> list[tuple[Package, Package]]:
    """`wget-1.21` and `wget-1.24` are one package, unless a scan holds both.

    An archive such as `v1.24.tar.gz` says whose it is only by its top folder.
    """
    identities: tuple[Callable[[Package], str], ...] = (
        lambda it: VERSION.sub("", it["top_folder"] or it["name"]),
        lambda it: it["name"],
        lambda it: VERSION.sub("", it["name"]),
    )
    pairs: list[tuple[Package, Package]] = []
    for identity in identities:
        counts = Counter(map(identity, old)), Counter(map(identity, new))
        earlier = {identity(it): it for it in old if all(n[identity(it)] == 1 for n in counts)}
        pairs += ((earlier[identity(it)], it) for it in new if identity(it) in earlier)
        old, new = ([it for it in side if identity(it) not in earlier] for side in (old, new))
    return pairs


def _code(finding: Finding) -> str:
    excerpt = finding["excerpt"]
    return "".join(excerpt["lines"][finding["line"] - excerpt["first_line"]].split())


def _unmatched(before: Package, after: Package) -> tuple[list[Finding], list[Finding]]:
    """A finding that is suppressed on either side is neither new nor fixed."""
    old, new = ([*it["findings"], *it["suppressed"]] for it in (before, after))
    for sign in _SIGNS:
        waiting: dict[Hashable, list[Finding]] = {}
        for finding in new:
            waiting.setdefault((finding["rule"], sign(finding)), []).append(finding)
        left = []
        for finding in old:
            if same := waiting.get((finding["rule"], sign(finding))):
                same.pop(0)
            else:
                left.append(finding)
        unclaimed = {id(it) for same in waiting.values() for it in same}
        old, new = left, [it for it in new if id(it) in unclaimed]
    return [it for it in old if not it["suppressed"]], [it for it in new if not it["suppressed"]]


def _files_of(finding: Finding) -> set[str]:
    return {finding["file"], *(it["file"] for it in finding["evidence"])}


def _doubt(finding: Finding, after: Package, scan: Scan) -> str | None:
    """Why the absence of a finding from the later scan shows nothing."""
    if not after["files"]:
        return "none of the package's C or C++ was read"
    gaps = (it for it in scan["not_analysed"] if it["package"] == after["name"])
    unread = [it["path"] or "" for it in gaps if it["kind"] in ("file", "library")]
    unread += (it["path"] for it in after["set_apart"])
    for path in unread:
        if f"{finding['file']}/".startswith(f"{path.partition(':')[0]}/"):
            return f"{path} was not analysed"
    if finding["rule"] not in _CHECKS:
        return None
    files = _files_of(finding)
    for other in (*after["findings"], *after["suppressed"]):
        is_near = other["function"] == finding["function"] or other["rule"] != finding["rule"]
        if other["rule"] in _CHECKS and is_near and files & _files_of(other):
            return f"{other['rule']} fires at {other['file']}:{other['line']}"
    for connection in after["connections"]:
        check = checks_of(connection).get(_CHECKS[finding["rule"]])
        if check and check["verdict"] == "cannot-tell" and connection["file"] in files:
            return f"the connection at {connection['file']}:{connection['line']} cannot be judged"
    return None


def _other_openssl(finding: Finding, old: Scan, new: Scan) -> str | None:
    differs = finding["rule"] == "tls-no-init" and old["openssl"] != new["openssl"]
    return f"the later scan was for OpenSSL {new['openssl']}" if differs else None


def _ratios(scan: Scan) -> dict[str, float]:
    return {row["name"]: row["ratio"] for row in scan["summary"]["indicators"]}


def _changes(before: Mapping[str, float], after: Mapping[str, float]) -> list[RatioChange]:
    """Largest first."""
    pairs = {name: (before.get(name, 0.0), after.get(name, 0.0)) for name in {*before, *after}}
    ranked = sorted(pairs.items(), key=lambda item: (-abs(item[1][1] - item[1][0]), item[0]))
    return [{"name": n, "before": then, "after": now} for n, (then, now) in ranked if then != now]
