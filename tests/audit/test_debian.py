"""Debian source packages, from a repository that the test builds on disk."""

import subprocess

import pytest

from prequel import PrequelError
from prequel._library import audit
from support.audit import places, scan_json, write_package

PATCHED = [("obsolete-resolver", "net.c", 2), ("obsolete-resolver", "net.c", 3)]


@pytest.fixture
def local_apt(pool, tmp_path, monkeypatch):
    """Points apt at the pool, and at nothing else."""
    for folder in ("etc/apt/apt.conf.d", "var/lib/apt/lists/partial", "var/cache/apt"):
        (tmp_path / folder).mkdir(parents=True)
    files = {
        "etc/apt/sources.list": f"deb-src [trusted=yes] file:{pool} ./\n",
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
