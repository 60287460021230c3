import subprocess
import sys

import demo
from support.commands import error_of, run


def test_the_driver_builds_against_the_release_that_it_was_written_for(tmp_path):
    example = demo.prepare(tmp_path)
    assert "error" in example.log.read_text()
    run("git", "-C", example.kernel, "checkout", "--quiet", example.from_revision)
    subprocess.run(example.build_command, shell=True, cwd=example.driver, check=True)


def test_the_demo_shows_the_commit_for_each_change_and_the_patch():
    output = run(sys.executable, demo.__file__).stdout
    for subject in ("drop the owner argument", "return void", "strscpy", "slab.h", "to config"):
        assert subject in output
    assert "+#include <linux/slab.h>" in output


def test_a_folder_in_use_is_left_alone(tmp_path):
    (tmp_path / "notes").write_text("mine")
    assert "in use" in error_of(sys.executable, demo.__file__, tmp_path)
