"""What counts as a difference, from transcripts that need no guest."""

from pathlib import Path

import pytest

from prequel._library.boot.differences import departures, faults
from prequel._library.boot.guest import Transcript
from prequel._library.boot.module_file import ModuleFile, in_loading_order, with_asked_first
from prequel._library.boot.observations import observe

STRINGS = frozenset({"colour", "dev", "6lamp: level %d\n", "missing %d\n"})


def module(name, *needs):
    return ModuleFile(Path(name), name, needs, STRINGS)


def seen(*, appeared=(), left=(), script="", log=(), release="6.1.0"):
    sections = [
        ("load", "lamp", "ok\n"),
        ("appeared", "", "\n".join(appeared)),
        ("script", "", script),
        ("left", "", "\n".join(left)),
        ("end", "", ""),
    ]
    return observe(Transcript(sections, log, "finished", []), [module("lamp")], release)


def test_what_a_newer_kernel_adds_or_numbers_differently_is_no_difference():
    old = seen(appeared=["/dev/video0", "/proc/misc: 61 lamp", "/sys/devices/lamp/power/async"])
    new = seen(
        appeared=["/dev/video1", "/proc/misc:259 lamp", "/sys/devices/lamp/dev"],
        log=["<5>lamp: module verification failed: required key missing - tainting kernel"],
    )
    assert departures([old], new) == []


def test_a_lost_one_of_several_devices_is_found_and_a_folder_speaks_for_its_files():
    old = seen(appeared=["/dev/lamp0", "/dev/lamp1", "/proc/lamp", "/proc/lamp/level"])
    assert departures([old], seen(appeared=["/dev/lamp0"])) == [
        "/dev/lamp1 no longer appears",
        "/proc/lamp no longer appears",
    ]


def test_what_is_left_behind_only_now_is_found():
    old, new = seen(appeared=["/proc/lamp"]), seen(appeared=["/proc/lamp"], left=["/proc/lamp"])
    assert departures([old], new) == ["/proc/lamp is left behind after unloading"]


def test_the_drivers_own_messages_and_the_kernels_new_errors_are_compared():
    old = seen(log=["<6>lamp: level 3"])
    new = seen(log=["<6>lamp: level 4", "<6>usb: hello", "<3>sysctl table check failed"])
    assert departures([old], new) == [
        'the driver\'s messages: "lamp: level 3" became "lamp: level 4"',
        'the kernel reports "sysctl table check failed"',
    ]


def test_a_warning_counts_only_if_the_old_kernel_gave_fewer():
    old = seen(log=["<4>WARNING: CPU: 0 PID: 7 at mm/a.c:1 f+0x1/0x2"])
    moved = "<4>WARNING: mm/b.c:9 at g+0x1/0x2, CPU#0: insmod/8"
    assert faults([old], seen(log=[moved])) == []
    assert faults([seen()], seen(log=[moved])) == ['the kernel reports "WARNING: b.c:9 at g"']


@pytest.mark.parametrize(
    ("olds", "new", "count"),
    [
        (["took 5 ms, got 1", "took 7 ms, got 1"], "took 12 ms, got 1", 0),
        (["took 5 ms, got 1", "took 7 ms, got 1"], "took 12 ms, got 2", 1),
        (["on 6.1.0 at ffff8af582039f00"], "on 6.12.0 at ffffffffc0577000", 0),
        (["a\nb"], "b\na", 1),
        (["a\nretry\nb", "a\nb"], "a\nretry\nretry\nb", 0),
        (["a\nretry\nb", "a\nb"], "a", 1),
        (["a\nretry\nb", "a\nb"], "a\nb\nfailed", 1),
        (["1000000000000000"], "1000000000000001", 1),
    ],
)
def test_only_what_varies_on_the_old_kernel_is_left_out(olds, new, count):
    runs = [seen(script=text) for text in olds]
    assert len(departures(runs, seen(script=new, release="6.12.0"))) == count


def test_modules_are_loaded_after_those_that_they_need():
    modules = [module("a", "c", "usbcore"), module("b"), module("c", "b")]
    assert [it.name for it in in_loading_order(modules)] == ["b", "c", "a"]


def test_a_module_that_another_asks_for_by_an_alias_comes_first_with_what_it_needs():
    asked = ModuleFile(Path("d"), "d", ("c",), STRINGS, frozenset({"net_d"}))
    modules = in_loading_order([module("a"), module("b"), module("c"), asked])
    assert [it.name for it in with_asked_first(modules, ["net-d", "other"])] == ["c", "d", "a", "b"]
