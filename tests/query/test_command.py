"""`prequel query`, run as a user runs it."""

import pytest

from support.commands import error_of, run, run_json
from support.history import History

RENAME = "@@\nexpression e;\n@@\n- old_free(e)\n+ new_free(e)\n"


def driver(*lines):
    body = "".join(f"\t{line}\n" for line in lines)
    return f"static void stop(struct device *dev)\n{{\n{body}}}\n"


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    """Three commits make the change: a tree-wide one, one among other edits, and a late one."""
    history = History(tmp_path_factory.mktemp("query") / "a kernel")
    old, new = driver("old_free(dev);"), driver("new_free(dev);")
    noise = [f"step{number}();" for number in range(20)]
    wide = [f"usb/u{number}.c" for number in range(5)]
    files = dict.fromkeys([*wide, "net/mixed.c", "net/late.c"], old)
    history.commit("Start", files, tag="v1.0")
    wide_files = dict.fromkeys(wide, new) | {"usb/big.c": driver(*noise * 5)}
    history.commit("Tree-wide", wide_files, author="Ada Wide")
    history.commit("Mixed", {"net/mixed.c": driver(*noise, "new_free(dev);")}, tag="v1.1")
    history.commit("Late", {"net/late.c": driver("new_free(dev);", "done();")}, tag="v1.2")
    return history


def query(kernel, *options, text=RENAME):
    return run_json("prequel", "query", "-", "--repo", kernel.path, *options, stdin=text)


def subjects(kernel, *options, text=RENAME):
    """The commits found, which must not depend on the index."""
    results = [query(kernel, *options, *mode, text=text) for mode in ([], ["--no-index"])]
    found = [[(c["subject"], c["score"], c["files"]) for c in r["commits"]] for r in results]
    assert found[0] == found[1]
    return [subject for subject, _, _ in found[0]]


def test_a_commit_is_judged_by_its_best_example(kernel):
    assert subjects(kernel) == ["Tree-wide", "Late", "Mixed"]


def test_the_published_rankings_count_shares(kernel):
    def scores(rank):
        return {c["subject"]: c["score"] for c in query(kernel, "--rank", rank)["commits"]}

    shares = {"Late": 2 / 3, "Mixed": 2 / 22, "Tree-wide": 10 / 113}
    assert scores("lines") == pytest.approx(shares, abs=1e-6)
    assert scores("hunks") == pytest.approx({"Late": 1, "Mixed": 1, "Tree-wide": 5 / 6}, abs=1e-6)
    assert subjects(kernel, "--rank", "lines", "--exclude", "usb/big.c")[0] == "Tree-wide"


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--limit", "1"], ["Tree-wide"]),
        (["--range", "v1.1..v1.2"], ["Late"]),
        (["--release", "v1.1"], ["Tree-wide", "Mixed"]),
        (["--path", "net", "--exclude", "*/late.c"], ["Mixed"]),
        (["--author", "ada"], ["Tree-wide"]),
        (["--since", "2020-09-14"], ["Late"]),
        (["--until", "2020-09-13"], ["Tree-wide", "Mixed"]),
    ],
)
def test_filters_narrow_the_results(kernel, options, expected):
    assert subjects(kernel, *options) == expected


@pytest.mark.parametrize("mode", [[], ["--no-index"]])
def test_a_pathspec_that_matches_no_file_is_warned_of(kernel, mode):
    paths = ["--path", "net", "--path", "nett", "--exclude", "usb/big.c", "--exclude", ":!fs"]
    warnings = query(kernel, *paths, *mode)["warnings"]
    assert [warning.split()[0] for warning in warnings] == ["`nett`", "`:!fs`"]


@pytest.mark.parametrize("mode", [[], ["--no-index"]])
def test_a_renamed_file_s_old_name_excludes_it_without_a_warning(history, mode):
    history.commit("Start", {"usb/big.c": driver("old_free(dev);")})
    history.git("mv", "usb/big.c", "usb/large.c")
    history.commit("Rename", {})
    for option, count in (("--exclude", 0), ("--path", 1)):
        results = query(history, "--range", "HEAD~..", option, "usb/big.c", *mode)
        assert len(results["warnings"]) == count


def test_json_gives_lines_bindings_and_hunks(kernel):
    results = query(kernel, "--range", "v1.1..")
    assert (results["more"], results["why_empty"]) == (False, None)
    (commit,) = results["commits"]
    assert (commit["id"], commit["release"]) == (kernel.git("rev-parse", "v1.2"), "v1.2")
    (site,) = commit["matches"][0]["sites"]
    assert site["bindings"] == {"e": "dev"}
    assert site["before"]["marks"] == [{"line": 3, "column": 2, "text": "old_free(dev)"}]
    assert {"kind": "added", "text": "\tnew_free(dev);"} in commit["matches"][0]["hunks"][0][
        "lines"
    ]


def test_a_terminal_gets_the_best_example_of_each_commit(kernel):
    shown = run("prequel", "query", "-", "--repo", kernel.path, "--limit", "1", stdin=RENAME).stdout
    assert "Tree-wide" in shown and "usb/u0.c:3  e = dev" in shown
    assert "-        old_free(dev);\n    +        new_free(dev);" in shown
    assert "also in usb/u1.c, usb/u2.c, usb/u3.c and 1 more" in shown
    assert "--limit" in shown and "\x1b" not in shown


def test_explain_shows_the_reading_the_plan_and_the_stages(kernel):
    shown = run("prequel", "query", "-", "--repo", kernel.path, "--explain", stdin=RENAME).stdout
    assert "before: [-old_free ( $e )-]" in shown
    assert "7  `old_free` on a removed line" in shown
    stages = query(kernel, "--explain")["explanation"]["stages"]
    assert [stage["left"] for stage in stages] == [15, 7, 7, 7]


@pytest.mark.parametrize(
    ("text", "options", "stage"),
    [
        (RENAME, ["--range", "HEAD..HEAD"], "check --range"),
        (RENAME.replace("old_free", "odl_free"), [], "`odl_free` on a removed line"),
        (RENAME, ["--path", "sound"], "--path and --exclude ruled out the 7"),
        (RENAME, ["--author", "nobody"], "--author"),
        ("@@ expression a, b; @@ - old_free(a, b)", [], "the pattern in none of the 7"),
        ("@a@ @@ new_free(...)\n@depends on !a@ @@ - old_free(...)", [], "`depends on` ruled out"),
    ],
)
def test_an_empty_result_names_the_stage_that_emptied_it(kernel, text, options, stage):
    assert stage in query(kernel, *options, text=text)["why_empty"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_a_query_file_may_be_saved_in_any_usual_way(kernel, tmp_path, encoding):
    file = tmp_path / "my query.pql"
    file.write_text("// café\n" + RENAME, encoding=encoding, newline="\r\n")
    assert len(run_json("prequel", "query", file, "--repo", kernel.path)["commits"]) == 3


def test_a_malformed_query_is_placed(kernel, tmp_path):
    file = tmp_path / "bad.pql"
    file.write_text("@@\n@@\n- old_free(dev\n")
    message = error_of("prequel", "query", file, "--repo", kernel.path)
    assert "bad.pql, line 3, column 11: this `(` is never closed" in message


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--range", "v9..v10"], "unknown revision"),
        (["--release", "v9"], "not a release"),
        (["--since", "last week"], "write it as 2024-12-31"),
        (["--no-index", "--index", "x"], "give only one"),
        (["--repo", "/"], "not a git repository"),
    ],
)
def test_a_bad_option_names_its_cause(kernel, options, cause):
    assert cause in error_of("prequel", "query", "-", "--repo", kernel.path, *options, stdin=RENAME)


def test_code_cannot_steer_the_terminal(history):
    history.commit("Start", {"a.c": driver('old_free("\x1b[2J");')})
    history.commit("\x1b[2J[bold]", {"a.c": driver('new_free("\x1b[2J");')})
    shown = run("prequel", "query", "-", "--repo", history.path, stdin=RENAME).stdout
    assert "[bold]" in shown and "\x1b" not in shown
