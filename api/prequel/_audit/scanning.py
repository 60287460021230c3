"""Scans packages a few at a time, so that memory does not grow with their number."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from operator import call
from pathlib import Path
from typing import NamedTuple

from prequel._audit import gaps, ownership
from prequel._audit.indicators import Indicators
from prequel._audit.languages import is_c_family, language_of
from prequel._audit.sources.contents import Contents, Source, is_archive
from prequel._audit.text import clean_name
from prequel._errors import PrequelError
from prequel._library.progress import Progress
from prequel.models.audit import Gap, Package, Problem

DEFAULT_OPENSSL = "3.0.0"
MAX_AT_ONCE = 4
_VERSION = re.compile(r"v?(\d{1,2})(?:\.(\d{1,2}))?(?:\.(\d{1,2}))?([a-z]?)[a-z]?(?:[-+~].*)?")


class Results(NamedTuple):
    packages: list[Package]
    problems: list[Problem]
    gaps: list[Gap]


@dataclass(frozen=True)
class Settings:
    indicators: Indicators
    openssl: int
    profile: bool
    exclude: Sequence[str]
    all_code: bool


def openssl_number(version: str) -> int:
    """The version as OPENSSL_VERSION_NUMBER has it."""
    match = _VERSION.fullmatch(version.strip())
    if not match:
        raise PrequelError(f"{version!r} is not an OpenSSL version; write it like 1.0.2 or 3.0")
    major, minor, fix = (int(part or 0) for part in match.groups()[:3])
    if major >= 3:
        return major << 28 | minor << 20 | fix << 4
    letter = ord(match[4]) - ord("a") + 1 if match[4] else 0
    return major << 28 | minor << 20 | fix << 12 | letter << 4 | 0xF


def revision_sources(paths: Sequence[Path], revision: str) -> Iterator[Source]:
    from prequel._audit.sources.git import read_revision

    for path in paths:
        yield str(path), partial(read_revision, path, revision)


def apt_sources(names: Sequence[str], sections: Sequence[str]) -> Iterator[Source]:
    if names or sections:
        from prequel._audit.sources import debian

        listed = (name for section in sections for name in debian.packages_in(section))
        for name in dict.fromkeys((*names, *listed)):
            yield f"apt:{name}", partial(debian.download, name)


def scan_all(jobs: Sequence[Callable[[], Results]], progress: Progress | None) -> Results:
    each: list[Results] = []
    # More threads than cores keep them all busy while one package is read and another is followed.
    pool = ThreadPoolExecutor(MAX_AT_ONCE)
    try:
        for results in pool.map(call, jobs):
            each.append(results)
            if progress:
                progress("scanning packages", len(each), len(jobs))
    finally:
        pool.shutdown(cancel_futures=True)
    names = Counter(package["name"] for results in each for package in results.packages)
    whole = Results([], [], [])
    for packages, problems, met in each:
        for package in packages:
            if names[package["name"]] > 1:
                package["name"] = package["source"]
            for gap in met:
                gap["package"] = package["name"]
        whole.packages.extend(packages)
        whole.problems.extend(problems)
        whole.gaps.extend(met)
    return whole


def attempt(settings: Settings, source: Source) -> Results:
    name, read = clean_name(source[0]), source[1]
    try:
        return _scan(name, read(), settings)
    except PrequelError as error:
        message = clean_name(str(error))
        problem: Problem = {"path": name, "message": message}
        return Results([], [problem], [gaps.gap("package", name, message)])


def _scan(source: str, contents: Contents, settings: Settings) -> Results:
    from prequel._native import audit

    own, set_apart = ownership.divide(contents.files, settings.exclude, settings.all_code)
    code = [(path, contents.files[path]) for path in own if is_c_family(path)]
    other = [(path, contents.files[path]) for path in own if not is_c_family(path)]
    report = audit.scan(code, other, list(settings.indicators), settings.openssl, settings.profile)
    for finding in report["findings"]:
        finding.update({"status": "open", "reason": ""})
    package: Package = {
        "name": clean_name(contents.name),
        "version": contents.version,
        "source": source,
        "top_folder": contents.top_folder,
        "files": len(code),
        "lines": report["lines"],
        "languages": dict(Counter(filter(None, map(language_of, own))).most_common()),
        "indicators": report["indicators"],
        "findings": [finding for finding in report["findings"] if not finding["suppressed"]],
        "suppressed": [finding for finding in report["findings"] if finding["suppressed"]],
        "connections": report["connections"],
        "frameworks": report["frameworks"],
        "profile": report["profile"],
        "set_apart": set_apart,
    }
    unread = sorted(contents.problems + report["problems"], key=lambda it: it["path"])
    archives, missing = (
        ownership.worth_naming(paths, settings.exclude, settings.all_code)
        for paths in (filter(is_archive, contents.files), contents.missing_submodules())
    )
    return Results(
        [package],
        [{"path": f"{source}: {it['path']}", "message": it["message"]} for it in unread],
        list(gaps.of_package(package, report["unmodelled"], unread, archives, missing)),
    )
