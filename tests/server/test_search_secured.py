"""Elasticsearch as it is deployed: behind TLS, with a password or an API key."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from server.sample import RESOLVER
from support.cluster import PASSWORD, running_secured_node
from support.commands import error_of, run_json
from support.server import serving

pytestmark = pytest.mark.xdist_group("elasticsearch")
KEY = "PREQUEL_ELASTICSEARCH_API_KEY"


@pytest.fixture(scope="module")
def node():
    with running_secured_node() as node:
        yield node


def key_for(node, *privileges):
    role = {"indices": [{"names": ["prequel-*"], "privileges": privileges}]}
    return node.client.security.create_api_key(name="test", role_descriptors={"it": role})[
        "encoded"
    ]


def search(url, kernel):
    return "prequel", "search", "leak", "--repo", kernel, "--elasticsearch", url


def test_a_key_with_the_documented_rights_searches_commits_and_findings(node, kernel, tmp_path):
    env = {"SSL_CERT_FILE": str(node.authority), KEY: key_for(node, "read", "write", "manage")}
    options = ("--repo", kernel, "--data", tmp_path, "--elasticsearch", node.url)
    with serving(*options, env=env) as server:
        assert server.get("/search/commits", q="leak")["total"] == 3
        scan = server.run_job("/scans", files={"files": ("net.c", RESOLVER)})["result"]["scan"]
        [hit] = server.get("/search/findings", q="gethostbyname")["findings"]
        assert hit["finding"]["rule"] == "obsolete-resolver"
        server.call("DELETE", f"/scans/{scan}", 204)
        assert server.get("/search/findings", q="gethostbyname")["total"] == 0


def test_a_password_may_be_in_the_address(node, kernel):
    url = node.url.replace("//", f"//admin:{PASSWORD}@")
    env = {**os.environ, "SSL_CERT_FILE": str(node.authority)}
    assert run_json(*search(url, kernel), env=env)["total"] == 3


def test_each_mistake_in_the_settings_is_named(node, kernel, tmp_path):
    def error_with(**settings):
        env = {**os.environ, "SSL_CERT_FILE": str(node.authority), **settings}
        return " ".join(error_of(*search(node.url, kernel), env=env).split())

    assert f"check the password or {KEY}" in error_with()
    assert "read, write and manage" in error_with(**{KEY: key_for(node, "read")})
    assert "set SSL_CERT_FILE to the authority" in error_with(SSL_CERT_FILE="")
    assert "certificates in PEM" in error_with(SSL_CERT_FILE=str(tmp_path / "missing"))


def test_a_server_that_refuses_this_client_is_said_to_be_of_another_version(node, kernel):
    # The node's own answer to a client that it does not support, played back to the real one.
    future = "application/vnd.elasticsearch+json; compatible-with=99"
    refusal = node.client.options(ignore_status=400).perform_request(
        "GET", "/", headers={"accept": future}
    )
    body = json.dumps(refusal.body).encode()

    class Refusing(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(refusal.meta.status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Refusing) as other:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        message = error_of(*search(f"http://127.0.0.1:{other.server_port}", kernel))
        other.shutdown()
    assert "Elasticsearch 8 and 9" in " ".join(message.split()) and "wildcard" not in message
