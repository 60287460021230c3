import random

import pytest

from prequel import PrequelError
from prequel._library.idutils import uses
from support.commands import error_of, run, run_json


def make_tree(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    run("mkid", cwd=folder)
    return folder / "ID"


def test_lid_finds_the_changes_that_remove_add_and_come_near_a_token(kernel, tmp_path):
    out = tmp_path / "id files"
    run("prequel", "idutils", "--export", out, "--repo", kernel.path, "--range", "v1.0..v3.0")
    convert, add_b = (kernel.git("rev-parse", tag)[:12] for tag in ("v2.0", "v3.0"))

    def lid(kind, token):
        options = ["--key=none", "--separator=newline", "--file", f"{kind}.id"]
        return run("lid", *options, token, cwd=out).stdout.splitlines()

    assert lid("removed", "old_call") == lid("added", "new_call") == [f"{convert}:a.c"]
    assert lid("nearby", "a") == [f"{convert}:a.c"]
    assert lid("added", "LIMIT") == [f"{add_b}:lib/b b.c"]
    assert "new_call" in kernel.git("show", *lid("added", "new_call"))


def test_lid_reads_an_export_of_many_changes(long_history, tmp_path):
    done = run_json("prequel", "idutils", "--export", tmp_path, "--repo", long_history.path)
    assert [database["file_changes"] for database in done["databases"]] == [1500] * 3
    assert len(run("lid", "-f", "added.id", "void", cwd=tmp_path).stdout.split()) == 1 + 1500
    last = long_history.git("rev-parse", "HEAD")[:12]
    found = run("lid", "-f", "added.id", "f1499", cwd=tmp_path).stdout
    assert found.split() == ["f1499", f"{last}:f49.c"]


def test_an_export_overwrites_only_id_databases(kernel, tmp_path):
    command = ["prequel", "idutils", "--export", tmp_path, "--repo", kernel.path]
    run(*command)
    run(*command)
    (tmp_path / "added.id").write_text("mine")
    assert "is not an ID database" in error_of(*command)
    assert (tmp_path / "added.id").read_text() == "mine"


def test_uses_are_lines_of_code_however_the_file_was_saved(tmp_path):
    files = {
        "a.c": b"/* probe */\nint probe(void);\n",
        "sub dir/b.c": b"\xef\xbb\xbfint x;\r\nint y = probe(); /* \xe9 */\r\n",
        "gone.c": b"int probe;\n",
        "c.c": b"int probe_all;\n",
    }
    make_tree(tmp_path, files)
    (tmp_path / "gone.c").unlink()
    assert run("prequel", "idutils", "--uses", "probe", cwd=tmp_path).stdout.splitlines() == [
        "a.c:2: int probe(void);",
        "gone.c",
        "sub dir/b.c:2: int y = probe(); /* \ufffd */",
    ]
    assert "No code uses" in run("prequel", "idutils", "--uses", "absent", cwd=tmp_path).stderr


@pytest.mark.parametrize("count", [1, 8, 9, 300])
def test_every_token_of_an_id_file_is_found_in_its_files(tmp_path, count):
    files = {f"f{n}.c": f"int all, only{n}, some{n % 7};\n".encode() for n in range(count)}
    id_file = make_tree(tmp_path, files)
    for name in ("all", "int", "a", "zzz", "only0", f"only{count - 1}", "some0", "some6"):
        expected = {
            file
            for file, text in files.items()
            if name in text.decode().replace(",", " ").replace(";", " ").split()
        }
        assert {use["file"] for use in uses(id_file, name)["uses"]} == expected


def test_a_damaged_id_file_is_refused_or_read_but_never_crashes(tmp_path):
    id_file = make_tree(tmp_path, {"a.c": b"int probe;\n", "b.c": b"int other;\n"})
    sound, rng, refused = id_file.read_bytes(), random.Random(1), 0
    for at in range(len(sound)):
        for damaged in (sound[:at], sound[:at] + rng.randbytes(1) + sound[at + 1 :]):
            id_file.write_bytes(damaged)
            try:
                uses(id_file, "probe")
            except PrequelError as error:
                assert "make it with `mkid`" in str(error)
                refused += 1
    assert refused >= len(sound)


def test_a_missing_id_file_or_action_is_explained(tmp_path):
    assert "run `mkid`" in error_of("prequel", "idutils", "--uses", "x", cwd=tmp_path)
    assert "either --uses NAME or --export DIR" in error_of("prequel", "idutils")


def test_an_id_file_narrows_a_query_to_the_files_that_have_its_words(history, tmp_path):
    def driver(call):
        return f"void f(void)\n{{\n\t{call}();\n}}\n\nvoid g(void)\n{{\n\tmarker();\n}}\n"

    names = ("kept.c", "changed.c", "deleted.c")
    history.commit("add", dict.fromkeys(names, driver("old_call")))
    history.commit("convert", dict.fromkeys(names, driver("new_call")))
    id_file = make_tree(tmp_path / "tree", {"kept.c": b"int marker;\n", "changed.c": b"int x;\n"})
    query = tmp_path / "query.pql"
    query.write_text(
        "@marked depends on before@\n@@\nmarker()\n\n@depends on marked@\n@@\n- old_call()\n"
    )

    def files(*options):
        found = run_json("prequel", "query", query, "--repo", history.path, *options)
        return sorted(found["commits"][0]["files"])

    assert files() == sorted(names)
    assert files("--id-file", id_file) == ["deleted.c", "kept.c"]
