"""The ways to build a driver: the user's command, or those that the driver's files suggest."""

import re
import shlex
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from prequel._library import build_files
from prequel._library.dkms.conf import DkmsConf
from prequel._library.dkms.tree import Module
from prequel._library.installed import Headers

PLACEHOLDER = re.compile(r"(?<!\$)\{(kernel|headers)\}")
HEADERS_VARIABLE = re.compile(
    r"\$+[({]?((?:K(?:ERN(?:EL)?)?|LINUX)_?(?:DIR|SRC|BUILD|PATH|SOURCE)\w*)"
)
RELEASE_VARIABLE = re.compile(r"/lib/modules/\$[({](\w+)[)}]")
HEADERS_OPTION = re.compile(
    r"--with-(?:kbuild|kdir|ksource|(?:kernel|linux)(?:-?(?:dir|src|source|build|path|obj))?)\b(?!-)"
)
# Full debugging information slows a build. Line numbers tell a boot what ran, and cost little.
LINES_ONLY = 'export KCFLAGS="$KCFLAGS -g1" MAKEFLAGS="$MAKEFLAGS CONFIG_DEBUG_INFO_BTF_MODULES="'


class Command(NamedTuple):
    shell: str
    """Builds the driver in the current folder."""
    products: Sequence[str] = ()
    """Files without which the build has failed, whatever its status."""
    preparation: str = ""
    """Runs once before the first build, to generate files. It may fail."""
    hides_running_kernel: bool = False
    """Whether `uname -r` should name the kernel that is built for."""


class Method(NamedTuple):
    """A way to build for any kernel whose headers are here."""

    description: str
    command: Callable[[Path, Headers], Command | None]
    """Given a copy of the driver. None if the driver is not meant for that kernel."""
    only_generates: bool = False
    """Whether it differs from an earlier way only by a step that makes files."""


def from_template(template: str) -> Method:
    """A command in which `{kernel}` stands for the release, and `{headers}` for its folder."""
    return Method(f"`{template}`", lambda _, headers: Command(_filled(template, headers)))


def from_dkms_conf(inner: Path = Path(), module: Module | None = None) -> Method:
    """`module` is given if DKMS has the driver, whose overrides then count too."""

    def command(copy: Path, headers: Headers) -> Command | None:
        conf = DkmsConf(copy / inner, headers, module, is_copy=True)
        if conf.excludes_kernel:
            return None
        shell = _inside(inner, shlex.join(["bash", "-c", conf.command()]))
        products = [str(inner / name) for name in conf.modules()]
        return Command(f"{LINES_ONLY}; {shell}", products)

    return Method(f"the command in {inner / 'dkms.conf'}", command)


def kbuild(source: Path, inner: Path) -> Method:
    """Kbuild's `modules` goal, which runs none of the project's own goals."""
    return _worked_out(_kbuild_call(source, inner))


def methods_for(source: Path, inner: Path, *, is_alone: bool) -> list[Method]:
    """The ways that may build the module in a folder, in the order in which to try them.

    Unless it is the project's only module, a make at the top would build others too.
    """
    direct = _kbuild_call(source, inner)
    upwards = [inner, *inner.parents]
    homes = [folder for folder in upwards if build_files.calls_kbuild(source / folder)][:1]
    homes += [Path()] if is_alone and Path() not in homes else []
    configure = next(filter(None, (_configure_call(source, folder) for folder in upwards)), "")
    makes = [call for home in homes for call in _make_calls(source, home)]
    makes = makes if is_alone else makes[:1]
    own = [_worked_out(make, configure) for make in makes]
    # A make may generate what the module needs, and then fail at something else.
    prepared = [_worked_out(direct, f"{configure or ':'}; {make}") for make in makes]
    prepared += [_worked_out(direct, configure)] if configure and not makes else []
    prepared = [method._replace(only_generates=True) for method in prepared]
    plain = [_worked_out(direct)]
    if own and homes and build_files.passes_settings(source / homes[0]):
        plain.insert(0, own.pop(0))
    confs = [folder for folder in upwards[:-1] if (source / folder / "dkms.conf").is_file()]
    return [*map(from_dkms_conf, confs[:1]), *plain, *own, *prepared]


def own_makes(source: Path) -> list[Method]:
    """For a project whose Kbuild file is generated, or is not known for one."""
    configure = _configure_call(source, Path())
    makes = _make_calls(source, Path()) or (["make"] if configure else [])
    return [_worked_out(make, configure) for make in makes]


def together(methods: Sequence[Method]) -> Method:
    """Builds several modules, and fails if any of them does."""

    def command(copy: Path, headers: Headers) -> Command | None:
        parts = [part for method in methods if (part := method.command(copy, headers))]
        steps = "".join(f"({part.shell}) || failed=1; " for part in parts)
        whole = Command(
            f"failed=0; {steps}exit $failed",
            [name for part in parts for name in part.products],
            "; ".join(f"({part.preparation})" for part in parts if part.preparation),
            any(part.hides_running_kernel for part in parts),
        )
        return whole if parts else None

    return Method(" and ".join(method.description for method in methods), command)


def _worked_out(template: str, preparation: str = "") -> Method:
    def command(_: Path, headers: Headers) -> Command:
        first = preparation and f"{LINES_ONLY}; {_filled(preparation, headers)}"
        shell = f"{LINES_ONLY}; {_filled(template, headers)}"
        return Command(shell, preparation=first, hides_running_kernel=True)

    after = f", after `{preparation.removeprefix(':; ')}`" if preparation else ""
    return Method(f"`{template}`{after}", command)


def _kbuild_call(source: Path, inner: Path) -> str:
    options = "".join(f"{name}=m " for name in build_files.unset_options(source / inner))
    return _inside(inner, f"make -C {{headers}} M=$PWD {options}modules")


def _make_calls(source: Path, home: Path) -> list[str]:
    text = build_files.makefile_text(source / home)
    settings = dict.fromkeys(HEADERS_VARIABLE.findall(text), "{headers}")
    settings |= dict.fromkeys(RELEASE_VARIABLE.findall(text), "{kernel}")
    assignments = list(map("=".join, settings.items()))
    return [
        _inside(home, " ".join(["make", *map(shlex.quote, call), *assignments]))
        for call in build_files.make_calls(source / home)
    ]


def _configure_call(source: Path, home: Path) -> str:
    folder = source / home
    if not (text := build_files.configure_text(folder)):
        return ""
    options = dict.fromkeys(HEADERS_OPTION.findall(text))
    call = " ".join(["./configure", *(f"{option}={{headers}}" for option in options)])
    if not (folder / "configure").is_file():
        generator = "sh autogen.sh" if (folder / "autogen.sh").is_file() else "autoreconf -fi"
        call = f"{generator}; {call}"
    return _inside(home, call)


def _inside(folder: Path, shell: str) -> str:
    return shell if folder == Path() else f"(cd {shlex.quote(f'./{folder}')} || exit; {shell})"


def _filled(template: str, headers: Headers) -> str:
    values = {"kernel": headers.release, "headers": str(headers.folder)}
    return PLACEHOLDER.sub(lambda found: shlex.quote(values[found[1]]), template)
