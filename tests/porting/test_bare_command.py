"""`prequel port` in a driver's folder, with nothing but installed headers."""

import shutil
import tomllib

import pytest

from demo import prepare
from support.commands import error_of, run, run_json
from support.folders import contents, fill
from support.lamps import EXACT, FIRST, KERNELS, SECOND, THIRD, TO_REVIEW, UNFIXABLE, driver


@pytest.fixture
def port(machine, tmp_path, monkeypatch):
    monkeypatch.chdir(driver(tmp_path / "desk", EXACT))
    return machine.command("prequel", "port")


def builds(report):
    return {kernel["name"]: kernel["builds"] for kernel in report["kernels"]}


def test_it_finds_the_kernels_and_the_build_and_writes_nothing(port, tmp_path):
    run("git", "init", "--quiet")
    before = contents(tmp_path / "desk")
    done = run(*port)
    assert "make -C {headers}" in done.stderr and "keeps the old code" in done.stderr
    assert f"Chose --from {FIRST}" in done.stdout
    assert f"Chose --to {SECOND} --to {THIRD}" in done.stdout
    assert "1 fixed, 0 to review, 0 left." in done.stdout and "was not changed" in done.stdout
    assert contents(tmp_path / "desk") == before


def test_one_patch_builds_on_every_kernel(port, machine, tmp_path):
    driver(tmp_path / "desk", EXACT, TO_REVIEW)
    assert builds(run_json(*port, "--apply")) == {FIRST: True, SECOND: True, THIRD: True}
    for headers in machine.modules.glob("*/build"):
        run("make", "--always-make", "-C", headers, f"M={tmp_path / 'desk'}")
    assert "nothing to port" in run(*port).stdout


def test_the_old_kernel_is_the_newest_that_works(port, tmp_path):
    driver(tmp_path / "desk", TO_REVIEW)
    assert builds(run_json(*port)) == {SECOND: True, THIRD: True}


def test_a_series_stands_for_its_installed_kernel(port):
    report = run_json(*port, "--from", "v1.0", "--to", "1.2")
    assert list(builds(report)) == [FIRST, SECOND]
    assert "#if" not in report["patch"]["diff"]


def test_no_build_runs_nothing(port, tmp_path):
    fill(tmp_path / "desk", {"dkms.conf": f"touch {tmp_path}/ran"})
    report = run_json(*port, "--no-build", "--from", FIRST)
    assert [issue["symbol"] for issue in report["issues"]] == ["lamp_off"]
    assert report["patch"]["builds"] is None and not (tmp_path / "ran").exists()


def test_a_log_or_a_plain_command_names_the_target(port, machine):
    make = f"make -C /lib/modules/{SECOND}/build M=$PWD"
    assert builds(run_json(*port, "--build", make)) == {FIRST: None, SECOND: True}
    log = run(*port[:-2], "sh", "-c", f"{make} 2>&1", status=2).stdout
    assert builds(run_json(*port, "-", stdin=log)) == {FIRST: None, SECOND: None}
    elsewhere = run_json(*port, "-", "--from", "1.0", "--to", "1.2", stdin=log, cwd=machine.tree)
    assert [issue["symbol"] for issue in elsewhere["issues"]] == ["lamp_off"]


@pytest.mark.parametrize(
    ("part", "statuses"), [(EXACT, (0, 0)), (TO_REVIEW, (0, 1)), (UNFIXABLE, (1, 1))]
)
def test_fail_on_sets_the_exit_status(port, tmp_path, part, statuses):
    driver(tmp_path / "desk", part)
    for level, status in zip(("unfixed", "review"), statuses, strict=True):
        assert run(*port, "--fail-on", level, status=status).stdout


def test_the_report_starts_with_what_needs_a_person(port, tmp_path):
    driver(tmp_path / "desk", EXACT, UNFIXABLE, TO_REVIEW)
    text = run(*port).stdout
    screen = text[: text.index("\n1. ")]
    assert len(screen.splitlines()) <= 24
    assert "1 fixed, 1 to review, 1 left." in screen
    assert screen.index("1. lamp.set") < screen.index("2. lamp_flicker") < screen.index("lamp_off")
    assert f"{THIRD}  does not build" in screen and "Check: " in text
    assert f"| {THIRD} | does not build |" in run(*port, "--format", "markdown").stdout


def test_with_a_clone_history_explains_the_installed_kernels(port, history, tmp_path):
    converted = (
        "int hall_alarm(struct lamp *lamp)\n{\n\tint level;\n\n"
        "\tfor (level = 0; level < 9; level++)\n\t\tlamp_set_level(lamp, level % 2);\n"
        "\treturn level;\n}\n"
    )
    original = UNFIXABLE.replace("desk", "hall")
    for release, hall in ((FIRST, original), (SECOND, original), (THIRD, converted)):
        files = {
            "include/linux/lamp.h": KERNELS[release]["lamp.h"],
            "drivers/hall.c": f"#include <linux/lamp.h>\n\n{hall}",
        }
        history.commit(f"Make {release}", files, tag=f"v{release.removesuffix('.0-test')}")
    driver(tmp_path / "desk", UNFIXABLE)

    text = run(*port, "--repo", history.path)
    markdown = run(*port, "--repo", history.path, "--format", "markdown").stdout

    assert "keeps the old code" in text.stderr and f"use the installed {THIRD}" in text.stderr
    assert "Porting from v1.2 to v1.10" in text.stdout
    for report in (text.stdout, markdown):
        brief = report.partition("the most similar driver")[2]
        assert "drivers/hall.c" in brief and "level % 2" in brief


def test_a_build_that_fails_before_compiling_shows_its_own_error(port):
    build = "echo configure: no frobnicator found; exit 3"
    said = error_of(*port, "--to", THIRD, "--build", build)
    assert "status 3" in said and "no frobnicator found" in said


def test_bad_input_names_the_next_step(port, machine, tmp_path):
    (tmp_path / "empty" / "inner").mkdir(parents=True)
    assert "--source DIR" in error_of(*port, cwd=tmp_path / "empty")
    assert SECOND in error_of(*port, "--to", "9.9")
    assert "--to before each" in error_of(*port, "--to", SECOND, THIRD)
    assert "{kernel}" in error_of(*port, "--to", SECOND, "--to", THIRD, "--build", "make")

    shutil.rmtree(machine.modules / FIRST / "build/include/generated")
    assert f"apt install linux-headers-{FIRST}" in error_of(*port, "--from", FIRST)
    unprepared = ["--to", machine.modules / FIRST / "build", "--build", "make -C {headers}"]
    assert "modules_prepare" in error_of(*port, *unprepared)
    shutil.rmtree(machine.modules / SECOND)
    assert "compares two kernels" in error_of(*port)
    shutil.rmtree(machine.modules / THIRD)
    assert "no kernel headers are installed" in error_of(*port)


def test_a_learnt_file_brings_history_to_someone_without_a_clone(machine, tmp_path):
    demo = prepare(tmp_path / "demo")
    versions = ["--from", demo.from_revision, "--to", demo.to_revision]
    learnt = tmp_path / "learnt.toml"
    run("prequel", "learn", "--repo", demo.kernel, *versions, "--source", demo.driver, "-o", learnt)
    trees = []
    for option, tag in zip(versions[::2], versions[1::2], strict=True):
        run("git", "-C", demo.kernel, "archive", "-o", tmp_path / f"{tag}.tar", tag, "include")
        trees += [option, tmp_path / f"{tag}.tar"]
    port = ["prequel", "port", demo.log, "--source", demo.driver, *trees, "--learnt", learnt]

    report = run_json(*port, cwd=tmp_path)

    assert "strscpy(" in report["patch"]["diff"]
    learnt.write_text(learnt.read_text().replace("format = 2", "format = 99", 1))
    assert "99" in error_of(*port, cwd=tmp_path)


def test_learning_with_no_driver_leaves_out_what_breaks_nobody(machine, tmp_path):
    old = "int lamp_on(char *name);\nint lamp_dim(int level, int flags);\n"
    new = "int lamp_on(const char *name);\nint lamp_dim(int level);\n"
    for release, header in (("2.0.0-test", old), ("2.1.0-test", new)):
        machine.install_made_up_kernel(release, {"lamp.h": header})
    learnt = tmp_path / "learnt.toml"

    run(
        *machine.command(
            "prequel", "learn", "--from", "2.0.0-test", "--to", "2.1.0-test", "-o", learnt
        )
    )

    assert [it["api"] for it in tomllib.loads(learnt.read_text())["migration"]] == ["lamp_dim"]
