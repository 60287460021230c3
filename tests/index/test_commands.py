import os
from pathlib import Path

import pytest

from support.commands import error_of, run, run_json
from support.history import History


def index(repo, *options):
    return run_json("prequel", "index", "--repo", repo, *options)


def test_only_what_is_missing_is_indexed(kernel):
    part = index(kernel.path, "--range", "v1.0..v2.0")
    assert (part["added"], part["ranges"], part["up_to_date"]) == (1, ["v1.0..v2.0"], False)
    whole = index(kernel.path, "--jobs", "1")
    assert (whole["added"], whole["commits"], whole["file_changes"]) == (2, 3, 3)
    assert (whole["ranges"], whole["up_to_date"]) == (["v3.0"], True)

    kernel.commit("pulled", {"c.c": "int c;\n"})
    assert not run_json("prequel", "status", "--repo", kernel.path)["up_to_date"]
    assert "Indexed 1 new commit." in run("prequel", "index", cwd=kernel.path / "lib").stdout
    assert "Nothing new" in run("prequel", "index", "--repo", kernel.path).stdout


def test_the_index_goes_to_the_cache_and_the_repository_is_not_written_to(kernel):
    def files():
        return {path: path.stat().st_mtime_ns for path in kernel.path.rglob("*")}

    before = files()
    place = Path(index(kernel.path)["index"])
    assert place.parent == Path(os.environ["XDG_CACHE_HOME"], "prequel")
    assert files() == before


def test_status_creates_nothing(kernel, tmp_path):
    shown = run("prequel", "status", "--repo", kernel.path, "--index", tmp_path / "new/i.db")
    assert "nothing yet; run `prequel index`" in shown.stdout
    assert not (tmp_path / "new").exists()


def test_an_index_path_may_have_any_name(kernel, tmp_path):
    run("prequel", "index", "--repo", kernel.path, "--index", "file:a b?x", cwd=tmp_path)
    shown = run("prequel", "status", "--repo", kernel.path, "--index", tmp_path / "file:a b?x")
    assert "3 commits" in shown.stdout and "passed" in shown.stdout


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--range", "v1.0..v9"], "unknown revision 'v9'"),
        (["--jobs", "0"], "from 1 to 256"),
        (["--index", "."], "give --index a file"),
        (["--index", "README/index.db"], "give --index a file"),
    ],
)
def test_a_bad_option_is_explained(kernel, options, message):
    assert message in error_of("prequel", "index", *options, cwd=kernel.path)


def test_a_folder_without_history_is_explained(tmp_path):
    assert "not a git repository" in error_of("prequel", "index", "--repo", tmp_path / "none")
    empty = History(tmp_path / "empty")
    assert "has no commits" in error_of("prequel", "index", "--repo", empty.path)
