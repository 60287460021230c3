"""`prequel port LOG`, where the log comes from a kernel that is not installed."""

import hashlib
import shutil
import tarfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from support.commands import error_of, run, run_json
from support.machine import Machine, make_headers
from support.timers import NEW, OLD, PAUSE, header, timer_driver

ERROR = (
    "fan.c:5:9: error: implicit declaration of function 'del_timer_sync' "
    "[-Wimplicit-function-declaration]\n"
)
BEFORE, AFTER = "6.0.0-1-amd64", "7.2.0-1-amd64"


def log_from(kernel):
    return f"DKMS make.log for fan-1.0 for kernel {kernel} (x86_64)\n{ERROR}"


@pytest.fixture
def machine(tmp_path):
    machine = Machine(tmp_path / "machine")
    machine.install_made_up_kernel(BEFORE, header(OLD))
    machine.install_made_up_kernel(AFTER, header(NEW))
    return machine


class Mirror:
    """Linux 6.15.2 on loopback, and the paths that were asked for."""

    def __init__(self, folder):
        self.folder, self.asked = folder / "v6.x", []
        self.folder.mkdir(parents=True)
        tree = make_headers(folder / "tree", "6.15.2", header(NEW))
        self.archive = self.folder / "linux-6.15.2.tar.xz"
        with tarfile.open(self.archive, "w:xz") as archive:
            archive.add(tree, "linux-6.15.2")
        digest = hashlib.sha256(self.archive.read_bytes()).hexdigest()
        (self.folder / "sha256sums.asc").write_text(
            f"Hash: SHA256\n\n{digest}  {self.archive.name}\n"
        )


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    mirror = Mirror(tmp_path / "mirror")

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            mirror.asked.append(self.path)

    handler = partial(Handler, directory=tmp_path / "mirror")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("PREQUEL_KERNEL_MIRROR", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        yield mirror
        server.shutdown()


@pytest.fixture
def port(machine, mirror, tmp_path, monkeypatch):
    monkeypatch.chdir(timer_driver(tmp_path / "fan", PAUSE))
    return machine.command("prequel", "port", "-")


def ends(report):
    return [kernel["name"] for kernel in report["kernels"]]


def build(folder, release, declarations):
    headers = make_headers(folder.parent / release, release, header(declarations))
    run("make", "--always-make", "-C", headers, f"M={folder}")


def test_the_patch_serves_the_reporter_and_mends_what_the_log_lacks(port, mirror, tmp_path):
    report = run_json(*port, "--apply", stdin=log_from("6.15.2-arch1-1"))
    assert ends(report) == [BEFORE, AFTER]
    assert "6.15.2-arch1-1" in report["versions"]["target"]["chosen_because"]
    assert [issue["symbol"] for issue in report["issues"]] == ["del_timer_sync", "del_timer"]
    assert [len(issue["locations"]) for issue in report["issues"]] == [1, 1]
    build(tmp_path / "fan", "6.15.2", NEW)
    build(tmp_path / "fan", "6.0.0", OLD)
    assert not mirror.asked


@pytest.mark.parametrize("kernel", ["5.14.0-570.el9.x86_64", "6.12.50-1-lts"])
def test_a_kernel_with_a_backport_is_served_by_a_test(port, tmp_path, kernel):
    timer_driver(tmp_path / "fan")
    assert ends(run_json(*port, "--apply", stdin=log_from(kernel))) == [BEFORE, AFTER]
    build(tmp_path / "fan", kernel, NEW)
    build(tmp_path / "fan", "6.0.0", OLD)


def test_a_version_test_that_misses_a_backport_is_named(port, tmp_path):
    call = "#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 15, 0)\n\tdel_timer_sync(timer);\n#endif\n"
    head = "#include <linux/timer.h>\n#include <linux/version.h>\n"
    (tmp_path / "fan/fan.c").write_text(f"{head}void stop(void *timer) {{\n{call}}}\n")
    [warning] = run_json(*port, stdin=log_from("5.14.0-570.el9.x86_64"))["warnings"]
    assert "tests for 6.15" in warning and "RHEL_RELEASE_CODE" in warning


def test_the_console_of_dkms_is_answered_from_the_source(port):
    console = "Error! Bad return status for module build on kernel: 6.17.0-5-generic (x86_64)\n"
    report = run_json(*port, stdin=console)
    assert len(report["issues"]) == 2 and "no compiler messages" in report["warnings"][0]


def test_a_log_that_names_no_kernel_is_dated_by_its_errors(port):
    assert ends(run_json(*port, stdin=ERROR)) == [BEFORE, AFTER]
    unknown = ERROR.replace("del_timer_sync", "fan_spin")
    assert "names no kernel" in error_of(*port, stdin=unknown)


def test_a_log_is_explained_without_its_driver(port, machine):
    [issue] = run_json(*port, stdin=log_from("6.15.2-arch1-1"), cwd=machine.tree)["issues"]
    assert (issue["replacement"], issue["old_form_stops"]) == ("timer_delete_sync", "v6.15")


def test_with_no_kernel_new_enough_the_table_explains(port, machine, mirror):
    shutil.rmtree(machine.modules / AFTER)
    said = error_of(*port, stdin=log_from("6.15.2-arch1-1"))
    assert "del_timer_sync was removed in 6.15" in said and "--download" in said
    assert not mirror.asked


def test_a_download_is_used_and_kept(port, machine, mirror):
    shutil.rmtree(machine.modules / AFTER)
    for _ in range(2):
        report = run_json(*port, "--download", stdin=log_from("6.15.2-arch1-1"))
        assert ends(report) == [BEFORE, "6.15.2"]
        assert "KERNEL_VERSION(6, 15, 0)" in report["patch"]["diff"]
    assert mirror.asked == ["/v6.x/sha256sums.asc", "/v6.x/linux-6.15.2.tar.xz"]


def test_a_bad_download_is_refused_and_not_kept(port, mirror, tmp_path):
    def refusal(kernel):
        return error_of(*port, "--download", stdin=log_from(kernel))

    assert "does not list linux-6.16.tar.xz" in refusal("6.16.0-3-generic")
    mirror.archive.write_bytes(mirror.archive.read_bytes()[:-1])
    assert "SHA-256" in refusal("6.15.2-arch1-1")
    mirror.archive.unlink()
    assert "cannot download" in refusal("6.15.2-arch1-1")
    assert not list((tmp_path / "cache/prequel/downloads").iterdir())
