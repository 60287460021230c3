"""Each form of a kernel gives the same answers, and a bad one is explained."""

import os
import shutil
import tarfile
import time

import pytest

import prequel
from support.folders import fill


def outlook(driver, old, new, repository=None):
    report = prequel.check(
        repository, source=driver, from_revision=str(old), to_revisions=[str(new)]
    )
    return report["kernels"][0]


def summary(found):
    return found["name"], found["evidence"], [issue["symbol"] for issue in found["issues"]]


def archive_of(tree, ending):
    path = tree.with_name(f"{tree.name}.tar{ending}")
    with tarfile.open(path, f"w:{ending.lstrip('.')}") as archive:
        archive.add(tree, tree.name)
    return path


def debian_headers(tree):
    common = tree.with_name("linux-headers-6.2.0-1-common")
    shutil.copytree(tree, common, ignore=shutil.ignore_patterns("lib"))
    (common / "scripts").mkdir()
    own = {
        "Makefile": f"include /usr/src/{common.name}/Makefile\n",
        "include/generated/autoconf.h": "#define CONFIG_64BIT 1\n",
        "include/generated/utsrelease.h": '#define UTS_RELEASE "6.2.0-1-amd64"\n',
    }
    return fill(tree.with_name("linux-headers-6.2.0-1-amd64"), own), common


@pytest.mark.parametrize("ending", ["", ".xz", ".gz", ".bz2"])
def test_an_archive_is_read_like_its_tree(driver, trees, ending):
    old, new = trees
    assert summary(outlook(driver, old, archive_of(new, ending))) == ("6.2", "sources", ["get"])


def test_split_headers_are_joined_and_neither_half_will_do_alone(driver, trees):
    own, common = debian_headers(trees[1])
    assert summary(outlook(driver, trees[0], own)) == ("6.2.0-1-amd64", "headers", ["get"])
    with pytest.raises(prequel.PrequelError, match=r"not prepared.*modules_prepare"):
        outlook(driver, trees[0], common)
    shutil.rmtree(common)
    with pytest.raises(prequel.PrequelError, match=r"-common, which is missing"):
        outlook(driver, trees[0], own)


def test_a_changed_tree_is_read_again_into_the_same_cache_file(driver, trees, cache):
    assert outlook(driver, *trees)["builds"] is False
    fill(trees[1], {"include/linux/api.h": "int get(void);\nint put(void);\n"})
    assert outlook(driver, *trees)["builds"] is True
    assert len(list(cache.glob("*.pack"))) == 2


def test_a_kernel_that_went_unused_for_months_leaves_the_cache(driver, trees, cache):
    outlook(driver, *trees)
    long_ago = time.time() - 100 * 24 * 60 * 60
    for pack in cache.glob("*.pack"):
        os.utime(pack, (long_ago, long_ago))
    [used], [unused] = cache.glob("linux-6.1*.pack"), cache.glob("linux-6.2*.pack")
    # Making a pack clears the cache, and a run opens its kernels in no fixed order. So the use
    # has a run of its own.
    outlook(driver, trees[0], trees[0])
    outlook(driver, trees[0], archive_of(trees[1], ""))
    assert used.exists() and not unused.exists()


@pytest.mark.parametrize("ending", ["", ".xz"])
def test_a_cut_archive_is_refused_and_not_cached(driver, trees, cache, ending):
    archive = archive_of(trees[1], ending)
    whole = archive.read_bytes()
    archive.write_bytes(whole[: len(whole.rstrip(b"\0")) - 20])
    with pytest.raises(prequel.PrequelError, match=r"cut short or damaged.*again"):
        outlook(driver, trees[0], archive)
    assert [file.suffix for file in cache.glob("linux-6.2*")] == [".lock"]


def test_a_damaged_cache_never_gives_a_wrong_answer(driver, trees, cache):
    expected = outlook(driver, *trees)
    [pack] = cache.glob("linux-6.2*.pack")
    pack.write_bytes(b"not a database")
    assert outlook(driver, *trees) == expected
    pack.write_bytes(pack.read_bytes().replace(b"int take", b"int fake"))
    with pytest.raises(prequel.PrequelError, match=r"was damaged.*run the command again"):
        outlook(driver, *trees)
    assert outlook(driver, *trees) == expected


def test_what_is_no_kernel_is_explained(driver, trees):
    with pytest.raises(prequel.PrequelError, match="holds no kernel headers"):
        outlook(driver, trees[0], driver)
    with pytest.raises(prequel.PrequelError, match="a tag or commit needs --repo"):
        outlook(driver, trees[0], "next")


def test_a_commit_has_the_version_of_its_makefile(driver, history):
    for minor, header in ((1, "int get(void); int put(void);"), (2, "int put(void);")):
        makefile = f"VERSION = 6\nPATCHLEVEL = {minor}\n"
        history.commit("Release", {"Makefile": makefile, "include/linux/api.h": header})
    found = outlook(driver, "HEAD~1", "HEAD", prequel.Repository(history.path))
    assert (found["version"], *summary(found)) == ("6.2", "HEAD", "history", ["get"])
