"""Hunks in a terminal."""

from prequel._cli.render.diff import render_hunks

KINDS = {" ": "context", "-": "removed", "+": "added"}
LINES = [{"kind": KINDS[line[0]], "text": line[1:]} for line in (" a", "-b", "+c", "+d", " e")]
HUNKS = [{"old_start": 4, "new_start": 7, "heading": "int f(void)", "lines": LINES}]


def test_a_reversed_hunk_still_has_its_removed_lines_first():
    shown = render_hunks(HUNKS, reverse=True)
    assert shown == "@@ -7 +4 @@ int f(void)\n a\n-c\n-d\n+b\n e"


def test_a_long_diff_is_cut_and_says_so():
    shown = render_hunks(HUNKS, indent=2, max_lines=3)
    assert shown == "  @@ -4 +7 @@ int f(void)\n   a\n  -b\n  … 3 more lines"
