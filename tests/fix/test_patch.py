"""`prequel port --patch` on the demo's driver, checked with git, the compiler and spatch."""

import shutil
from base64 import b64decode

import pytest

from demo import prepare
from support.commands import error_of, run, run_json

# As much of the kernel's build system as compile tests rely on.
KBUILD = """\
KERNELRELEASE = example
src = .
NOSTDINC_FLAGS = -nostdinc
LINUXINCLUDE = -I$(KDIR)/include
include Kbuild
lamp.o: lamp.c
\t$(CC) $(NOSTDINC_FLAGS) $(LINUXINCLUDE) $(ccflags-y) -ffreestanding -Wall -Werror -c $<
"""


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return prepare(tmp_path_factory.mktemp("demo"))


@pytest.fixture
def driver(demo, tmp_path):
    return shutil.copytree(demo.driver, tmp_path / "my driver")


@pytest.fixture
def port(demo, driver):
    versions = ["--from", demo.from_revision, "--to", demo.to_revision]
    return ["prequel", "port", "--source", driver, "--repo", demo.kernel, *versions]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def fixes(report):
    return {issue["symbol"]: issue["fix"] for issue in report["issues"]}


def build(driver, kernel, status=0):
    run("make", "--always-make", f"KDIR={kernel}", cwd=driver, status=status)


def test_the_patch_applies_with_git_and_builds(demo, driver, port, tmp_path):
    before = contents(driver)
    report = run_json(*port, demo.log, "--patch", tmp_path / "fix.diff")
    assert contents(driver) == before
    assert {fix["status"] for fix in fixes(report).values()} == {"unchecked"}
    assert report["patch"]["diff"] == (tmp_path / "fix.diff").read_text()
    assert (report["patch"]["files"], report["patch"]["builds"]) == (["lamp.c"], None)
    strlcpy = fixes(report)["strlcpy"]
    assert "+ strscpy(" in strlcpy["rule"]
    assert strlcpy["support"]["agreeing"] == strlcpy["support"]["sites"] > 0

    build(driver, demo.kernel, status=2)
    # From a subfolder of a repository, git skips the files of some kinds of diff without a word.
    run("git", "init", "--quiet", tmp_path)
    run("git", "apply", tmp_path / "fix.diff", cwd=driver)
    build(driver, demo.kernel)


def test_the_saved_rules_make_the_same_fixes_in_coccinelle(demo, driver, port, tmp_path):
    report = run_json(*port, demo.log, "--rules", tmp_path / "fix.cocci")
    assert all(fix["coccinelle"] for fix in fixes(report).values())
    run("spatch", "--sp-file", tmp_path / "fix.cocci", "--in-place", "lamp.c", cwd=driver)
    build(driver, demo.kernel)


def test_a_file_keeps_its_encoding_line_endings_and_mode(demo, driver, port):
    file = driver / "lamp.c"
    saved = file.read_bytes().replace(b"\n", b"\r\n") + b"/* caf\xe9 */"
    file.write_bytes(saved)
    file.chmod(0o640)
    run(*port, demo.log, "--apply", "--patch", driver / "fix.diff")
    patched = file.read_bytes()
    assert b"strscpy" in patched and patched.endswith(b"\r\n/* caf\xe9 */")
    assert patched.count(b"\n") == patched.count(b"\r\n")
    assert file.stat().st_mode & 0o777 == 0o640
    run("git", "apply", "--reverse", "fix.diff", cwd=driver)
    assert file.read_bytes() == saved


def test_json_holds_the_exact_diff_of_a_file_that_is_not_utf_8(demo, driver, port, tmp_path):
    file = driver / "lamp.c"
    file.write_bytes(file.read_bytes().replace(b"strlcpy(", b"/* caf\xe9 */ strlcpy("))
    report = run_json(*port, demo.log, "--patch", tmp_path / "fix.diff")
    assert b64decode(report["patch"]["diff_base64"]) == (tmp_path / "fix.diff").read_bytes()


def test_a_rebuild_finds_what_a_truncated_log_left_out(demo, driver, port):
    first = next(line for line in demo.log.read_text().splitlines() if "strlcpy" in line)
    before = contents(driver)
    report = run_json(*port, "-", "--build", demo.build_command, stdin=first)
    assert {"strlcpy", "class_create", "remove"} <= fixes(report).keys()
    assert {fix["status"] for fix in fixes(report).values()} == {"compiled"}
    assert report["patch"]["builds"] is True
    assert contents(driver) == before


def test_an_edit_that_breaks_its_line_is_withdrawn(demo, driver, port):
    # A vendor's kernel, in which the function that history points to takes other arguments.
    vendor = shutil.copytree(demo.kernel, driver.parent / "vendor")
    header = vendor / "include/linux/string.h"
    header.write_text(header.read_text().replace("strscpy(", "strscpy(int vendor, "))
    report = run_json(*port, demo.log, "--build", f"make KDIR={vendor}")
    assert "led to another issue" in fixes(report)["strlcpy"]["reason"]
    assert fixes(report)["strlcpy"]["status"] == "refused"
    assert "strscpy" not in report["patch"]["diff"]
    assert report["patch"]["builds"] is False


def test_compat_builds_on_both_kernels(demo, driver, port, tmp_path):
    run(*port, demo.log, "--compat", "--apply")
    text = (driver / "lamp.c").read_text()
    assert "#if LINUX_VERSION_CODE >= KERNEL_VERSION(1, " in text
    assert "/* commit " in text
    run("git", "clone", "--quiet", "--branch", demo.from_revision, demo.kernel, tmp_path / "old")
    build(driver, tmp_path / "old")
    build(driver, demo.kernel)


def test_compile_tests_build_on_both_kernels(demo, driver, port, tmp_path):
    assert "sets obj-m" in error_of(*port, demo.log, "--compat-test")
    (driver / "Kbuild").write_text("obj-m := lamp.o\n")
    (driver / "Makefile").write_text(KBUILD)
    run(*port, demo.log, "--compat-test", "--apply")
    assert "LINUX_VERSION_CODE" not in (driver / "lamp.c").read_text()
    run("git", "clone", "--quiet", "--branch", demo.from_revision, demo.kernel, tmp_path / "old")
    build(driver, tmp_path / "old")
    build(driver, demo.kernel)


def test_reports_show_the_rule_its_support_and_the_diff(demo, port):
    for form in ("text", "markdown"):
        shown = run(*port, demo.log, "--compat", "--format", form).stdout
        assert "Fix, unchecked." in shown and "Agrees with" in shown
        assert "+#if LINUX_VERSION_CODE" in shown and "+++ b/lamp.c" in shown
        assert "The patch fixes 5 of 5 issues, in 1 file." in shown


def test_a_dash_prints_only_the_diff(demo, port):
    assert run(*port, demo.log, "--patch", "-").stdout.startswith("--- a/lamp.c\n+++ b/lamp.c\n")


def test_a_driver_that_builds_needs_no_port(demo, port):
    run(*port, "--build", demo.build_command, "--apply")
    assert "nothing to port" in run(*port, "--build", demo.build_command).stdout


def test_options_that_cannot_work_are_refused(demo, driver, port, tmp_path):
    (tmp_path / "empty").mkdir()
    assert "give --source" in error_of(
        "prequel", "port", demo.log, "--apply", cwd=tmp_path / "empty"
    )
    assert "would overwrite" in error_of(*port, demo.log, "--patch", driver / "lamp.c")
    assert "would overwrite" in error_of(*port, demo.log, "--rules", demo.log)
    assert "is a folder" in error_of(*port, demo.log, "--patch", driver)
    assert "no folder" in error_of(*port, demo.log, "--patch", driver / "none" / "fix.diff")
    assert "exclude each other" in error_of(*port, demo.log, "--compat", "--compat-test")
