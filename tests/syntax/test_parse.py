"""`prequel parse` as a user runs it."""

import pytest

from support.commands import error_of, run, run_json

SOURCE = """\
#include <linux/module.h>
/* café */
static int __init good(void) { return 0; }
int broken(void)
{
\treturn 1 + * / 2;
}
#if 0
not C at all
#endif
module_init(good);
"""


@pytest.fixture
def driver(tmp_path):
    folder = tmp_path / "my driver"
    folder.mkdir()
    (folder / "main.c").write_text(SOURCE)
    (folder / "notes.txt").write_text("} not C {")
    return folder


def test_one_bad_construct_costs_only_its_item(driver):
    survey = run_json("prequel", "parse", driver)
    assert (survey["files"], survey["items"], survey["errors"], survey["inactive"]) == (1, 4, 1, 1)
    assert survey["kinds"]["function"] == {"items": 2, "errors": 1}
    assert survey["unparsed"] == [
        {
            "file": str(driver / "main.c"),
            "kind": "function",
            "item_line": 4,
            "line": 6,
            "text": "return 1 + * / 2;",
        }
    ]


def test_errors_are_listed_on_request(driver):
    place = f"{driver / 'main.c'}:6: function: return 1 + * / 2;"
    assert place in run("prequel", "parse", driver, "--list").stdout
    counts = run("prequel", "parse", driver).stdout
    assert place not in counts and "--list" in counts and "25.000%" in counts


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_a_file_saved_on_windows_gives_the_same_result(driver, encoding):
    clean = run_json("prequel", "parse", driver)
    (driver / "main.c").write_text(SOURCE, encoding=encoding, newline="\r\n")
    saved = run_json("prequel", "parse", driver)
    assert saved | {"bytes": 0} == clean | {"bytes": 0}


def test_a_macros_file_teaches_the_parser(tmp_path):
    source, macros = tmp_path / "a.c", tmp_path / "macros.h"
    source.write_text("void f(void) { visit(p) *p = 0; }\nstruct s { int a:2 tight; };\n")
    macros.write_text("// Our tree\n#define visit(...) for\n#define tight\n")
    assert run_json("prequel", "parse", source)["errors"] > 0
    assert run_json("prequel", "parse", source, "--macros", macros)["errors"] == 0


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("#define a\nvisit\n", "macros.h: line 2: a macros file holds only"),
        ("#pragma prequel_macros 2\n", "format version 2"),
    ],
)
def test_a_bad_macros_file_is_refused(driver, content, message):
    macros = driver / "macros.h"
    macros.write_text(content)
    assert message in error_of("prequel", "parse", driver / "main.c", "--macros", macros)


def test_a_missing_path_is_named(driver):
    assert "absent.c: No such file" in error_of("prequel", "parse", driver / "absent.c")
    assert "absent.h" in error_of("prequel", "parse", driver, "--macros", "absent.h")


def test_an_empty_folder_explains_itself(tmp_path):
    assert "found no .c or .h file" in run("prequel", "parse", tmp_path).stderr
