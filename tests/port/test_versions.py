"""Which two versions a port is between, and when they cannot be right."""

import pytest

from support.commands import error_of, run, run_json
from support.kernel import user, users


def release(kernel, version, tag=True):
    major, minor, *rest = version.split(".")
    makefile = f"VERSION = {major}\nPATCHLEVEL = {minor}\nSUBLEVEL = {rest[0] if rest else 0}\n"
    return kernel.commit(version, {"Makefile": makefile}, tag=f"v{version}" if tag else None)


@pytest.fixture
def kernel(kernel):
    """bus_reset becomes bus_restart in v5.15."""
    kernel.commit("Add drivers", users("bus_reset(bus);"))
    release(kernel, "5.10")
    release(kernel, "5.14")
    kernel.edit("Rename", {"bus_reset": "bus_restart"})
    release(kernel, "5.15")
    release(kernel, "6.1")
    kernel.fail_to_build(user("mine", "bus_reset(bus);"))
    return kernel


def built_against(kernel, name):
    heading = f"DKMS make.log for mine-1.0 for kernel {name} (x86_64)\n"
    kernel.log.write_text(heading + kernel.log.read_text())


def chosen(kernel, *options):
    versions = run_json(*kernel.command(*options))["versions"]
    return versions["source"]["name"], versions["target"]["name"]


@pytest.mark.parametrize(("name", "nearest"), [("6.12.9-amd64", "v6.1"), ("4.19.0-9", "v5.10")])
def test_a_kernel_that_the_clone_does_not_reach_is_an_error(kernel, tmp_path, name, nearest):
    built_against(kernel, name)

    error = error_of(*kernel.command("--patch", tmp_path / "fix.patch"))

    assert f"does not reach kernel {name}" in error
    assert f"the nearest that it has is {nearest}." in error
    assert not (tmp_path / "fix.patch").exists()


def test_a_kernel_with_no_tag_is_stood_in_for_by_the_next_release(kernel):
    built_against(kernel, "5.19.0-1-amd64")

    assert chosen(kernel) == ("v5.10", "v6.1")


def test_an_untagged_head_serves_if_it_is_the_kernel(kernel):
    release(kernel, "6.2", tag=False)
    built_against(kernel, "6.2.7")

    assert chosen(kernel) == ("v5.10", "HEAD")


def test_a_vendor_kernel_is_not_taken_for_its_number(kernel):
    built_against(kernel, "5.14.0-570.el9.x86_64")

    assert "that kernel's headers, or a later release" in error_of(*kernel.command())
    assert run_json(*kernel.command("--to", "v6.1"))["warnings"] == []
    warning = run_json(*kernel.command("--from", "v5.10", "--to", "v5.14"))["warnings"][0]
    assert "has later interfaces than v5.14" in warning


def test_versions_that_the_log_shows_to_be_swapped_are_refused(kernel):
    built_against(kernel, "6.1.0-9-amd64")

    error = error_of(*kernel.command("--from", "v6.1", "--to", "v5.10"))

    assert "give --from v5.10 --to v6.1" in error


def test_versions_that_the_issues_show_to_be_swapped_are_questioned(kernel):
    swapped = run(*kernel.command("--from", "v6.1", "--to", "v5.10"))
    right = run(*kernel.command("--from", "v5.10", "--to", "v6.1"))

    assert "are --from and --to swapped?" in swapped.stderr
    assert "swapped" not in right.stderr


def test_a_target_other_than_the_logs_kernel_is_warned_of(kernel):
    built_against(kernel, "6.12.9")

    [warning] = run_json(*kernel.command("--to", "v6.1"))["warnings"]

    assert warning == "the log is of a build against 6.12.9, but --to v6.1 is version 6.1"


@pytest.mark.parametrize("call", ["bus_restart(bus);", "bus_send(bus, 1, 2);"])
def test_a_backport_asks_for_the_version_that_it_comes_from(kernel, call):
    kernel.edit("Add flags", {"int word)": "int word, int flags)"})
    kernel.fail_to_build(user("mine", call), against="v5.14")

    error = error_of(*kernel.command("--to", "v5.14"))

    assert "this is a backport" in error and "--from" in error


def test_stable_updates_are_never_chosen_as_the_source(kernel):
    kernel.history.git("tag", "v5.4.200", "v5.14")

    assert chosen(kernel, "--to", "v6.1") == ("v5.10", "v6.1")


@pytest.mark.parametrize("tag", ["1.20230405", "v1.0", "0.9"])
def test_a_forks_own_tag_is_no_release(kernel, tag):
    kernel.history.git("tag", tag, "v6.1")

    report = run_json(*kernel.command())

    assert report["versions"]["source"]["name"] == "v5.10"
    assert report["issues"][0]["api_commit"]["release"] == "v5.15"


def test_references_may_be_declared_to_be_in_files(kernel):
    kernel.history.git("config", "core.repositoryFormatVersion", "1")
    config = kernel.path / ".git" / "config"
    plain = config.read_text()

    config.write_text(plain + "[extensions]\n\trefStorage = files\n")
    assert chosen(kernel, "--to", "v6.1") == ("v5.10", "v6.1")
    config.write_text(plain + "[extensions]\n\trefStorage = reftable\n")
    assert "stored as reftable" in error_of(*kernel.command())
