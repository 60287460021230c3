"""A forecast spares builds of the user's own files, and never decides what the report says."""

from functools import partial

import pytest

from prequel._library import build
from prequel._library.porting import AUTO, PortJob, port_once
from support import lamps
from support.lamps import FIRST, SECOND, THIRD


@pytest.fixture
def builds(machine, monkeypatch, tmp_path):
    """The kernel of each build, and whether it was of patched files."""
    monkeypatch.setattr("prequel._library.installed.MODULES", machine.modules)
    # The engine does not see those kernels as installed, and finds them here by their names.
    for release in lamps.KERNELS:
        (tmp_path / release).symlink_to(machine.modules / release / "build")
    monkeypatch.chdir(tmp_path)
    seen, real = [], build.Builder._run

    def run(builder, place, command, kernel):
        seen.append((build.headers_for(kernel).release, bool(place.copy._changes)))
        return real(builder, place, command, kernel)

    monkeypatch.setattr(build.Builder, "_run", run)
    return seen


@pytest.fixture
def job():
    return partial(PortJob, from_revision=FIRST, targets=[THIRD], build=AUTO)


def test_the_old_kernel_is_built_for_once_and_with_the_patch(builds, job, tmp_path):
    report = port_once(job(lamps.driver(tmp_path / "desk", lamps.EXACT))).report

    # The second kernel fails as the third was seen to.
    assert builds == [(THIRD, False), (THIRD, True), (FIRST, True)]
    assert report["kept_kernels"] == [{"name": FIRST, "builds": True}]


def test_several_modules_are_built_together(builds, job, tmp_path):
    for name in ("one", "two"):
        lamps.driver(tmp_path / "desks" / name, lamps.EXACT)

    assert port_once(job(tmp_path / "desks")).report["patch"]["files"] == [
        "one/desk.c",
        "two/desk.c",
    ]
    assert len(builds) == 3


def test_a_module_that_builds_nowhere_is_left_out_before_any_patch(builds, job, tmp_path):
    for name in ("new", "ancient"):
        lamps.driver(tmp_path / "desks" / name, lamps.EXACT)
    ancient = tmp_path / "desks/ancient/desk.c"
    ancient.write_text("#include <linux/config.h>\n" + ancient.read_text())

    assert port_once(job(tmp_path / "desks")).report["patch"]["files"] == ["new/desk.c"]
    assert builds.count((THIRD, True)) == 1


def test_a_kernel_that_fails_against_the_forecast_is_not_said_to_be_broken(
    builds, job, machine, tmp_path
):
    source = lamps.driver(tmp_path / "desk", lamps.TO_REVIEW)
    makefile = machine.modules / SECOND / "build/Makefile"
    makefile.write_text(makefile.read_text() + "KBUILD_CFLAGS += --no-such-option\n")

    report = port_once(job(source)).report

    assert [is_patched for kernel, is_patched in builds if kernel == SECOND] == [True, False]
    assert report["kept_kernels"] == [{"name": FIRST, "builds": True}]
