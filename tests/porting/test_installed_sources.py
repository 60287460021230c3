"""Source archives take a minute to unpack, so they are read only where headers do not serve."""

import pytest

from support import lamps
from support.commands import error_of, run_json
from support.folders import fill

HARMLESS = lamps.TO_REVIEW.replace("int err = ", "").replace("\tif (err < 0)\n\t\treturn;\n", "")


@pytest.fixture
def port(machine, tmp_path):
    """The machine's archives are damaged, so a port that reads one fails."""
    fill(machine.sources, {f"linux-source-{it}.tar.xz": "damaged" for it in ("1.0", "1.10")})
    mount = ["sh", "-c", 'mount --bind "$0" /usr/src && exec "$@"', machine.sources]
    kernels = ["--from", "1.0", "--to", "1.10", "--no-build"]

    def command(*parts):
        source = lamps.driver(tmp_path / "desk", *parts)
        return machine.command(*mount, "prequel", "port", "--source", source, *kernels)

    return command


def test_fixes_that_need_no_review_read_no_archive(port):
    report = run_json(*port(lamps.EXACT, HARMLESS))

    assert sorted(issue["fix"]["safety"] for issue in report["issues"]) == ["exact", "likely"]
    assert report["evidence"]["level"] == "headers"


@pytest.mark.parametrize("code", [lamps.TO_REVIEW, lamps.UNFIXABLE])
def test_examples_are_sought_for_what_needs_review_or_is_left(port, code):
    assert "linux-source-1." in error_of(*port(code))


def test_examples_are_sought_for_a_guess_at_a_lost_name(port, machine):
    structs = {
        lamps.FIRST: "struct shade { long colour; };\n",
        lamps.THIRD: "struct looks { long colour; };\nstruct shade { struct looks looks; };\n",
    }
    for release, text in structs.items():
        (machine.modules / release / "build/include/linux/lamp.h").write_text(text)
    command = port("long desk_colour(struct shade *shade)\n{\n\treturn shade->colour;\n}\n")

    [issue] = run_json(*command, "--no-sources")["issues"]
    assert issue["fix"]["safety"] == "likely"
    assert "linux-source-1." in error_of(*command)
