"""Faults that must never lead to a wrong answer. The crate's own tests kill the indexer."""

import fcntl
import json
import random
import resource
import signal
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest

from prequel import PrequelError
from prequel._library.index import index, status
from prequel._library.repository import Repository
from support.commands import error_of, run, run_json
from support.history import History
from support.postings import postings

PAGE = 4096


@pytest.fixture(scope="module")
def clean(long_history):
    return postings(long_history.path)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "index.db"


def hear_ctrl_c():
    """Tests that run as a background job would pass on that job's deafness to it."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def start_indexing(history, file):
    command = ["prequel", "index", "--repo", history.path, "--index", file, "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, **pipes, text=True, preexec_fn=hear_ctrl_c)


def test_a_full_disk_is_reported_and_the_work_resumes(long_history, clean, file):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000))

    command = ["prequel", "index", "--repo", long_history.path, "--index", file]
    assert "the disk is full" in error_of(*command, preexec_fn=limit_file_size)
    assert 0 < run_json(*command)["added"] < 1500
    assert postings(long_history.path, file) == clean


def test_two_indexers_at_once_do_the_work_once(long_history, clean, file):
    both = [start_indexing(long_history, file) for _ in range(2)]
    assert sorted(json.loads(indexer.communicate()[0])["added"] for indexer in both) == [0, 1500]
    assert postings(long_history.path, file) == clean


def test_ctrl_c_stops_an_indexer_that_waits_for_another(kernel, file):
    with Path(f"{file}-lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        indexer = start_indexing(kernel, file)
        assert "Waiting for another indexer" in indexer.stderr.readline()
        indexer.send_signal(signal.SIGINT)
        assert "Traceback" not in indexer.communicate()[1]
    assert indexer.returncode == 130


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_command_resumes(long_history, clean, file, stop):
    indexer = start_indexing(long_history, file)
    while not file.exists() and indexer.poll() is None:
        time.sleep(0.001)
    indexer.send_signal(stop)
    assert "Traceback" not in indexer.communicate()[1]
    status(Repository(long_history.path, file), check=True)
    assert postings(long_history.path, file) == clean


def test_rewritten_history_is_not_answered_from(kernel, file, tmp_path):
    index(Repository(kernel.path, file))
    kernel.git("reset", "--quiet", "--hard", "v1.0")
    kernel.git("tag", "--delete", "v2.0", "v3.0")
    kernel.commit("convert otherwise", {"a.c": "void a(void)\n{\n\tother_call();\n}\n"}, tag="v2.0")
    kernel.git("reflog", "expire", "--expire=now", "--all")
    kernel.git("gc", "--quiet", "--prune=now")
    after = postings(kernel.path, file)
    assert after == postings(kernel.path, tmp_path / "fresh.db")
    assert "other_call" in after["added"] and "new_call" not in after["added"]


def test_the_index_of_another_repository_is_refused_until_rebuilt(kernel, file, tmp_path):
    other = History(tmp_path / "other")
    other.commit("unrelated", {"z.c": "int z;\n"})
    index(Repository(other.path, file))
    options = ["--repo", kernel.path, "--index", file]
    for command in (["index"], ["status"], ["idutils", "--export", tmp_path / "out"]):
        assert "belongs to another repository" in error_of("prequel", *command, *options)
    assert run_json("prequel", "index", "--rebuild", *options)["commits"] == 3


def test_a_new_repository_in_an_old_folder_gets_a_new_index(kernel, tmp_path):
    index(Repository(kernel.path))
    kernel.path.rename(tmp_path / "moved")
    History(kernel.path).commit("unrelated", {"z.c": "int z;\n"})
    assert index(Repository(kernel.path))["commits"] == 1


def test_an_index_from_a_newer_release_is_refused_and_left_alone(kernel, file):
    index(Repository(kernel.path, file))
    with closing(sqlite3.connect(file)) as database:
        database.execute("PRAGMA user_version = 2")
    before = file.read_bytes()
    message = error_of("prequel", "index", "--repo", kernel.path, "--index", file)
    assert "format version 2, from a newer release" in message
    assert file.read_bytes() == before


@pytest.mark.parametrize("kind", ["text", "database"])
def test_a_file_that_is_no_index_is_never_overwritten(kernel, file, kind):
    if kind == "text":
        file.write_text("my notes\n" * 100)
    else:
        with closing(sqlite3.connect(file)) as database:
            database.execute("CREATE TABLE notes (text)")
    before = file.read_bytes()
    message = error_of("prequel", "index", "--rebuild", "--repo", kernel.path, "--index", file)
    assert "is not a Prequel index" in message
    assert file.read_bytes() == before


@pytest.mark.parametrize("damage", ["truncated", "header", "subject"])
def test_a_corrupt_index_is_reported_and_can_be_rebuilt(kernel, damage):
    expected = postings(kernel.path)
    file = Path(status(Repository(kernel.path))["index"])
    sound = file.read_bytes()
    file.write_bytes(
        {
            "truncated": sound[: len(sound) // 2],
            "header": b"\xff" * 100 + sound[100:],
            "subject": sound.replace(b"convertExample", b"pervertExample"),
        }[damage]
    )
    message = error_of("prequel", "status", "--repo", kernel.path)
    assert "is corrupt" in message and "prequel index --rebuild" in message
    run("prequel", "index", "--rebuild", "--repo", kernel.path)
    assert postings(kernel.path) == expected


def test_damage_to_any_page_gives_the_right_answer_or_an_error(kernel, file, tmp_path):
    expected = postings(kernel.path, file)
    sound, rng, refused = file.read_bytes(), random.Random(1), 0
    for start in range(PAGE, len(sound), PAGE):
        for length in (PAGE, 1):
            # Rows are stored from the end of a page.
            at = start + PAGE - (length if length == PAGE else rng.randrange(1, 60))
            damaged = tmp_path / f"{start}-{length}.db"
            damaged.write_bytes(sound[:at] + rng.randbytes(length) + sound[at + length :])
            try:
                assert postings(kernel.path, damaged) == expected, (start, length)
            except PrequelError as error:
                assert "--rebuild" in str(error)
                refused += 1
    assert refused > 5
