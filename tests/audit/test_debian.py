"""Debian source packages, from a repository that the test builds on disk."""

import hashlib
import shutil
import subprocess

import pytest

from prequel import PrequelError
from prequel._library import audit
from support.audit import places, scan_json, write_package
from support.commands import error_of, run

PATCHED = [("obsolete-resolver", "net.c", 2), ("obsolete-resolver", "net.c", 3)]


@pytest.fixture
def mirror(pool, tmp_path):
    """The pool as the release `sid` of a mirror."""
    mirror = shutil.copytree(pool, tmp_path / "mirror")
    listing = (pool / "Sources").read_text()
    digest = hashlib.sha256(listing.encode()).hexdigest()
    release = (
        "Label: Debian\nSuite: sid\nDate: Sun, 13 Sep 2020 12:26:40 UTC\nComponents: main\n"
        f"SHA256:\n {digest} {len(listing)} main/source/Sources\n"
    )
    write_package(mirror / "dists/sid", {"Release": release, "main/source/Sources": listing})
    return mirror


@pytest.fixture
def local_apt(mirror, tmp_path, monkeypatch):
    """Points apt at the mirror, and at nothing else."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    for folder in ("etc/apt/apt.conf.d", "var/lib/apt/lists/partial", "var/cache/apt"):
        (tmp_path / folder).mkdir(parents=True)
    files = {
        "etc/apt/sources.list": f"deb-src [trusted=yes] file:{mirror} sid main\n",
        "status": "",
        "apt.conf": f'Dir "{tmp_path}";\nDir::State::status "{tmp_path}/status";\n'
        'APT::Sandbox::User "root";\n',
    }
    write_package(tmp_path, files)
    monkeypatch.setenv("APT_CONFIG", str(tmp_path / "apt.conf"))
    subprocess.run(["apt-get", "update"], check=True, capture_output=True)


def test_a_dsc_file_is_scanned_with_its_patches_applied(pool):
    before = sorted(pool.iterdir())
    (package,) = audit.scan([pool / "alpha_1.0-1.dsc"])["packages"]
    assert (package["name"], package["version"], places(package)) == ("alpha", "1.0-1", PATCHED)
    assert sorted(pool.iterdir()) == before


def test_a_dsc_file_names_the_tarball_that_it_lacks(pool):
    with pytest.raises(PrequelError, match=r"broken_1\.0\.orig\.tar\.gz is missing"):
        audit.scan([pool / "broken_1.0-1.dsc"])


@pytest.mark.usefixtures("local_apt")
def test_a_failed_download_is_reported_and_the_rest_go_on():
    scan = scan_json("--apt-section", "net", "--apt", "other", "--apt", "absent", "--apt=-o")
    assert {p["name"]: places(p) for p in scan["packages"]} == {"other": PATCHED, "alpha": PATCHED}
    assert [p["path"] for p in scan["problems"]] == ["apt:absent", "apt:-o", "apt:broken"]


@pytest.mark.usefixtures("local_apt")
def test_an_unknown_section_lists_the_known_ones():
    with pytest.raises(PrequelError, match="it has mail, net"):
        audit.scan(apt_sections=["nett"])


@pytest.mark.usefixtures("local_apt")
def test_a_release_is_scanned_once_and_ranked(mirror):
    report = run("sockscan", "--debian", "sid").stdout
    assert report.startswith("1. alpha:net.c:2: low: obsolete-resolver (high confidence)")
    assert "2. " not in report and "apt:broken: apt-get failed" in report

    # Nothing is fetched again, unless it failed and the user asks.
    (mirror / "alpha_1.0.orig.tar.gz").unlink()
    (mirror / "broken_1.0-1.dsc").unlink()
    assert run("sockscan", "--debian", "sid").stdout == report
    again = run("sockscan", "--debian", "sid", "--retry").stdout
    assert again != report and again.startswith("1. alpha")


@pytest.mark.usefixtures("local_apt")
def test_a_release_that_the_mirror_lacks_is_an_error():
    assert "apt-get failed" in error_of("sockscan", "--debian", "woody")
    assert "not a Debian release" in error_of("sockscan", "--debian", "../x")
