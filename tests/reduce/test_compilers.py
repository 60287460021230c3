"""Real compilers on the drivers in `drivers/`, whose comments name the issue of each line."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from prequel._library.logs import reduce_log

HERE = Path(__file__).parent
DRIVERS = HERE / "drivers"
NAMES = sorted(file.stem for file in DRIVERS.glob("*.c"))
COMPILERS = {
    "gcc": ["gcc"],
    "gcc-coloured": ["gcc", "-fdiagnostics-color=always", "-fdiagnostics-urls=always"],
    "gcc-without-excerpts": ["gcc", "-fno-diagnostics-show-caret"],
    "gcc-counting-bytes": ["gcc", "-fno-diagnostics-show-caret", "-fdiagnostics-column-unit=byte"],
    "gcc-with-werror": ["gcc", "-Werror"],
    "clang": ["clang"],
    "clang-without-excerpts": ["clang", "-fno-caret-diagnostics"],
}
LANGUAGES = "da de el es fi fr hr id ja nl ru sr sv tr uk vi zh_CN zh_TW".split()  # noqa: SIM905


def compile_driver(compiler, name, **environment):
    flags = ["-std=gnu11", "-Wall", "-nostdinc", "-I../kernel/include", "-c", "-o", os.devnull]
    environment = {**os.environ, "LC_ALL": "C.UTF-8", "LANGUAGE": "en", **environment}
    command = [*compiler, *flags, f"{name}.c"]
    return subprocess.run(command, cwd=DRIVERS, env=environment, capture_output=True).stderr


def expected(*names):
    return {
        (*found.groups(), f"{name}.c", number)
        for name in names
        for number, line in enumerate((DRIVERS / f"{name}.c").read_text().splitlines(), 1)
        if (found := re.search(r"// (\S+) (\S+)$", line))
    }


def reported(log, source=DRIVERS):
    return {
        (issue["kind"], name, place["file"], place["line"])
        for issue in reduce_log(log, source=source)["issues"]
        for name in [".".join(filter(None, (issue["container"], issue["symbol"])))]
        for place in issue["locations"] or [{"file": None, "line": None}]
    }


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("compiler", COMPILERS)
def test_every_root_cause_and_no_fallout(compiler, name):
    assert reported(compile_driver(COMPILERS[compiler], name)) == expected(name)


@pytest.mark.parametrize("name", NAMES)
def test_gcc_json(name):
    assert reported(compile_driver(["gcc", "-fdiagnostics-format=json"], name)) == expected(name)


@pytest.mark.parametrize("language", LANGUAGES)
def test_translations(language):
    logs = {name: compile_driver(["gcc"], name, LANGUAGE=language) for name in NAMES}
    assert logs["calls"] != compile_driver(["gcc"], "calls"), "gcc's translations are not installed"
    for name, log in logs.items():
        assert reported(log) == expected(name)


@pytest.mark.parametrize("log", sorted((HERE / "recorded").glob("*.log")), ids=lambda log: log.stem)
def test_recorded_logs_of_other_compilers(log):
    names = [name for name in NAMES if f"{name}.c" in log.read_text()]
    assert names and reported(log) == expected(*names)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_excerpts_give_the_same_symbols_without_the_source(compiler, name):
    def symbols(issues):
        return {(kind, name.split(".")[-1]) for kind, name, _, _ in issues}

    log = compile_driver(COMPILERS[compiler], name)
    assert symbols(reported(log, source=None)) == symbols(expected(name))


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: (text + "/* é */\n").encode("latin-1"),
    ],
    ids=["crlf", "bom", "utf-16", "latin-1"],
)
def test_the_source_may_be_saved_in_any_usual_way(save, tmp_path):
    (tmp_path / "members.c").write_bytes(save((DRIVERS / "members.c").read_text()))
    assert reported(compile_driver(["gcc"], "members"), source=tmp_path) == expected("members")
