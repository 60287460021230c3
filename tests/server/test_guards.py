"""Who may use the server, and what a request can reach."""

import http.client
import json
import re

import pytest

from prequel._server.guard import access_for
from server.sample import DRIVER, LOG
from support.commands import error_of
from support.server import serving

TOKEN = "sixteen-characters-or-more"
PORT = "/repositories/kernel/ports"


def test_it_listens_on_loopback_and_needs_no_token_there(server):
    assert server.url.startswith("http://127.0.0.1:")
    assert [served["name"] for served in server.get("/repositories")] == ["kernel"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9"}, 200),
        ({"Host": "[::1]:9"}, 200),
        ({"Host": "rebound.example"}, 403),
        ({"Host": "localhost.rebound.example"}, 403),
        ({"Host": "[broken"}, 403),
        ({"Host": "localhost:9", "Origin": "http://localhost:9"}, 200),
        ({"Host": "localhost:9", "Origin": "http://localhost:10"}, 403),
        ({"Origin": "https://elsewhere.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_host_and_origin_are_checked(server, headers, status):
    server.call("GET", "/reports", status, headers=headers)


def test_with_a_token_only_health_answers_without_it():
    with serving("--allow-host", "Prequel.example", env={"PREQUEL_TOKEN": TOKEN}) as server:
        assert TOKEN not in server.output()
        for wrong in ("", "Bearer wrong", f"Basic {TOKEN}", "Bearer é".encode()):
            refusal = server.call("GET", "/reports", 401, headers={"Authorization": wrong})
            assert refusal["code"] == "token-needed"
        headers = {"Authorization": f"Bearer {TOKEN}", "Host": "prequel.example"}
        server.call("GET", "/reports", headers=headers)


def test_a_server_that_others_can_reach_makes_a_token():
    with serving("--allow-host", "prequel.example") as server:
        token = re.search(r"Token: (\S+)", server.output())[1]
        server.get("/reports", 401)
        server.call("GET", "/reports", headers={"Authorization": f"Bearer {token}"})


@pytest.mark.parametrize(
    ("address", "needs_token"),
    [("127.0.0.1", False), ("::1", False), ("0.0.0.0", True), ("::", True), ("192.0.2.1", True)],
)
def test_any_address_beyond_loopback_needs_a_token(address, needs_token):
    assert bool(access_for(address, (), None).token) == needs_token


def test_only_configured_repositories_can_be_named(server, kernel):
    refusal = server.get("/search/commits", 404, repository=str(kernel))
    assert "served: kernel" in refusal["message"]


def test_errors_do_not_show_the_servers_paths(server, kernel):
    message = server.get("/repositories/kernel/commits/v9", 404)["message"]
    assert "unknown revision 'v9' in kernel" in message and str(kernel.parent) not in message


@pytest.mark.parametrize("option", ["build", "source", "index"])
def test_a_port_takes_no_command_and_no_path(server, option):
    refusal = server.call("POST", PORT, 422, files={"log": LOG}, data={option: "true"})
    assert refusal["message"].startswith(f"{option}:")


@pytest.mark.parametrize("name", ["../escape.c", "src/../../escape.c", "..\\escape.c", "."])
def test_an_upload_stays_in_its_folder(server, name):
    refusal = server.call("POST", "/scans", 400, files={"files": (name, DRIVER)})
    assert "relative path" in refusal["message"]


@pytest.mark.parametrize("climb", ["", "/../../../../../.."])
def test_a_log_cannot_read_the_servers_files(server, tmp_path, climb):
    private = tmp_path / "private.c"
    private.write_text(DRIVER.replace("(1)", "(not_for_clients)"))
    log = LOG.replace("/home/me/mine/src/mine.c", f"{climb}{private}".lstrip("/" * bool(climb)))
    for driver in ([], [("files", ("other.c", DRIVER))]):
        job = server.run_job(
            PORT, files=[("log", ("log", log)), *driver], data={"from_revision": "v1.0"}
        )
        report = server.get(f"/reports/{job['result']['report']}")
        assert report["issue_count"] == 1 and "not_for_clients" not in json.dumps(report)


def test_an_upload_over_the_limit_is_refused_before_it_is_sent(server):
    limit = server.get("/service")["limits"]["upload_bytes"]
    connection = http.client.HTTPConnection(server.url.removeprefix("http://"))
    headers = {"Content-Type": "multipart/form-data; boundary=x", "Content-Length": str(limit + 1)}
    connection.request("POST", "/api/v1/scans", headers=headers)
    response = connection.getresponse()
    assert response.status == 413 and "256 MiB" in json.load(response)["message"]
    connection.close()


def test_a_body_that_states_no_length_is_limited_too(server):
    chunks = (b" " * 2**16 for _ in range(17))
    headers = {"Content-Type": "application/json"}
    refusal = server.call("POST", "/queries/check", 413, content=chunks, headers=headers)
    assert refusal["code"] == "too-large"


def test_a_log_over_the_limit_is_refused(server):
    log = b" " * (server.get("/service")["limits"]["log_bytes"] + 1)
    assert "32 MiB" in server.call("POST", PORT, 413, files={"log": log})["message"]


def test_a_server_that_cannot_start_says_why(server, kernel, tmp_path, monkeypatch):
    serve = ("prequel", "serve", "--port")
    assert "another --host or --port" in error_of(*serve, server.url.rpartition(":")[2])
    assert "not a git repository" in error_of(*serve, 0, "--repo", tmp_path)
    assert "--repo NAME=DIR" in error_of(*serve, 0, "--repo", kernel, "--repo", kernel)
    assert "scheme, host and port" in error_of(*serve, 0, "--elasticsearch", "nonsense")
    monkeypatch.setenv("PREQUEL_TOKEN", "short")
    assert "16 or more" in error_of(*serve, 0)
