"""`prequel port` as a maintainer runs it."""

import pytest
from pydantic import TypeAdapter

from prequel.models.port import PortReport
from support.commands import error_of, run, run_json
from support.kernel import DRIVER, user, users

SUBJECT = "bus: rename [it](x) <b> \x1b[31m"
TRAILER = "https://lists.example/(1)"


@pytest.fixture
def kernel(kernel):
    maintainers = "THE BUS\nF:\tinclude/linux/bus.h\n"
    files = {"MAINTAINERS": maintainers, "include/linux/sched.h": "", **users("bus_reset(bus);")}
    kernel.commit("Add drivers", files, tag="v1.0")
    kernel.edit(f"{SUBJECT}\n\nLink: {TRAILER}", {"bus_reset": "bus_restart"}, tag="v1.1")
    kernel.commit("Start the next release", {})
    kernel.history.git("remote", "add", "origin", "git@github.com:example/kernel.git")
    kernel.fail_to_build(user("mine", "bus_reset(bus);"))
    return kernel


def test_one_screen_has_the_line_the_advice_and_the_hunk(kernel):
    lines = [" ".join(line.split()) for line in kernel.text().splitlines()]

    assert f"{DRIVER}:5 bus_reset(bus);" in lines
    assert {"Use bus_restart", "Area THE BUS", "- bus_reset(bus);", "+ bus_restart(bus);"} <= {
        *lines
    }
    assert len(lines) < 30
    assert not any("\x1b" in line for line in lines)


def test_json_has_the_documented_shape_and_links(kernel):
    report = run_json(*kernel.command("--to", "v1.1"))

    assert TypeAdapter(PortReport).validate_python(report) == report
    (issue,) = report["issues"]
    commit = issue["commits"][0]
    assert commit["url"] == f"https://github.com/example/kernel/commit/{commit['id']}"
    assert commit["links"] == [{"label": "Link", "url": TRAILER}]
    assert issue["links"][0]["url"] == "https://elixir.bootlin.com/linux/v1.1/A/ident/bus_restart"


def test_in_markdown_a_subject_stays_text(kernel):
    report = kernel.text("--format", "markdown")

    assert r"rename \[it\](x) \<b\>" in report
    assert "[Link](https://lists.example/%281%29)" in report
    assert "```diff\n" in report


def test_the_versions_are_chosen_and_the_choice_is_told(kernel):
    kernel.history.git("tag", "v6.1", "v1.1")
    heading = "DKMS make.log for mine-1.0 for kernel 6.1.0-9-amd64 (x86_64)\n"
    kernel.log.write_text(heading + kernel.log.read_text())

    report = kernel.text()

    assert "Chose --to v6.1: the log names kernel 6.1.0-9-amd64." in report
    assert "Chose --from v1.0" in report


def test_a_log_on_standard_input_needs_no_source(kernel):
    report = run_json("prequel", "port", "-", "--repo", kernel.path, stdin=kernel.log.read_text())

    assert report["issues"][0]["replacement"] == "bus_restart"


def test_a_build_command_stands_in_for_the_log(kernel):
    build = f"gcc -fsyntax-only -Werror -I '{kernel.path}/include' {DRIVER}"
    options = ("--source", kernel.source, "--repo", kernel.path)

    report = run_json("prequel", "port", "--build", build, *options)

    assert [issue["symbol"] for issue in report["issues"]] == ["bus_reset"]


def test_a_change_outside_the_range_is_said_not_to_be_found(kernel):
    report = run(*kernel.command("--from", "v1.1")).stdout

    assert "No commit between the two versions shows this change." in report


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--from", "v9"), "unknown revision 'v9'"),
        (("--from", "v1.1", "--to", "v1.1"), "are the same commit"),
        (("--repo", "/"), "is not a git repository"),
        (("--source", "nowhere"), "nowhere"),
    ],
)
def test_bad_options_are_named(kernel, options, cause):
    assert cause in error_of(*kernel.command(*options))


def test_a_log_is_needed_and_must_have_messages(kernel):
    assert "--build" in error_of("prequel", "port", "--repo", kernel.path, cwd=kernel.source)
    kernel.log.write_text("make: Nothing to be done for 'all'.\n")
    assert "build.log" in error_of(*kernel.command())
