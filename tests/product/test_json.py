"""JSON is laid out natively, for speed."""

import json

import pytest

from prequel._cli.output import print_json


@pytest.mark.parametrize(
    "value",
    [
        {"commits": [{"id": 1, "files": ["a", "b"]}, {}], "none": [], "more": None},
        ['a "quoted" [list]: {x, y}', "ends in a backslash \\", "é\n"],
        [[[]], {"": {}}],
        3.5,
    ],
)
def test_the_layout_is_pythons_own(value, capsys):
    print_json(value)

    assert capsys.readouterr().out == json.dumps(value, indent=2) + "\n"
