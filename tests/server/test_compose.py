"""docker-compose.yml, as Compose itself reads it. No Docker engine is needed."""

import os
from pathlib import Path

import yaml

from support.commands import run

PROJECT = Path(__file__).parents[2]


def test_only_prequel_is_published_and_only_with_a_token(tmp_path):
    command = ("docker-compose", "config")
    env = {**os.environ, "PREQUEL_REPO": str(tmp_path), "PREQUEL_TOKEN": ""}
    assert "PREQUEL_TOKEN" in run(*command, cwd=PROJECT, env=env, status=1).stderr
    env["PREQUEL_TOKEN"] = "sixteen-characters-or-more"
    services = yaml.safe_load(run(*command, cwd=PROJECT, env=env).stdout)["services"]
    # Compose 1 writes a port as text, and Compose 2 as a table.
    [port] = services["prequel"]["ports"]
    assert "127.0.0.1" in str(port)
    assert "ports" not in services["elasticsearch"]
    repository = services["prequel"]["volumes"][0]
    assert (repository["source"], repository["read_only"]) == (str(tmp_path), True)
