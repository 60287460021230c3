"""Each resource, as a client uses it."""

import json
import sqlite3

import pytest

from server.sample import DRIVER, LOG, QUERY, RESOLVER, tarball
from support.commands import error_of, run
from support.folders import fill
from support.server import serving

KERNEL = "/repositories/kernel"
VERSIONS = {"from_revision": "v1.0", "to_revision": "v1.2"}


def test_repositories_show_their_index_and_releases(server, ids):
    server.run_job(f"{KERNEL}/index")
    [served] = server.get("/repositories")
    assert (served["commits"], served["index"]["state"]) == (7, "ready")
    releases = server.get(f"{KERNEL}/releases")
    assert [release["name"] for release in releases] == ["v1.0", "v1.1-rc1", "v1.1", "v1.2"]
    assert releases[0]["commit"] == ids["start"]


def test_a_commit_lists_its_files_and_gives_their_diffs_by_the_page(server, ids):
    server.run_job(f"{KERNEL}/index")
    commit = server.get(f"{KERNEL}/commits/{ids['net'][:8]}")
    assert (commit["id"], commit["release"], commit["parents"]) == (
        ids["net"],
        "v1.1",
        [ids["api"]],
    )
    assert [(file["path"], file["added"], file["removed"]) for file in commit["files"]] == [
        ("drivers/net/beta.c", 1, 1),
        ("drivers/net/wifi/alpha.c", 1, 1),
    ]
    [diff] = server.get(f"{KERNEL}/commits/{ids['net']}/diffs", offset=1)
    assert diff["path"] == "drivers/net/wifi/alpha.c" and not diff["truncated"]
    assert {"kind": "added", "text": "\treturn widget_acquire(1);"} in diff["hunks"][0]["lines"]
    [diff] = server.get(f"{KERNEL}/commits/{ids['net']}/diffs", limit=1, lines=2)
    assert diff["truncated"] and len(diff["hunks"][0]["lines"]) == 2


def test_a_huge_commit_with_every_kind_of_change(history):
    history.commit("Start", {"gone": "x\n", "old.c": DRIVER})
    many = {f"many/{number:04}.c": f"int n{number};\n" for number in range(400)}
    history.commit("Much", {"gone": None, "logo": b"\0\1", "old.c": None, "new.c": DRIVER, **many})
    history.git("remote", "add", "origin", "https://github.com/example/kernel.git")
    with serving("--repo", f"big={history.path}") as server:
        commit = server.get("/repositories/big/commits/HEAD")
        assert commit["url"] == f"https://github.com/example/kernel/commit/{commit['id']}"
        assert len(commit["files"]) == 403 and commit["files"][0]["added"] is None
        counted = server.get("/repositories/big/commits/HEAD", count_all=True)["files"]
        assert sum(file["added"] or 0 for file in counted) == 400
        gone, logo = server.get("/repositories/big/commits/HEAD/diffs", limit=2)
        assert (gone["status"], gone["removed"]) == ("deleted", 1)
        assert (logo["status"], logo["binary"], logo["hunks"]) == ("added", True, [])
        [moved] = server.get("/repositories/big/commits/HEAD/diffs", offset=402)
        assert (moved["status"], moved["old_path"], moved["hunks"]) == ("renamed", "old.c", [])


def test_symbols_are_completed_most_changed_first(server):
    completions = server.get(f"{KERNEL}/completions", prefix="widget_")
    assert completions == [
        {"name": "widget_get", "changes": 8},
        {"name": "widget_acquire", "changes": 4},
    ]
    assert server.get(f"{KERNEL}/completions", prefix="w") == []


def test_a_symbol_has_its_timeline(server, ids):
    events = server.get(f"{KERNEL}/symbol", name="widget_get")["events"]
    assert [(event["change"], event["commit"]["id"]) for event in events] == [
        ("added", ids["start"]),
        ("removed", ids["drop"]),
    ]


def test_a_query_runs_as_a_job(server, ids):
    def found(**request):
        job = server.run_job(f"{KERNEL}/queries", json={"query": QUERY, **request})
        return {commit["id"] for commit in job["result"]["query"]["commits"]}

    assert found() == {ids["net"], ids["sound"]}
    assert found(range="v1.1..v1.2") == found(exclude=["drivers"]) == {ids["sound"]}
    failed = server.run_job(f"{KERNEL}/queries", "failed", json={"query": QUERY, "range": "v9.."})
    assert "unknown revision" in failed["error"]


def test_a_malformed_query_is_placed_and_the_examples_are_well_formed(server):
    def error_in(query):
        return server.call("POST", "/queries/check", json={"query": query})["error"]

    assert error_in(QUERY.replace(" e;", " 1;"))["line"] == 2
    examples = server.get("/queries/examples")
    assert examples and [error_in(example["text"]) for example in examples] == [None] * len(
        examples
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_port_streams_its_issues_and_saves_a_report_with_a_patch(server, ids, encoding):
    files = [("log", ("log", LOG.encode(encoding))), ("files", ("src/mine.c", DRIVER))]
    *events, last = server.events(
        server.call("POST", f"{KERNEL}/ports", 202, files=files, data=VERSIONS)
    )
    assert [event["issue"]["symbol"] for event in events if event["type"] == "issue"] == [
        "widget_get"
    ]
    saved = server.get(f"/reports/{last['job']['result']['report']}")
    [issue] = saved["report"]["issues"]
    assert (saved["title"], issue["locations"][0]["file"]) == ("mine.c", "src/mine.c")
    assert issue["api_commit"]["id"] == ids["drop"]
    assert "+\treturn widget_acquire(1);" in saved["report"]["patch"]["diff"]
    assert "prequel-upload" not in json.dumps(saved)


def test_a_log_with_no_errors_fails_with_the_reason(server):
    job = server.run_job(f"{KERNEL}/ports", "failed", files={"log": "all is well\n"}, data=VERSIONS)
    assert "capture the whole failing build" in job["error"]


def test_reports_and_their_ticks_survive_a_restart(kernel, tmp_path):
    with serving("--repo", kernel, "--data", tmp_path) as server:
        job = server.run_job(
            f"{KERNEL}/ports", files={"log": LOG}, data={**VERSIONS, "title": "Mine"}
        )
        report = f"/reports/{job['result']['report']}"
        assert server.call("PUT", f"{report}/ticks/0")["ticked"] == [0]
        server.call("PUT", f"{report}/ticks/1", 404)
        before = server.get(report)
    with serving("--data", tmp_path) as server:
        assert server.get(report) == before
        assert [(each["title"], each["ticked"]) for each in server.get("/reports")] == [
            ("Mine", [0])
        ]
        assert server.call("DELETE", f"{report}/ticks/0")["ticked"] == []
        server.call("DELETE", report, 204)
        server.get(report, 404)
    with sqlite3.connect(tmp_path / "reports.sqlite") as store:
        store.execute("PRAGMA user_version = 2")
    assert "format version 2" in error_of("prequel", "serve", "--port", 0, "--data", tmp_path)


def test_uploaded_packages_are_scanned_stored_and_compared(tmp_path):
    def scan(label, **archives):
        files = [("files", (f"{name}.tar.gz", content)) for name, content in archives.items()]
        return server.run_job("/scans", files=files, data={"label": label})["result"]["scan"]

    scratch = tmp_path / "scratch"
    scratch.mkdir()
    with serving("--data", tmp_path, env={"TMPDIR": str(scratch)}) as server:
        old = scan("old", mail=tarball({"mail/net.c": RESOLVER}), broken=b"not an archive")
        new = scan("new", mail=tarball({"mail/net.c": "int fixed;\n"}))
        stored = server.get(f"/scans/{old}")
        [finding] = stored["packages"][0]["findings"]
        assert (finding["rule"], finding["file"], finding["line"]) == (
            "obsolete-resolver",
            "net.c",
            5,
        )
        assert [problem["path"] for problem in stored["problems"]] == ["broken.tar.gz"]
        assert len(server.get(f"/scans/{new}/comparison", before=old)["fixed"]) == 1
        assert server.get("/trends", expression="gethostbyname")["series"][0]["ratios"] == [1, 0]
        assert server.get(f"/scans/{old}/combination", expression="!gethostbyname")["count"] == 0
        assert server.get(f"/scans/{old}/download", format="sarif")["version"] == "2.1.0"
        assert finding["rule"] in [rule["id"] for rule in server.get("/rules")]
        server.get("/scans/99", 404)
    assert list(scratch.iterdir()) == []


def test_an_upload_is_scanned_as_the_command_line_scans_its_folder(server, tmp_path):
    files = {
        "mail.tar.gz": tarball({"mail/net.c": RESOLVER}),
        "mail.tar.gz.asc": b"signature",
        "notes.txt": b"Notes.",
        "bad.dsc": b"Not a description.",
        "pool/i/irc.tar.gz": tarball({"irc/net.c": RESOLVER}),
        "news_1.0-1.debian.tar.gz": tarball({"debian/rules": ""}),
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)

    def outline(scan):
        found = {package["name"]: len(package["findings"]) for package in scan["packages"]}
        return found, sorted(gap["path"].rpartition("/")[2] for gap in scan["not_analysed"])

    scan = server.scan(files)
    found, skipped = outline(server.get(f"/scans/{scan}"))
    assert found == {"mail": 1, "irc": 1}
    assert {"bad.dsc", "news_1.0-1.debian.tar.gz"} <= set(skipped)
    printed = run("sockscan", tmp_path, "--format", "json").stdout
    assert outline(json.loads(printed)) == (found, skipped)
    [listed] = (entry for entry in server.get("/scans") if entry["id"] == scan)
    assert (listed["files"], listed["not_analysed"]) == (2, len(skipped))


def test_no_download_has_a_path_of_the_server(tmp_path):
    packages = [fill(tmp_path / it / "mail", {"net.c": RESOLVER}) for it in ("old", "new")]
    run("sockscan", *packages, "--store", "local", "--database", tmp_path / "scans.sqlite")
    with serving("--data", tmp_path) as server:
        for format in ("json", "csv", "sarif", "html"):
            text = server.http.get("/scans/1/download", params={"format": format}).text
            assert "net.c" in text and str(tmp_path) not in text
        hit, _ = (found := server.get("/search/findings"))["findings"]
        assert str(tmp_path) not in str(found)
        review = {"package": hit["package"], "fingerprint": hit["finding"]["fingerprint"]}
        server.call("POST", "/scans/1/reviews", json=review | {"status": "confirmed"})


def test_tarballs_beside_a_few_scripts_are_scanned(server):
    files = {"all/mail.tar.gz": tarball({"mail/net.c": RESOLVER}), "all/fetch.sh": "true\n"}
    scan = server.scan(files | {"all/sort.py": "print()\n"})
    assert server.get(f"/scans/{scan}")["summary"]["findings"] == 1
    server.call("DELETE", f"/scans/{scan}", 204)
