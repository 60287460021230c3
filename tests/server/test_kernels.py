"""Kernels that are given at the start, and need no clone."""

import pytest

from server.sample import DRIVER, LOG
from support.commands import error_of, run
from support.server import serving

FILES = [("files", ("src/mine.c", DRIVER)), ("files", ("Kbuild", "obj-m := src/mine.o\n"))]


@pytest.fixture(scope="module")
def trees(kernel, tmp_path_factory):
    """A folder of the first release, and an archive of the last."""
    folder = tmp_path_factory.mktemp("trees")
    run("git", "clone", "--quiet", "--branch", "v1.0", kernel, folder / "linux-1.0")
    archive = folder / "linux-1.2.tar.gz"
    run("git", "-C", kernel, "archive", "--prefix=linux-1.2/", "--output", archive, "v1.2")
    return folder / "linux-1.0", archive


@pytest.fixture(scope="module")
def cloneless(trees, tmp_path_factory):
    old, new = trees
    data = tmp_path_factory.mktemp("data")
    with serving("--kernel", f"next={new}", "--kernel", old, "--data", data) as server:
        yield server


def test_a_driver_is_checked_against_served_kernels(cloneless, trees):
    assert cloneless.get("/service")["kernels"] == ["linux-1.0", "next"]
    versions = {"from_revision": "linux-1.0", "to_revision": ["next", "linux-1.0"]}
    report = cloneless.run_job("/checks", files=FILES, data=versions)["result"]["check"]
    assert [
        (kernel["name"], kernel["builds"], [issue["symbol"] for issue in kernel["issues"]])
        for kernel in report["kernels"]
    ] == [("next", False, ["widget_get"]), ("linux-1.0", True, [])]
    assert str(trees[0].parent) not in str(report)


def test_a_version_is_never_a_path(server, cloneless, trees):
    versions = {"from_revision": "v1.0", "to_revision": str(trees[1])}
    for each, fields, told in (
        (cloneless, {"from_revision": "linux-1.0"}, "no kernel is named"),
        (server, {"repository": "kernel"}, "unknown revision"),
    ):
        refusal = each.call("POST", "/checks", 400, files=FILES, data=versions | fields)
        assert told in refusal["message"]
    files = [("log", ("log", LOG)), *FILES]
    job = server.run_job("/repositories/kernel/ports", "failed", files=files, data=versions)
    assert "unknown revision" in job["error"]


def test_a_server_refuses_what_is_no_kernel(trees, tmp_path):
    serve = ("prequel", "serve", "--port", 0, "--kernel")
    assert "is not a kernel" in error_of(*serve, tmp_path)
    assert "--kernel NAME=PATH" in error_of(*serve, trees[0], "--kernel", trees[0])
