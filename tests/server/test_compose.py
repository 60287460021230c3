"""docker-compose.yml, as Compose itself reads it. No Docker engine is needed."""

import json
import os
import shutil
from pathlib import Path

from support.commands import run

PROJECT = Path(__file__).parents[2]


def compose(folder):
    if installed := shutil.which("docker-compose"):
        return installed
    run("micromamba", "create", "-qy", "-p", folder, "-c", "conda-forge", "docker-compose")
    return folder / "bin/docker-compose"


def test_only_prequel_is_published_and_only_with_a_token(tmp_path):
    command = (compose(tmp_path / "compose"), "config", "--format", "json")
    env = {**os.environ, "PREQUEL_REPO": str(tmp_path), "PREQUEL_TOKEN": ""}
    assert "PREQUEL_TOKEN" in run(*command, cwd=PROJECT, env=env, status=1).stderr
    env["PREQUEL_TOKEN"] = "sixteen-characters-or-more"
    services = json.loads(run(*command, cwd=PROJECT, env=env).stdout)["services"]
    assert [port["host_ip"] for port in services["prequel"]["ports"]] == ["127.0.0.1"]
    assert "ports" not in services["elasticsearch"]
    repository = services["prequel"]["volumes"][0]
    assert (repository["source"], repository["read_only"]) == (str(tmp_path), True)
