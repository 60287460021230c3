"""Sums up the packages of a scan."""

import heapq
from collections import Counter
from collections.abc import Iterable, Sequence

from prequel._audit import study
from prequel._audit.combinations import Population
from prequel._audit.indicators import Indicators
from prequel.models.audit import IndicatorStatistics, Level, OptionSet, Package, Summary

LEVELS: tuple[Level, ...] = ("high", "medium", "low")
OPTION_SETS = 15


def summarise(packages: Sequence[Package], indicators: Indicators, gaps: int) -> Summary:
    population = Population(packages, indicators)
    findings = [finding for package in packages for finding in package["findings"]]
    severities = Counter(finding["severity"] for finding in findings)
    return {
        "packages": len(packages),
        "files": sum(package["files"] for package in packages),
        "lines": sum(package["lines"] for package in packages),
        "findings": len(findings),
        "suppressed": sum(len(package["suppressed"]) for package in packages),
        "connections": sum(len(package["connections"]) for package in packages),
        "not_analysed": gaps,
        "severities": {level: severities[level] for level in LEVELS},
        "rules": _tally(finding["rule"] for finding in findings),
        "indicators": _indicator_statistics([it for it in packages if it["files"]], indicators),
        "study": study.findings(population),
        "combinations": [],
        "option_sets": _option_sets(population),
        "languages": _tally(name for package in packages for name in package["languages"]),
        "frameworks": _tally(used["name"] for p in packages for used in p["frameworks"]),
    }


def _tally(names: Iterable[str]) -> dict[str, int]:
    return dict(Counter(sorted(names)).most_common())


def _indicator_statistics(
    packages: Sequence[Package], indicators: Indicators
) -> list[IndicatorStatistics]:
    sums: Counter[str] = Counter()
    for package in packages:
        sums.update(package["indicators"])
    users = _tally(name for package in packages for name in package["indicators"])
    return [
        {
            "name": name,
            "group": indicators[name],
            "sum": sums[name],
            "mean": sums[name] / len(packages),
            "packages": count,
            "ratio": count / len(packages),
        }
        for name, count in users.items()
    ]


def _option_sets(population: Population) -> list[OptionSet]:
    """The commonest closed sets: no option can join one without losing a package."""
    options = {name: population.users[name] for name in population.members("@socket-option")}
    total = population.everyone.bit_count()
    queue = [(-total, population.everyone)]
    seen = {population.everyone}
    found: list[OptionSet] = []
    while queue and len(found) < OPTION_SETS:
        _, users = heapq.heappop(queue)
        count = users.bit_count()
        if count < 2:
            break
        shared = sorted(name for name, others in options.items() if users & others == users)
        if len(shared) > 1:
            found.append({"options": shared, "packages": count, "ratio": count / total})
        for fewer in {users & others for others in options.values()} - seen:
            seen.add(fewer)
            heapq.heappush(queue, (-fewer.bit_count(), fewer))
    return found
