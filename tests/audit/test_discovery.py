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
