"""Scans the sources of a Debian release that use a TLS library, and resumes where it stopped."""

import hashlib
import json
import os
import random
import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from prequel import _native
from prequel._audit import scanning
from prequel._audit.sources import debian
from prequel._audit.sources.programs import INTERRUPTED, output_of
from prequel._errors import PrequelError
from prequel._library.output_files import write_output

_RELEASE = re.compile(r"[a-z][a-z-]*")
_CODENAMES = {"10": "buster", "11": "bullseye", "12": "bookworm", "13": "trixie", "14": "forky"}
# Qt's network module comes with all of Qt, so a dependency on it says nothing.
_TLS_HEADERS = re.compile(
    r"(?<![\w-])lib(ssl|gnutls\d*|curl\d*(-\w+)?|mbedtls|wolfssl|nss3|tls|soup[\d.-]+)-dev\b"
)
_BUILD_DEPENDS = re.compile(r"^Build-Depends(?:-Arch)?:(.*)$", re.MULTILINE)
_KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")

Job = Callable[[], scanning.Results]


def jobs(
    release: str, settings: scanning.Settings, sample: int | None, seed: int, retry: bool
) -> list[Job]:
    """One for each chosen source. With `retry`, those that could not be had are tried again."""
    release = _CODENAMES.get(release, release)
    if not _RELEASE.fullmatch(release):
        raise PrequelError(f"{release!r} is not a Debian release; write it like bookworm or 12")
    cache = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    folder = Path(cache, "prequel", "debian", release).absolute()
    try:
        apt = _own_lists(release, folder / "apt")
        (folder / "results").mkdir(exist_ok=True)
    except OSError as error:
        raise PrequelError(f"cannot write in {folder}: {error.strerror}") from error
    chosen = sorted(_users_of_tls(apt).items())
    if not chosen:
        raise PrequelError(f"no source of {release} uses a TLS library")
    if sample is not None and sample < len(chosen):
        chosen = sorted(random.Random(seed).sample(chosen, sample))
    results = _Results(folder / "results", settings, retry)
    return [partial(results.of, name, version, apt) for name, version in chosen]


def _own_lists(release: str, folder: Path) -> list[str]:
    """Options for an apt that has only this release's sources, from the machine's own mirror."""
    fields = ("--format", "$(REPO_URI) $(TRUSTED)", "Label: Debian")
    known = output_of("apt-get", "indextargets", *fields).decode().split()
    if not known:
        raise PrequelError("apt knows no mirror of Debian; add one, then run apt-get update")
    # A mirror on this machine has no signature, and apt already trusts it.
    is_local = known[0].startswith("file:") and known[1] == "yes"
    trust = "trusted=yes" if is_local else f"signed-by={_KEYRING}"
    for part in ("lists/partial", "cache", "parts"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    (folder / "sources.list").write_text(f"deb-src [{trust}] {known[0]} {release} main\n")
    places = {
        "Dir::Etc::sourcelist": "sources.list",
        "Dir::Etc::sourceparts": "parts",
        "Dir::State::lists": "lists",
        "Dir::Cache": "cache",
    }
    apt = [f"-o{key}={folder / place}" for key, place in places.items()]
    output_of("apt-get", *apt, "update", "--quiet", "--error-on=any")
    return apt


def _users_of_tls(apt: Sequence[str]) -> dict[str, str]:
    """The version of each source that is built with the headers of a modelled library."""
    found = {}
    for stanza in debian.stanzas(apt=apt):
        is_current = debian.field(stanza, "Extra-Source-Only") != "yes"
        if is_current and any(map(_TLS_HEADERS.search, _BUILD_DEPENDS.findall(stanza))):
            name, version = debian.field(stanza, "Package"), debian.field(stanza, "Version")
            if name and version:
                found[name] = version
    return found


class _Results:
    """Keeps each package's result in a file as soon as it is known."""

    def __init__(self, folder: Path, settings: scanning.Settings, retry: bool) -> None:
        self._folder, self._settings, self._retry = folder, settings, retry
        engine = Path(_native.__file__).stat()
        identity = repr((settings, engine.st_size, engine.st_mtime_ns))
        self._scanner = hashlib.sha256(identity.encode()).hexdigest()

    def of(self, name: str, version: str, apt: Sequence[str]) -> scanning.Results:
        file = self._folder / f"{name}_{version}.json".replace("/", "")
        try:
            scanner, *kept = json.loads(file.read_bytes())
            results = scanning.Results(*kept)
            if scanner == self._scanner if results.packages else not self._retry:
                return results
        except (OSError, ValueError, TypeError):
            pass
        source = f"apt:{name}", partial(debian.download, f"{name}={version}", apt)
        results = scanning.attempt(self._settings, source)
        # Ctrl-C stops apt too, which is no fault of the package's.
        if not any(it["message"].endswith(INTERRUPTED) for it in results.problems):
            write_output(file, json.dumps([self._scanner, *results]).encode())
        return results
