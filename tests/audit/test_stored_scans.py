import json
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from prequel import PrequelError
from prequel._library import audit
from support.audit import FAULTY, RESOLVER, scan_json, write_package, write_tar
from support.commands import error_of, run

RELEASED = Path(__file__).with_name("released")


@pytest.fixture
def store(tmp_path):
    """Two releases: the later fixes one finding, adds one, and swaps a package."""
    later = FAULTY.replace("gethostbyname(host)", "getaddrinfo(host)") + "m = SSLv3_method();"
    releases = {
        "10.04": {"net-1.0/net.c": FAULTY, "gone/a.c": RESOLVER},
        "12.04": {"net-1.2/net.c": later.replace("m = ", "void *m = "), "fresh/a.c": RESOLVER},
    }
    for label, files in releases.items():
        folders = sorted(write_package(tmp_path / label, files).iterdir())
        audit.store_scan(audit.scan(folders), label=label, store=tmp_path / "scans.db")
    return tmp_path / "scans.db"


def test_a_scan_comes_back_as_it_was_stored(faulty, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    assert audit.list_scans() == [] and not (tmp_path / "data").exists()
    scan = scan_json(faulty, "--store", "it's 1; DROP")
    assert (tmp_path / "data/prequel/scans.sqlite").exists()
    assert scan_json("--show", "1") == audit.load_scan("it's 1; DROP") == scan
    assert "it's 1; DROP" in run("sockscan", "--scans").stdout
    run("sockscan", "--delete", "1")
    assert "no stored scan is '1'" in error_of("sockscan", "--show", "1")


def test_a_comparison_follows_a_package_across_versions(store):
    changes = audit.compare_scans("10.04", 2, store=store)
    assert (changes["added_packages"], changes["removed_packages"]) == (["fresh"], ["gone"])
    assert [found["finding"]["rule"] for found in changes["new"]] == ["tls-old-protocol"]
    assert [found["finding"]["rule"] for found in changes["fixed"]] == ["obsolete-resolver"]
    assert {"name": "gethostbyname", "before": 1.0, "after": 0.5} in changes["indicators"]
    compare = ("sockscan", "--database", store, "--compare", "10.04", "12.04", "--fail-on")
    assert "1 new, 1 fixed, 2 unchanged." in run(*compare, "high").stdout
    run(*compare, "medium", status=1)


def test_trends_run_across_the_labelled_scans(store):
    assert {"name": "Obsolete resolver", "ratios": [1.0, 0.5]} in audit.trends(store=store)[
        "series"
    ]
    shown = run("sockscan", "--database", store, "--trends", "--count", "getaddrinfo").stdout
    assert shown.split()[3:] == ["10.04", "12.04", "getaddrinfo", "0.0%", "50.0%"]


def test_scans_stored_at_once_are_all_kept(faulty, tmp_path):
    scan, path = audit.scan([faulty]), tmp_path / "new.db"
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: audit.store_scan(scan, label=f"run {n}", store=path), range(8)))
    assert len(audit.list_scans(store=path)) == 8


@pytest.mark.parametrize(
    ("pragma", "advice"),
    [("user_version = 2", "has format 2"), ("application_id = 0", "some other database")],
)
def test_a_newer_or_foreign_store_is_refused_and_left_alone(store, faulty, pragma, advice):
    with closing(sqlite3.connect(store)) as database:
        database.execute(f"PRAGMA {pragma}")
    before = store.read_bytes()
    with pytest.raises(PrequelError, match=advice):
        audit.store_scan(audit.scan([faulty]), label="more", store=store)
    assert store.read_bytes() == before


def test_the_report_is_not_lost_when_the_store_cannot_be_used(faulty, tmp_path):
    (tmp_path / "notes.txt").write_text("not a database, but long enough to be looked at\n" * 9)
    done = run("sockscan", faulty, "--store", "x", "--database", tmp_path / "notes.txt", status=2)
    assert "cannot use" in done.stderr and "tls-no-verify" in done.stdout


def test_what_the_first_release_wrote_opens_whole(tmp_path):
    """`released/` holds a package, and the store, report and baseline that release wrote for it."""
    store = shutil.copy(RELEASED / "scans.sqlite", tmp_path)
    written = json.loads((RELEASED / "report.json").read_text())
    scan = audit.load_scan("first", store=store)
    assert [gap["kind"] for gap in scan["not_analysed"]] == ["earlier-version"]
    for format in ("csv", "sarif", "html"):
        assert "tls-no-verify" in audit.render(scan, format)
    assert "Incomplete" in run("sockscan", "--show", "first", "--database", store).stdout
    del scan["not_analysed"], scan["packages"][0]["connections"]
    del scan["summary"]["not_analysed"], scan["summary"]["connections"]
    del scan["packages"][0]["top_folder"]
    for finding in scan["packages"][0]["findings"]:
        assert [finding.pop(key) for key in ("status", "reason", "change")] == ["open", "", None]
    assert scan == written

    (package,) = audit.scan([RELEASED / "net.c"], baseline=RELEASED / "baseline.json")["packages"]
    accepted = {finding["fingerprint"] for finding in package["suppressed"]}
    assert accepted == {finding["fingerprint"] for finding in written["packages"][0]["findings"]}


def compared(tmp_path, before, after, **options):
    for label, files in (("old", before), ("new", after)):
        scan = audit.scan([write_package(tmp_path / label / "net", files)], **options)
        audit.store_scan(scan, label=label, store=tmp_path / "scans.db")
    changes = audit.compare_scans("old", "new", store=tmp_path / "scans.db")
    kinds = ("new", "fixed", "unresolved")
    return {
        kind: [it["finding"]["rule"] for it in changes[kind]] for kind in kinds if changes[kind]
    }


VERIFIED = FAULTY.replace("SSL_connect(ssl);", "SSL_set_verify(ssl, 1, 0); SSL_connect(ssl);")


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ({"net.c": FAULTY.replace("SSL_connect(ssl);", "int done = SSL_connect(ssl);")}, {}),
        ({"src/dial.c": FAULTY}, {}),
        ({"net.c": FAULTY.replace("dial", "call")}, {}),
        (
            {"net.c": VERIFIED},
            {"new": ["tls-no-hostname-check"], "unresolved": ["tls-no-verify"]},
        ),
        (
            {"net.c": VERIFIED.replace("SSL_set_v", "SSL_set1_host(ssl, host); SSL_set_v")},
            {"fixed": ["tls-no-verify"]},
        ),
        ({"net.py": ""}, {"unresolved": ["obsolete-resolver", "ipv4-only", "tls-no-verify"]}),
        (
            {"net.c": "\0" * 9, "other.c": ""},
            {"unresolved": ["obsolete-resolver", "ipv4-only", "tls-no-verify"]},
        ),
    ],
)
def test_only_a_fault_that_is_gone_is_fixed(tmp_path, after, expected):
    assert compared(tmp_path, {"net.c": FAULTY}, after) == expected


def test_archives_are_paired_by_their_top_folders(tmp_path):
    for version in ("1.0", "1.1"):
        archive = write_tar(tmp_path / f"v{version}.tar", {f"net-{version}/net.c": RESOLVER})
        audit.store_scan(audit.scan([archive]), label=version, store=tmp_path / "scans.db")
    changes = audit.compare_scans("1.0", "1.1", store=tmp_path / "scans.db")
    assert (changes["unchanged"], changes["added_packages"]) == (1, [])


def test_a_status_is_stored_and_reaches_a_baseline(store, tmp_path):
    show = ("--database", store, "--show", "10.04")
    run("sockscan", *show, "--mark", "net-1.0:net.c:5", "reported", "--reason", "Sent on Monday")
    assert "Status: reported. Sent on Monday" in run("sockscan", *show).stdout
    assert "one of open, " in error_of("sockscan", *show, "--mark", "net.c:5", "done")
    assert "no finding 'net.c:9'" in error_of("sockscan", *show, "--mark", "net.c:9", "open")

    baseline, folders = tmp_path / "baseline.json", sorted((tmp_path / "10.04").iterdir())
    run("sockscan", *show, "--write-baseline", baseline)
    run("sockscan", *folders, "--write-baseline", baseline)
    accepted = audit.scan(folders, baseline=baseline)["packages"][1]["suppressed"]
    assert [(it["status"], it["reason"]) for it in accepted] == [
        ("accepted", ""),
        ("accepted", ""),
        ("reported", "Sent on Monday"),
    ]


def test_a_scan_for_others_names_no_folder_of_this_machine(faulty, tmp_path):
    (tmp_path / "broken.tar.gz").write_text("damaged")
    twin = write_package(tmp_path / "other/faulty", {"net.c": RESOLVER})
    scan = audit.without_local_paths(audit.scan([faulty, twin, tmp_path / "broken.tar.gz"]))
    assert len({package["name"] for package in scan["packages"]}) == 2
    for format in ("json", "csv", "sarif", "html"):
        assert str(tmp_path.parent) not in audit.render(scan, format)
