"""Kernels that are given at the start, and need no clone."""

import pytest

from server.sample import DRIVER, HEADER, LOG
from support.commands import error_of, run
from support.folders import fill
from support.lamps import EXACT, KERNELS, UNFIXABLE, driver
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
    assert "is not a file" in error_of(*serve, trees[0], "--learnt", tmp_path)
    assert "--kernel NAME=PATH" in error_of(*serve, trees[0], "--kernel", trees[0])


def test_a_port_between_kernels_needs_no_repository_but_names_both(cloneless):
    files = [("log", ("log", LOG)), *FILES]
    versions = {"from_revision": "linux-1.0", "to_revision": "next"}
    report = cloneless.run_job("/ports", files=files, data=versions)["result"]["report"]
    assert "+\treturn widget_acquire(1);" in cloneless.http.get(f"/reports/{report}/patch").text
    mistyped = {"fix": "widget_get", "way": "typo"}
    job = cloneless.run_job(f"/reports/{report}/choices", "failed", json=mistyped)
    assert "no way called 'typo'" in job["error"]
    assert "widget_acquire(1)" in cloneless.http.get(f"/reports/{report}/patch").text
    job = cloneless.run_job("/ports", "failed", files=files, data={"from_revision": "linux-1.0"})
    assert "needs both" in job["error"]


def test_a_driver_cannot_include_the_servers_files(cloneless, tmp_path):
    private = tmp_path / "private.h"
    private.write_text(DRIVER.replace("(1)", "(not_for_clients)"))
    names = (private, f"../../../../../../..{private}")
    source = "".join(f'#include "{name}"\n' for name in names)
    files = [("files", ("mine.c", source)), ("files", ("Kbuild", "obj-m := mine.o\n"))]
    versions = {"from_revision": "linux-1.0", "to_revision": "next"}
    job = cloneless.run_job("/checks", files=files, data=versions)
    assert "widget_get" not in str(job) and "not_for_clients" not in str(job)


def test_a_learnt_file_gives_headers_the_evidence_of_history(kernel, tmp_path):
    driver, learnt = fill(tmp_path / "mine", dict(file for _, file in FILES)), tmp_path / "w.toml"
    versions = ("--from", "v1.0", "--to", "v1.2")
    run("prequel", "learn", "--repo", kernel, *versions, "--source", driver, "-o", learnt)
    options = ["--learnt", learnt, "--data", tmp_path]
    for name, release in (("old", "v1.0"), ("new", "v1.2")):
        header = run("git", "-C", kernel, "show", f"{release}:{HEADER}").stdout
        options += ["--kernel", fill(tmp_path / name, {HEADER: header})]
    with serving(*options) as server:
        assert server.get("/service")["learnt"] == ["w.toml"]
        fields = {"from_revision": "old", "to_revision": "new"}
        report = server.run_job("/ports", files=FILES, data=fields)["result"]["report"]
        saved = server.get(f"/reports/{report}")
    [issue] = saved["report"]["issues"]
    assert "widget_acquire" in issue["fix"]["diff"] and issue["fix"]["commits"]
    assert str(tmp_path) not in str(saved)


def test_a_check_against_the_drivers_own_kernel_is_refused(server, ids):
    fields = {"repository": "kernel", "from_revision": "v1.0", "to_revision": ids["start"]}
    refusal = server.call("POST", "/checks", 400, files=FILES, data=fields)
    assert "nothing can break there" in refusal["message"]


def test_a_log_does_not_stand_for_another_kernel(tmp_path):
    options = ["--data", tmp_path]
    for name, headers in zip(("old", "mid", "new"), KERNELS.values(), strict=True):
        fill(tmp_path / name / "include/linux", headers)
        options += ["--kernel", tmp_path / name]
    folder = driver(tmp_path / "desk", EXACT, UNFIXABLE)
    log = ("log", ("log", "desk.c:5:9: error: implicit declaration of function 'lamp_off'\n"))
    sources = [("files", (file.name, file.read_text())) for file in folder.iterdir()]

    def rerun(report, target):
        versions = {"from_revision": "old", "to_revision": target}
        report = server.run_job(f"/reports/{report}/reruns", json=versions)["result"]["report"]
        return report, server.get(f"/reports/{report}")["report"]

    with serving(*options) as server:
        versions = {"from_revision": "old", "to_revision": "mid"}
        whole, log_alone = (
            server.run_job("/ports", files=files, data=versions)["result"]["report"]
            for files in ([log, *sources], [log])
        )
        newer, report = rerun(whole, "new")
        assert [issue["symbol"] for issue in report["issues"]] == ["lamp_off", "lamp_flicker"]
        assert "found from the source" in report["warnings"][0]
        server.run_job(f"/reports/{newer}/choices", json={"fix": "lamp_off", "way": "skip"})
        assert server.get(f"/reports/{newer}")["report"]["summary"]["left"] == 2
        assert rerun(newer, "mid")[1]["message_count"] == 1
        assert "what else new breaks is not here" in rerun(log_alone, "new")[1]["warnings"][0]
