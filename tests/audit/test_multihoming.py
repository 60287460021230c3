"""Runs the servers that the udp-multihoming rule judges, to see that it judges rightly."""

import shutil
import socket
import subprocess
from pathlib import Path

import pytest

from prequel._library import audit

SOURCES = Path(__file__).with_name("udp")
ASKED = "127.0.0.2"


def answering_address(program):
    with (
        subprocess.Popen([program, "0"], stdout=subprocess.PIPE) as server,
        socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as client,
    ):
        client.bind(("127.0.0.1", 0))
        client.settimeout(30)
        client.sendto(b"ping", (ASKED, int(server.stdout.readline())))
        data, (address, _) = client.recvfrom(64)
    assert data == b"ping"
    return address


@pytest.mark.parametrize(
    ("source", "answers_from", "flagged"), [("naive.c", "127.0.0.1", [12]), ("fixed.c", ASKED, [])]
)
def test_the_flagged_server_is_the_one_that_answers_wrongly(
    tmp_path, source, answers_from, flagged
):
    for name in (source, "listen.h"):
        shutil.copy(SOURCES / name, tmp_path)
    subprocess.run(["gcc", source, "-o", "server"], cwd=tmp_path, check=True)
    assert answering_address(tmp_path / "server") == answers_from
    findings = audit.scan([tmp_path])["packages"][0]["findings"]
    assert [it["line"] for it in findings if it["rule"] == "udp-multihoming"] == flagged
