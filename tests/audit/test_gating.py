import pytest

from prequel import PrequelError
from prequel._library import audit
from support.audit import FAULTY, RESOLVER, places, scan_json, write_package
from support.commands import error_of, run


def test_findings_change_the_status_only_from_the_chosen_level(tmp_path, faulty):
    mild = write_package(tmp_path / "mild", {"a.c": RESOLVER})
    run("sockscan", faulty, status=0)
    run("sockscan", faulty, "--fail-on", "high", status=1)
    run("sockscan", mild, "--fail-on", "medium", status=0)
    run("sockscan", mild, "--fail-on", "low", status=1)
    assert "low, medium or high" in error_of("sockscan", mild, "--fail-on", "dire")


def test_a_baseline_passes_old_findings_that_moved_and_fails_new_ones(tmp_path, faulty):
    baseline = tmp_path / "baseline.json"
    run("sockscan", faulty, "--write-baseline", baseline)
    baseline.write_text(baseline.read_text(), encoding="utf-8-sig", newline="\r\n")
    checkout = write_package(tmp_path / "checkout", {"src/net.c": "int moved;\n\n" + FAULTY})
    gate = (checkout, "--baseline", baseline, "--fail-on", "low")
    assert scan_json(*gate)["summary"]["suppressed"] == 3
    write_package(checkout, {"new.c": RESOLVER})
    assert places(scan_json(*gate, status=1)["packages"][0]) == [("obsolete-resolver", "new.c", 2)]


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("[]", "is not a baseline"),
        ('{"format": 7}', "has format 7"),
        ('{\n"format": "1"}', 'line 2: "format" must be a number without quotes'),
        ('{"format": 1,\n"accepted": {\n"a": [,]}}', "line 3: bad JSON"),
        ('{"format": 1,\n"accepted": {\n"a": [{}]}}', "line 3: finding 1 of 'a' has no"),
    ],
)
def test_a_bad_baseline_is_refused(tmp_path, faulty, text, advice):
    (tmp_path / "baseline.json").write_text(text)
    with pytest.raises(PrequelError, match=advice):
        audit.scan([faulty], baseline=tmp_path / "baseline.json")


@pytest.mark.parametrize(
    ("version", "fires"),
    [("0.9.8zh", True), ("1.0.2u", True), ("1.0", True), ("1.1", False), ("3.0.11-1", False)],
)
def test_only_an_old_openssl_needs_initialising(faulty, version, fires):
    assert ("tls-no-init" in audit.scan([faulty], openssl=version)["summary"]["rules"]) == fires


def test_options_that_make_no_sense_are_refused(faulty):
    assert "not an OpenSSL version" in error_of("sockscan", faulty, "--openssl", "new")
    assert "give either packages" in error_of("sockscan")
    assert "add --count" in error_of("sockscan", faulty, "--among", "bind")
    assert "use text or json" in error_of("sockscan", "--rules", "--format", "csv")
