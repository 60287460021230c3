"""What modpost said of the modules in `exports/`, recorded on four of Debian's kernels."""

from pathlib import Path

import pytest

from prequel._library.logs import reduce_log

EXPORTS = Path(__file__).parent / "exports"


def reduced(kernel):
    return reduce_log(EXPORTS / f"linux-{kernel}.log", source=EXPORTS)


def found(kernel):
    return {(issue["kind"], issue["symbol"]) for issue in reduced(kernel)["issues"]}


@pytest.mark.parametrize("kernel", ["5.10", "6.1", "6.12", "7.3"])
def test_every_wording_is_understood(kernel):
    lost = "abcdefghijkl" if kernel == "5.10" else "abcdefghij"
    expected = {("modpost-undefined", f"lost_{letter}") for letter in lost}
    expected |= {("modpost-gpl-only", "kobject_uevent"), ("modpost-namespace", "usb_stor_resume")}
    if kernel != "5.10":
        expected.add(("build-setup", "MODULE_LICENSE"))
    if kernel == "7.3":
        expected.add(("modpost-namespace", "snp_shutdown"))
    assert found(kernel) == expected


@pytest.mark.parametrize("kernel", ["5.10", "7.3"])
def test_a_verbose_build_reads_the_same(kernel):
    assert found(f"{kernel}-verbose") == found(kernel)


@pytest.mark.parametrize("kernel", ["6.1", "6.12", "7.3"])
def test_symbols_that_modpost_only_counts_are_warned_of(kernel):
    [warning] = reduced(kernel)["warnings"]
    assert "left out 2 more of the undefined symbols" in warning


def test_a_namespace_of_named_modules_is_not_offered_for_import():
    issues = {issue["symbol"]: issue for issue in reduced("7.3")["issues"]}
    reserved, importable = issues["snp_shutdown"], issues["usb_stor_resume"]
    assert reserved["details"]["namespace"] == "module:ccp"
    assert reserved["summary"] == "snp_shutdown is exported only to ccp."
    assert "no other module can import" in reserved["details"]["advice"]
    assert "MODULE_IMPORT_NS" not in reserved["query"]
    assert importable["details"]["namespace"] == "USB_STORAGE"
    assert importable["details"]["advice"] is None
    assert "MODULE_IMPORT_NS" in importable["query"]
