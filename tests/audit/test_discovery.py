"""Every package is found, and every other file is named."""

import csv
import shutil
from pathlib import Path

import pytest

from prequel._library import audit
from support.audit import RESOLVER, write_package, write_tar
from support.commands import error_of, run


def found(*paths, **options):
    scan = audit.scan(paths, **options)
    packages = {package["name"]: package["files"] for package in scan["packages"]}
    return packages, sorted(Path(gap["path"]).name for gap in scan["not_analysed"])


def pack(folder, name):
    folder.mkdir(parents=True, exist_ok=True)
    return write_tar(folder / f"{name}.tar.gz", {f"{name}/net.c": RESOLVER}, "w:gz")


@pytest.mark.parametrize("collections", [False, True])
def test_archives_are_found_at_any_depth_and_other_files_are_named(tmp_path, collections):
    pack(tmp_path, "top")
    (tmp_path / "empty").mkdir()
    pack(tmp_path / "pool/main/d", "deep")
    write_package(tmp_path, {"notes.txt": "", "top.tar.gz.asc": "", "docs/read.me": ""})
    assert found(tmp_path, collections=collections) == (
        {"top": 1, "deep": 1},
        ["notes.txt", "read.me", "top.tar.gz.asc"],
    )


def test_a_source_tree_with_an_archive_in_it_is_still_one_package(tmp_path):
    tree = write_package(tmp_path / "tree", {"main.c": RESOLVER, "lib/more.c": RESOLVER})
    pack(tree / "contrib", "extra")
    pack(tree / "tests", "sample")
    assert found(tree) == ({"tree": 2}, ["extra.tar.gz"])


def test_only_a_collection_is_split_into_its_folders(tmp_path):
    folder = write_package(tmp_path / "both", {"a/net.c": RESOLVER, "b/net.c": RESOLVER})
    assert found(folder) == ({"both": 2}, [])
    assert found(folder, collections=True) == ({"a": 1, "b": 1}, [])
    write_package(folder, {"main.c": RESOLVER})
    assert found(folder, collections=True) == ({"both": 3}, [])


def test_beside_a_dsc_nothing_is_dropped_and_a_bad_one_fails_alone(pool, tmp_path):
    for file in (*pool.glob("alpha_*"), *pool.glob("broken_*")):
        shutil.copy(file, tmp_path)
    pack(tmp_path, "other")
    write_package(tmp_path, {"loose.c": RESOLVER})
    expected = (
        {"alpha": 1, "other": 1, "loose.c": 1},
        ["broken_1.0-1.debian.tar.xz", "broken_1.0-1.dsc"],
    )
    assert found(tmp_path) == found(tmp_path, collections=True) == expected
    assert found(*tmp_path.iterdir()) == expected


def test_debians_changes_alone_are_no_package(pool):
    assert "give its .dsc file" in error_of("sockscan", pool / "alpha_1.0-1.debian.tar.xz")


@pytest.mark.parametrize("format", ["text", "json", "csv", "sarif", "html"])
def test_a_package_with_no_c_never_looks_clean(tmp_path, format):
    folder = write_package(tmp_path / "tool", {"main.py": "import ssl\n"})
    report = run("sockscan", folder, "--format", format).stdout
    assert "no C or C++ was read; it has 1 Python file" in report
    assert "No findings" not in report
    if format == "csv":
        assert [row["rule"] for row in csv.DictReader(report.splitlines())] == ["not-analysed"]


@pytest.mark.parametrize("collections", [False, True])
def test_a_few_scripts_do_not_hide_the_tarballs_beside_them(tmp_path, collections):
    pack(tmp_path, "one")
    write_package(tmp_path, {"fetch.sh": "", "sort.py": "", "list.pl": ""})
    assert found(tmp_path, collections=collections)[0] == {"one": 1}


@pytest.mark.parametrize(
    ("files", "packages"),
    [
        (["wget-1.2/a.c", "axel-2.0/a.c", "notes.txt"], ["axel-2.0", "wget-1.2"]),
        (["wget/src/a.c", "wget/configure", "axel/a.c", "axel/Makefile"], ["axel", "wget"]),
        (["lib/a.c", "lib/Makefile", "src/a.c", "src/Makefile", "Makefile"], ["all"]),
    ],
)
def test_unpacked_packages_in_one_folder_stay_apart(tmp_path, files, packages):
    folder = write_package(tmp_path / "all", dict.fromkeys(files, RESOLVER))
    assert list(found(folder)[0]) == packages


def test_unreadable_archives_and_missing_submodules_are_gaps(tmp_path):
    modules = '[submodule "a"]\n\tpath = lib/net\r\n[submodule "b"]\n\tpath = lib/here\n'
    files = ["main.c", "lib/here/a.c", "old.7z", "net.src.rpm", "third_party/tls.zip", "t/x.7z"]
    tree = write_package(tmp_path / "tree", {**dict.fromkeys(files, ""), ".gitmodules": modules})
    assert found(tree) == ({"tree": 2}, ["net", "net.src.rpm", "old.7z", "tls.zip"])


def test_a_package_that_was_not_read_is_in_no_share(tmp_path):
    folders = write_package(tmp_path, {"net/a.c": RESOLVER, "tool/a.py": ""}).iterdir()
    summary = audit.scan(list(folders))["summary"]
    assert (summary["study"][2]["ratio"], summary["indicators"][0]["ratio"]) == (1, 1)
