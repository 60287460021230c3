import os
import tarfile
import zipfile

import pytest
import zstandard

from prequel import PrequelError
from prequel._library import audit
from support.audit import RESOLVER, places, scan_json, write_package, write_tar
from support.commands import error_of, run

FOUND = [("obsolete-resolver", "src/net.c", 2)]


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def only_package(path, **options):
    (package,) = audit.scan([path], **options)["packages"]
    return package


@pytest.mark.parametrize("suffix", ["tar", "tar.gz", "tar.bz2", "tar.xz", "zip"])
def test_an_archive_reads_as_its_folder_does(tmp_path, suffix):
    files, path = {"./net-1.0/src/net.c": RESOLVER}, tmp_path / f"net 1.0.{suffix}"
    write_zip(path, files) if suffix == "zip" else write_tar(path, files, f"w:{suffix[4:]}")
    package = only_package(path)
    assert (package["name"], places(package)) == ("net 1.0", FOUND)


def test_a_zstd_tarball_is_read_and_one_cut_short_is_refused(tmp_path):
    files = {"net/src/net.c": RESOLVER, "net/data": os.urandom(400_000).hex()}
    packed = zstandard.compress(write_tar(tmp_path / "plain", files).read_bytes())
    (tmp_path / "net.tar.zst").write_bytes(packed)
    package = only_package(tmp_path / "net.tar.zst")
    assert (package["name"], places(package)) == ("net", FOUND)
    (tmp_path / "net.tar.zst").write_bytes(packed[: len(packed) // 2])
    assert "the archive is damaged" in error_of("sockscan", tmp_path / "net.tar.zst")


def test_a_single_file_is_a_package_even_if_named_like_a_test(tmp_path):
    write_package(tmp_path, {"test_net.cpp": RESOLVER})
    package = only_package(tmp_path / "test_net.cpp")
    assert places(package) == [("obsolete-resolver", "test_net.cpp", 2)]
    assert (package["languages"], package["lines"]) == ({"C++": 1}, 3)


@pytest.mark.parametrize("kind", ["tar", "tar.gz", "tar.xz", "zip", "garbage"])
def test_a_corrupt_archive_is_reported_and_the_scan_goes_on(tmp_path, faulty, kind):
    files = {f"p/{number}.c": os.urandom(4000).hex() for number in range(4)}
    broken = tmp_path / f"broken.{kind}"
    if kind.startswith("tar"):
        write_tar(broken, files, f"w:{kind[4:]}")
    else:
        write_zip(broken, files)
    whole = broken.read_bytes()
    broken.write_bytes(b"\x1f\x8bnot really" if kind == "garbage" else whole[: len(whole) // 2])
    scan = audit.scan([broken, faulty])
    assert [package["name"] for package in scan["packages"]] == ["faulty"]
    assert [problem["path"] for problem in scan["problems"]] == [str(broken)]


def test_the_command_warns_of_what_it_skips_and_fails_only_with_nothing_left(tmp_path, faulty):
    broken = tmp_path / "broken.tar.gz"
    broken.write_text("<html>Not found</html>")
    assert "broken.tar.gz: the archive is damaged" in run("sockscan", broken, faulty).stderr
    assert "broken.tar.gz: the archive is damaged" in error_of("sockscan", broken)
    assert "absent does not exist" in error_of("sockscan", faulty, tmp_path / "absent")


def test_unreadable_files_are_reported_and_the_rest_is_scanned(tmp_path):
    folder = write_package(tmp_path / "p", {"src/net.c": RESOLVER, "../outside.c": RESOLVER})
    (folder / "dangling.c").symlink_to("nowhere.c")
    (folder / "away.c").symlink_to("../outside.c")
    (folder / "twin.c").symlink_to("src/net.c")
    (folder / "loop").symlink_to(".")
    os.mkfifo(folder / "pipe.c")
    with (folder / "huge.c").open("wb") as huge:
        huge.truncate(33 << 20)
    (folder / "deep.c").write_text("void f(void) { socket(" + "(" * 100_000 + "); }")
    scan = scan_json(folder)
    assert places(scan["packages"][0]) == FOUND
    reported = [problem["path"].rpartition(" ")[2] for problem in scan["problems"]]
    assert reported == ["away.c", "dangling.c", "deep.c:1", "huge.c", "pipe.c"]


def test_a_name_that_is_not_utf8_is_scanned(tmp_path):
    write_package(tmp_path, {os.fsdecode(b"caf\xe9.c"): RESOLVER})
    assert "caf\N{REPLACEMENT CHARACTER}.c:2:5" in run("sockscan", tmp_path).stdout


def test_paths_that_leave_an_archive_are_skipped_and_nothing_is_written(tmp_path):
    files = {"p/src/net.c": RESOLVER, "../up.c": RESOLVER, f"{tmp_path}/absolute.c": RESOLVER}
    (tmp_path / "work").mkdir()
    archive = write_tar(tmp_path / "work/p.tar", files)
    scan = scan_json(archive, cwd=archive.parent)
    assert (places(scan["packages"][0]), len(scan["problems"])) == (FOUND, 2)
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["p.tar", "work"]


def test_an_archive_over_the_limit_is_refused_by_its_header(tmp_path):
    entry = tarfile.TarInfo("p/data.bin")
    entry.size = 5 << 30
    (tmp_path / "big.tar").write_bytes(entry.tobuf() + bytes(2048))
    with pytest.raises(PrequelError, match="4 GiB unpacked"):
        audit.scan([tmp_path / "big.tar"])


def test_a_git_revision_is_read_without_a_checkout(history):
    history.commit("Old", {"src/net.c": RESOLVER, "README": "text", "empty.c": ""}, tag="v1")
    history.commit("New", {"src/net.c": "int x;\n"})
    old = only_package(history.path, revision="v1")
    assert (old["version"], places(old)) == ("v1", FOUND)
    assert places(only_package(history.path, revision="HEAD")) == []
    assert "cannot find revision v9" in error_of("sockscan", history.path, "--rev", "v9")
    assert only_package(history.path / ".git", revision="v1")["name"] == history.path.name


def test_tests_bundled_libraries_and_probes_are_set_apart(tmp_path):
    others = ["tests/a.c", "src/net_test.c", "third_party/x/y.c", "zlib-1.3/zutil.c", "conftest.c"]
    own = ["src/net.c", "src/attest.c", "src/openssl/backend.c"]
    folder = write_package(tmp_path / "tests", dict.fromkeys(own + others, RESOLVER))
    package = only_package(folder)
    assert package["indicators"] == {"gethostbyname": 3}
    assert {place["path"]: place["reason"] for place in package["set_apart"]} == {
        "conftest.c": "probe",
        "src/net_test.c": "test",
        "tests": "test",
        "third_party": "bundled",
        "zlib-1.3": "bundled",
    }
    everything = only_package(folder, all_code=True, exclude=["openssl", "*/attest.c"])
    assert everything["indicators"] == {"gethostbyname": 6}


def test_packages_of_one_name_are_told_apart_by_their_paths(tmp_path):
    write_package(tmp_path, {"a/src/x.c": RESOLVER, "b/src/x.c": RESOLVER})
    scan = scan_json("a/src", "b/src", cwd=tmp_path)
    assert [package["name"] for package in scan["packages"]] == ["a/src", "b/src"]
