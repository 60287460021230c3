"""The kinds of clone that people have."""

import shutil

import pytest

from prequel._library.index import index, status
from prequel._library.repository import Repository
from support.commands import run
from support.postings import postings


def clone(kernel, folder, *options):
    kernel.git("config", "uploadpack.allowFilter", "true")
    kernel.git("clone", "--quiet", *options, kernel.path.as_uri(), folder)
    return folder


@pytest.mark.parametrize("option", ["--bare", "--mirror", "--no-checkout"])
def test_every_kind_of_full_clone_gives_the_same_answers(kernel, tmp_path, option):
    assert postings(clone(kernel, tmp_path / "a clone", option)) == postings(kernel.path)


def test_objects_are_found_through_alternates(kernel, tmp_path):
    kernel.git("clone", "--quiet", "--shared", kernel.path, tmp_path / "borrower")
    assert postings(tmp_path / "borrower") == postings(kernel.path)


def test_a_linked_worktree_shares_the_index_and_has_its_own_head(kernel, tmp_path):
    kernel.git("worktree", "add", "--quiet", tmp_path / "old", "v2.0")
    assert index(Repository(tmp_path / "old"))["added"] == 2
    assert index(Repository(kernel.path))["added"] == 1


def test_a_shallow_clone_says_what_is_missing_until_it_is_deepened(kernel, tmp_path):
    shallow = clone(kernel, tmp_path / "shallow", "--depth=2")
    assert "git fetch --unshallow" in run("prequel", "index", "--repo", shallow).stderr
    assert postings(shallow) == postings(kernel.path, range="v2.0..")

    kernel.git("-C", shallow, "fetch", "--quiet", "--unshallow")
    assert postings(shallow) == postings(kernel.path)
    assert status(Repository(shallow))["warnings"] == []


@pytest.mark.parametrize("filter", ["blob:none", "tree:0"])
def test_a_partial_clone_says_what_is_missing_until_it_is_fetched(kernel, tmp_path, filter):
    partial = clone(kernel, tmp_path / "partial", f"--filter={filter}")
    warning = run("prequel", "index", "--repo", partial).stderr
    assert "this clone is partial" in warning and "git fetch --refetch --no-filter" in warning

    kernel.git("-C", partial, "fetch", "--quiet", "--refetch", "--no-filter")
    assert postings(partial) == postings(kernel.path)
    after = status(Repository(partial), check=True)
    assert (after["warnings"], after["file_changes"]) == ([], 3)


def test_an_index_can_be_copied_to_another_clone(kernel, tmp_path):
    built = index(Repository(kernel.path))["index"]
    kernel.commit("newer", {"c.c": "int c;\n"})
    other, copy = clone(kernel, tmp_path / "other"), shutil.copy(built, tmp_path / "copy.db")
    assert index(Repository(other, copy))["added"] == 1
    assert postings(other, copy) == postings(kernel.path)
