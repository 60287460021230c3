"""Reads a dkms.conf as DKMS does: it is a bash script, and may depend on the kernel."""

import os
import re
import shlex
import shutil
import subprocess
from functools import cached_property
from pathlib import Path

from prequel._errors import PrequelError
from prequel._library import toolchain
from prequel._library.confinement import confined_settings, start_confined
from prequel._library.dkms.dialect import NEWEST, installed_dialect
from prequel._library.dkms.tree import Module
from prequel._library.installed import Headers
from prequel._library.scratch import scratch_folder

TIMEOUT_SECONDS = 60
# Stands for DKMS's tree in the commands, which is replaced by the folder of the build.
TREE = "/@dkms_tree@"
BUILD_FOLDER = re.compile(rf"{TREE}/[^/]*/[^/]*/(build|source)")
# DKMS runs each file in a subshell, and takes the settings back inside double quotes. So a value
# that was in single quotes is expanded after all, and nothing else that a file sets survives.
READER = r"""
names=(PACKAGE_NAME PACKAGE_VERSION MAKE MAKE_MATCH PATCH PATCH_MATCH PRE_BUILD OBSOLETE_BY
    BUILT_MODULE_{NAME,LOCATION} BUILD_EXCLUSIVE_{KERNEL,KERNEL_MIN,KERNEL_MAX,ARCH,CONFIG})
unset "${names[@]}"
each_setting() {
    local _name _index
    for _name in "${names[@]}"; do
        local -n _values=$_name
        for _index in "${!_values[@]}"; do printf "$1" "$_name" "$_index" "${_values[_index]}"; done
    done
}
for file; do
    settings=$(
        if [[ $drops_returns ]] && grep -q $'\r' "$file"; then
            . <(tr -d '\r' < "$file") >/dev/null
        else
            . "$file" >/dev/null
        fi
        printf 'module=%q module_version=%q\n' \
            "${module:-$PACKAGE_NAME}" "${module_version:-$PACKAGE_VERSION}"
        each_setting '%s[%s]="%s"\n' | tr -s ' \t' ' '
    )
    eval "$settings"
done
each_setting '%s\0%s\0%s\0'
"""
# Debian's headers name their compiler in a makefile.
COMPILER_QUERY = "include $(file)\nanswer:\n\t@echo $(CC)\n"


class UnreadableConf(PrequelError):
    pass


class DkmsConf:
    """The settings of a module for one kernel.

    With `module`, they are as this machine's DKMS sees them, overrides included. Without it, they
    are as the newest DKMS would. The script may write in `folder` only if that `is_copy`.
    """

    def __init__(
        self, folder: Path, headers: Headers, module: Module | None = None, *, is_copy: bool = False
    ) -> None:
        self._folder = folder
        self._headers = headers
        self._module = module
        self._dialect = installed_dialect() if module else NEWEST
        self._values: dict[str, dict[int, str]] = {}
        words = self._evaluate([folder] if is_copy else [])
        for name, index, value in zip(words[::3], words[1::3], words[2::3], strict=False):
            self._values.setdefault(name, {})[int(index)] = value

    def command(self) -> str:
        """A bash command that builds the modules in the current folder."""
        # DKMS takes the last MAKE whose pattern matches, and MAKE[0] if it has no pattern.
        make = "" if self._first("MAKE_MATCH") else self._first("MAKE")
        for index, command in self._counted("MAKE").items():
            pattern = self._all("MAKE_MATCH").get(index)
            make = command if pattern and _matches(pattern, self._headers.release) else make
        make = make or 'make -C "$kernel_source_dir" M="$PWD"'
        # A command that does not begin with a bare `make` gets no jobs, and may rely on that.
        make = re.sub(r"^make\b", 'make -j$parallel_jobs KERNELRELEASE="$kernelver"', make)
        if self._headers.has_option("CONFIG_CC_IS_CLANG"):
            make += " LLVM=1"
        steps = [self._assignments(), 'MAKEFLAGS="${MAKEFLAGS/-j$parallel_jobs/}"']
        steps += [self._compiler_setting(), self._pre_build(), make]
        return BUILD_FOLDER.sub(lambda _: str(self._folder), "\n".join(filter(None, steps)))

    def modules(self) -> list[str]:
        """The files that a build must make."""
        places = self._all("BUILT_MODULE_LOCATION")
        names = {index: name for index, name in self._all("BUILT_MODULE_NAME").items() if name}
        names = names or {0: self._first("PACKAGE_NAME")}
        return [str(Path(f"./{places.get(i, '')}/{name}.ko")) for i, name in names.items()]

    def patches(self) -> list[str]:
        """The files in patches/ that DKMS applies before it builds."""
        matches = self._all("PATCH_MATCH")
        return [
            name
            for index, name in self._counted("PATCH").items()
            if _matches(matches.get(index, ""), self._headers.release)
        ]

    def has_patch_patterns(self) -> bool:
        return any(self._all("PATCH_MATCH").values())

    @cached_property
    def excludes_kernel(self) -> bool:
        """Whether a setting says that the module is not for this kernel."""
        dialect, release = self._dialect, self._headers.release
        lowest, highest = (
            self._first(f"BUILD_EXCLUSIVE_KERNEL_{end}") if dialect.has_kernel_bounds else ""
            for end in ("MIN", "MAX")
        )
        highest = highest or (self._first("OBSOLETE_BY") if dialect.excludes_obsolete else "")
        options = self._first("BUILD_EXCLUSIVE_CONFIG") if dialect.has_config_exclusions else ""
        return not (
            _matches(self._first("BUILD_EXCLUSIVE_KERNEL"), release)
            and _matches(self._first("BUILD_EXCLUSIVE_ARCH"), toolchain.machine(self._headers))
            and _padded(lowest) <= _padded(release) <= _padded(highest or release)
            and all(
                self._headers.has_option(option.lstrip("!")) != option.startswith("!")
                for option in options.split()
            )
        )

    def _all(self, name: str) -> dict[int, str]:
        return self._values.get(name, {})

    def _counted(self, name: str) -> dict[int, str]:
        """DKMS counts up to the number of entries, so a gap hides as many at the end."""
        entries = self._all(name)
        return {index: value for index, value in entries.items() if value and index < len(entries)}

    def _first(self, name: str) -> str:
        return self._all(name).get(0, "")

    def _pre_build(self) -> str:
        if not (script := self._first("PRE_BUILD").strip()):
            return ""
        on_failure = "exit" if self._dialect.stops_at_failed_pre_build else ":"
        return f"if [[ -x ./{script.split()[0]} ]]; then ./{script} || {on_failure}; fi"

    def _compiler_setting(self) -> str:
        named = toolchain.compiler(self._headers)
        if self._dialect.exports_kernel_compiler and named and shutil.which(named):
            return f"export CC={shlex.quote(named)} KERNEL_CC={shlex.quote(named)}"
        if not (file := self._headers.folder / ".kernelvariables").is_file():
            return "unset CC"
        query = f"MAKEFLAGS= make -s -f - file={shlex.quote(str(file))} answer"
        return f"export CC=$({query} <<< {shlex.quote(COMPILER_QUERY)})"

    def _assignments(self) -> str:
        """What DKMS sets for a dkms.conf and its commands."""
        headers, module = self._headers, self._module
        variables = {
            "kernelver": headers.release,
            "kernel_source_dir": str(headers.folder),
            "kernel_config": str(headers.folder / ".config"),
            "arch": toolchain.machine(headers),
            "dkms_tree": TREE,
            "source_tree": "/usr/src",
            "parallel_jobs": str(len(os.sched_getaffinity(0))),
            "module": module.name if module else self._first("PACKAGE_NAME"),
            "module_version": module.version if module else self._first("PACKAGE_VERSION"),
        }
        assignments = (f"{name}={shlex.quote(value)}" for name, value in variables.items())
        return f"{' '.join(assignments)}; export kernelver arch module module_version"

    def _evaluate(self, writable: list[Path]) -> list[str]:
        drops_returns = "yes" if self._dialect.drops_carriage_returns else ""
        script = f"{self._assignments()}; drops_returns={drops_returns}\n{READER}"
        overrides = self._module.overrides(self._headers) if self._module else []
        with scratch_folder() as scratch:
            environment = {**os.environ, **confined_settings(scratch)}
            try:
                done = start_confined(
                    [Path(environment["TMPDIR"]), *writable],
                    lambda confining: subprocess.run(
                        [*confining, "bash", "-c", script, "dkms", "./dkms.conf", *overrides],
                        cwd=self._folder,
                        env=environment,
                        stdin=subprocess.DEVNULL,
                        capture_output=True,
                        timeout=TIMEOUT_SECONDS,
                        check=False,
                    ),
                )
            except subprocess.TimeoutExpired as error:
                raise UnreadableConf("reading dkms.conf did not end") from error
        if b"PACKAGE_NAME\0" not in done.stdout or b"syntax error" in done.stderr:
            reason = os.fsdecode(done.stderr).strip().partition("\n")[0]
            raise UnreadableConf(
                f"dkms.conf cannot be read ({reason or 'it sets no PACKAGE_NAME'})"
            )
        return os.fsdecode(done.stdout).split("\0")


def _matches(pattern: str, text: str) -> bool:
    """Bash decides, since its patterns are not Python's."""
    test = ["bash", "-c", "[[ $1 =~ $2 ]]", "dkms", text, pattern]
    return not pattern or subprocess.run(test, check=False).returncode == 0


def _padded(release: str) -> str:
    """DKMS compares releases as such strings, so 6.12.9 is above a bound of 6.12."""
    return re.sub(r"\d+", lambda number: number[0].zfill(3), release)
