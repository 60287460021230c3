"""`prequel search` in a terminal."""

import os

from support.commands import error_of, run, run_json


def search(kernel, *arguments):
    return run("prequel", "search", "--repo", kernel, *arguments).stdout


def test_json_lists_the_commits_best_first(kernel, ids):
    found = run_json("prequel", "search", "leak fix", "--repo", kernel)
    assert [commit["id"] for commit in found["commits"]] == [ids["net"], ids["sound"]]


def test_a_page_says_how_to_go_on_and_how_to_narrow(kernel, ids):
    shown = search(kernel, "leak", "removed:widget_get", "--limit", 1)
    assert shown.startswith(f"{ids['sound'][:12]} sound: stop leaking\n")
    for part in ("v1.2", "Zoë König", "sound/usb/gamma.c", "--offset 1", 'author:="Ada Byron" (1)'):
        assert part in shown


def test_text_may_start_with_a_negated_term(kernel):
    assert "1 commit." in search(kernel, "--", "-fix leak")


def test_a_message_cannot_steer_the_terminal(kernel):
    shown = search(kernel, "bold")
    assert "<b>Bold</b>" in shown and "\x1b" not in shown


def test_an_identifier_that_no_message_has_points_to_the_code_filters(kernel):
    assert "removed:odd_value or added:odd_value" in search(kernel, "odd_value")


def test_text_that_is_not_utf8_is_searched_by_what_can_be_read(kernel):
    assert "2 commits." in search(kernel, os.fsdecode(b"author:K\xf6nig"))


def test_bad_input_names_the_cause(kernel, tmp_path):
    assert "right after the colon" in error_of("prequel", "search", "path:", "--repo", kernel)
    assert "not a git repository" in error_of("prequel", "search", "leak", "--repo", tmp_path)
