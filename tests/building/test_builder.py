"""Builds run in a copy, see the patch, and leave the user's folder alone."""

import os
import shlex
from itertools import pairwise
from pathlib import Path

import pytest

from prequel import PrequelError
from prequel._library import scratch_copy
from prequel._library.build import Builder
from prequel._library.build_methods import from_dkms_conf, from_template, kbuild
from prequel._library.installed import headers_for, release_order
from support.folders import contents, fill
from support.machine import make_headers

PLAIN_MAKEFILE = "all: a.o\na.o: a.c\n\tcc -c a.c\n"
MODULE = '#include <linux/module.h>\nMODULE_LICENSE("GPL");\nMODULE_DESCRIPTION("A test");\n'


@pytest.fixture
def source(tmp_path):
    return fill(tmp_path / "my driver", {"a.c": "int a;\n", "Makefile": PLAIN_MAKEFILE})


def output(source, command, files=None):
    with Builder(source, command) as builder:
        return builder.build("", files or {}).log.decode()


def test_a_plain_command_builds_only_its_target(source):
    with Builder(source, "make", "v2") as builder:
        assert builder.build("v1", {}) is None
        assert builder.build("v2", {}) is builder.build("", {})


def test_changes_come_and_go_and_other_files_keep_their_times(source):
    before = contents(source)
    with Builder(source, "cat *.c") as builder:
        built = builder.build("", {"a.c": b"A", "new.c": b"N"})
        assert built.log == b"AN"
        assert builder.build("", {}).log == b"int a;\n"
        assert (built.folder / "Makefile").stat().st_mtime == (source / "Makefile").stat().st_mtime
    assert not built.folder.exists()
    assert contents(source) == before


def test_stale_objects_go_and_blobs_stay(source):
    fill(source, {"a.o": "stale", "a.ko": "stale", "blob.o": "", "core.o_shipped": ""})
    assert output(source, "ls").split() == ["Makefile", "a.c", "blob.o", "core.o_shipped"]


def test_a_plain_makefile_compiles_again_when_a_header_changes(source):
    fill(source, {"a.c": '#include "a.h"\n', "a.h": ""})
    with Builder(source, "make") as builder:
        assert builder.build("", {}).status == 0
        assert b"#error seen" in builder.build("", {"a.h": b"#error seen\n"}).log


@pytest.mark.parametrize("spell", [shlex.quote, lambda path: path.replace(" ", r"\ ")])
def test_the_folder_s_own_path_leads_to_the_copy(source, spell):
    assert output(source, f"cd {spell(str(source))} && cat a.c", {"a.c": b"patched"}) == "patched"


def test_a_script_that_names_the_folder_gets_the_copy(source):
    fill(source, {"build.sh": f"cat '{source}/a.c'\n"})
    assert output(source, "sh build.sh", {"a.c": b"patched"}) == "patched"


def test_nothing_is_written_through_a_link(source, tmp_path):
    shared = fill(tmp_path / "shared", {"b.c": "b", "inner/c.c": "c"})
    (source / "b.c").symlink_to(shared / "b.c")
    (source / "inner").symlink_to(shared / "inner")
    (source / "alias.c").symlink_to(source / "a.c")
    before = contents(tmp_path)
    changes = {"b.c": b"B", "inner/c.c": b"C", "alias.c": b"A"}
    assert output(source, "touch inner/c.o; cat a.c b.c inner/c.c", changes) == "ABC"
    assert contents(tmp_path) == before


def test_a_large_file_is_copied_only_if_the_build_asks_for_it(source):
    for name in ("capture.pcap", "firmware.bin"):
        (source / name).touch()
        os.truncate(source / name, scratch_copy.LARGE_BYTES)
    listing = output(source, "head -c 0 firmware.bin && ls")
    assert listing.split() == ["Makefile", "a.c", "firmware.bin"]


def test_a_full_disk_is_named(source):
    with pytest.raises(PrequelError, match=r"is full.*TMPDIR"):
        output(source, "cp a.c /dev/full")


def test_releases_sort_by_number():
    ordered = ["6.1.0-9-amd64", "6.1.0-10-amd64", "6.9.0-rc2", "6.9.0", "6.12.3"]
    assert all(release_order(a) < release_order(b) for a, b in pairwise(ordered))


def test_a_placeholder_builds_for_any_installed_kernel(source):
    headers = headers_for("6.12")
    with Builder(source, from_template("echo {kernel} {headers} ${kernel}")) as builder:
        for version in ("v6.12", headers.release, str(headers.folder.resolve())):
            assert builder.build(version, {}).log.decode().split() == list(map(str, headers))
        assert builder.build("v6.1", {}).log.startswith(b"6.1.")
        assert builder.build("v1.0", {}) is None


def test_kbuild_compiles_only_what_changed(tmp_path):
    goals = "obj-$(CONFIG_MINE) += m.o\nm-y := a.o b.o\n"
    source = fill(tmp_path / "m", {"src/Kbuild": goals, "src/a.c": MODULE, "src/b.c": ""})
    with Builder(source, kbuild(source, Path("src"))) as builder:
        assert builder.build("6.1", {}).compiled == {"src/a.c", "src/b.c"}
        again = builder.build("6.1", {"src/b.c": b"int b;\n"})
        assert (again.folder / "src/m.ko").exists()
    assert (again.compiled, again.releases) == ({"src/b.c"}, {headers_for("6.1").release})


def test_dkms_conf_is_read_for_each_kernel(source):
    conf = r"""
        PACKAGE_NAME=mine PACKAGE_VERSION='#VERSION#' BUILT_MODULE_NAME[0]=mine
        MAKE[0]="touch $dkms_tree/$PACKAGE_NAME/$PACKAGE_VERSION/build/mine.ko; echo $kernelver"
        MAKE[1]=true MAKE_MATCH[1]='^6\.12\.'
    """
    fill(source, {"dkms.conf": conf})
    with Builder(source, from_dkms_conf()) as builder:
        old, new = builder.build("6.1", {}), builder.build("6.12", {})
    assert (old.status, old.log.decode().strip()) == (0, headers_for("6.1").release)
    assert (new.status, b"did not make mine.ko" in new.log) == (1, True)

    fill(source, {"dkms.conf": conf + "BUILD_EXCLUSIVE_KERNEL_MAX=6.12"})
    with Builder(source, from_dkms_conf()) as builder:
        assert builder.build("6.1", {}) and builder.build("6.12", {}) is None


def test_the_module_of_an_earlier_build_does_not_count(source):
    fill(source, {"dkms.conf": "PACKAGE_NAME=a MAKE='cc -c a.c -o a.ko; true'"})
    with Builder(source, from_dkms_conf()) as builder:
        assert builder.build("6.1", {}).status == 0
        assert builder.build("6.1", {"a.c": b"#error\n"}).status == 1


def test_a_build_s_own_copy_of_a_source_file_is_named_as_the_original(source):
    log = output(source, "cp a.c made.c; echo made.c:1: error")
    assert log == "a.c:1: error\n"


def test_headers_for_another_architecture_bring_their_toolchain(source, tmp_path):
    headers = make_headers(tmp_path / "pi", "6.6.0", {})
    fill(headers, {"arch/s390/include/generated/asm/unistd.h": ""})
    show = from_template('echo "$ARCH,$CROSS_COMPILE,$LLVM" # {kernel}')
    with Builder(source, show) as builder:
        assert builder.build(str(headers), {}).log == b"s390,s390x-linux-gnu-,\n"
    fill(headers, {".config": "CONFIG_CC_IS_CLANG=y\n"})
    with Builder(source, show) as builder:
        assert builder.build(str(headers), {}).log == b"s390,,1\n"
