"""Reads a dkms.conf as DKMS does: it is a bash script, and may depend on the kernel."""

import os
import platform
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

from prequel._errors import PrequelError
from prequel._library.installed import Headers

TIMEOUT_SECONDS = 60
# Stands for DKMS's tree in the commands, which is replaced by the folder of the build.
TREE = "/@dkms_tree@"
BUILD_FOLDER = re.compile(rf"{TREE}/[^/]*/[^/]*/(build|source)")
READER = r"""
for file; do . "$file" >/dev/null; done
for name in PACKAGE_NAME MAKE MAKE_MATCH PATCH PATCH_MATCH PRE_BUILD BUILT_MODULE_NAME \
    BUILT_MODULE_LOCATION BUILD_EXCLUSIVE_{KERNEL,KERNEL_MIN,KERNEL_MAX,ARCH,CONFIG}; do
    declare -n values=$name
    for i in "${!values[@]}"; do printf '%s\0' "$name" "$i" "${values[i]}"; done
done
"""


class DkmsConf:
    """The settings of a module for one kernel."""

    def __init__(self, folder: Path, headers: Headers, overrides: Sequence[Path] = ()) -> None:
        self._folder = folder
        self._headers = headers
        self._values: dict[str, dict[int, str]] = {}
        words = _evaluate(folder, headers, overrides)
        for name, index, value in zip(words[::3], words[1::3], words[2::3], strict=False):
            if value and index.isdigit():
                self._values.setdefault(name, {})[int(index)] = value

    def command(self) -> str:
        """A bash command that builds the modules in the current folder."""
        release = self._headers.release
        # DKMS takes the last MAKE whose pattern matches, and MAKE[0] if it has no pattern.
        matches = self._all("MAKE_MATCH")
        chosen = [
            command
            for index, command in self._all("MAKE").items()
            if (_matches(matches[index], release) if index in matches else index == 0)
        ]
        make = chosen[-1] if chosen else 'make -C "$kernel_source_dir" M="$PWD"'
        make = re.sub(r"^make\b", 'make KERNELRELEASE="$kernelver"', make)
        if self._headers.has_option("CONFIG_CC_IS_CLANG"):
            make += " LLVM=1"
        # As in DKMS, a PRE_BUILD that fails does not stop the build.
        before = f"./{script}; " if (script := self._first("PRE_BUILD")) else ""
        return BUILD_FOLDER.sub(lambda _: str(self._folder), before + make)

    def modules(self) -> list[str]:
        """The files that a build must make."""
        places = self._all("BUILT_MODULE_LOCATION")
        names = self._all("BUILT_MODULE_NAME") or self._all("PACKAGE_NAME")
        return [str(Path(f"./{places.get(i, '')}/{name}.ko")) for i, name in names.items()]

    def patches(self) -> list[str]:
        """The files in patches/ that DKMS applies before it builds."""
        matches = self._all("PATCH_MATCH")
        return [
            name
            for index, name in self._all("PATCH").items()
            if _matches(matches.get(index, ""), self._headers.release)
        ]

    def has_patches_for_some_kernels(self) -> bool:
        return bool(self._all("PATCH_MATCH"))

    def excludes_kernel(self) -> bool:
        """Whether a BUILD_EXCLUSIVE setting says that the module is not for this kernel."""
        release = self._headers.release
        lowest, highest = (
            _numbers(self._first(f"BUILD_EXCLUSIVE_KERNEL_{end}")) for end in ("MIN", "MAX")
        )
        return not (
            _matches(self._first("BUILD_EXCLUSIVE_KERNEL"), release)
            and _matches(self._first("BUILD_EXCLUSIVE_ARCH"), platform.machine())
            and lowest <= _numbers(release)
            and _numbers(release)[: len(highest)] <= highest
            and all(
                self._headers.has_option(option.lstrip("!")) != option.startswith("!")
                for option in self._first("BUILD_EXCLUSIVE_CONFIG").split()
            )
        )

    def _all(self, name: str) -> dict[int, str]:
        return self._values.get(name, {})

    def _first(self, name: str) -> str:
        return self._all(name).get(0, "")


def variables(headers: Headers) -> dict[str, str]:
    """What DKMS sets for a dkms.conf and its commands."""
    return {
        "kernelver": headers.release,
        "kernel_source_dir": str(headers.folder),
        "kernel_config": str(headers.folder / ".config"),
        "arch": platform.machine(),
        "dkms_tree": TREE,
        "source_tree": "/usr/src",
    }


def _evaluate(folder: Path, headers: Headers, overrides: Sequence[Path]) -> list[str]:
    # A make that started us may have left its own MAKE in the environment.
    inherited = {name: value for name, value in os.environ.items() if name not in ("MAKE", "PATCH")}
    try:
        done = subprocess.run(
            ["bash", "-c", READER, "dkms", "./dkms.conf", *overrides],
            cwd=folder,
            env=inherited | variables(headers),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise PrequelError("reading dkms.conf did not end; give the build as --build") from error
    if b"PACKAGE_NAME\0" not in done.stdout or b"syntax error" in done.stderr:
        reason = os.fsdecode(done.stderr).strip().partition("\n")[0] or "it sets no PACKAGE_NAME"
        raise PrequelError(
            f"dkms.conf cannot be read ({reason}); mend it, or give the build as --build COMMAND"
        )
    return os.fsdecode(done.stdout).split("\0")


def _matches(pattern: str, text: str) -> bool:
    """Bash decides, since its patterns are not Python's."""
    test = ["bash", "-c", "[[ $1 =~ $2 ]]", "dkms", text, pattern]
    return not pattern or subprocess.run(test, check=False).returncode == 0


def _numbers(release: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", release)]
