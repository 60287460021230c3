"""Schemathesis sends generated requests, well formed and not, to every route."""

import json
import subprocess

from server.sample import LOG, RESOLVER
from support.server import serving

CHECKS = "not_a_server_error,response_schema_conformance,content_type_conformance"


def test_no_request_causes_a_server_error_or_an_undocumented_body(kernel, ids, tmp_path):
    with serving("--repo", kernel, "--data", tmp_path) as server:
        port = server.run_job(
            "/repositories/kernel/ports", files={"log": LOG}, data={"from_revision": "v1.0"}
        )
        scan = server.run_job("/scans", files={"files": ("net.c", RESOLVER)})
        # With names that exist, requests get past "not found" to the code behind it.
        known = {
            "path.repository": "kernel",
            "path.revision": ids["net"],
            "path.job": port["id"],
            "path.report": port["result"]["report"],
            "path.scan": scan["result"]["scan"],
        }
        lines = (f'"{name}" = {json.dumps(value)}\n' for name, value in known.items())
        (tmp_path / "schemathesis.toml").write_text("[parameters]\n" + "".join(lines))
        # Deleting goes last, since it takes those things away.
        for methods in ("--exclude-method", "--include-method"):
            command = [
                "schemathesis",
                "run",
                f"{server.url}/api/v1/openapi.json",
                methods,
                "DELETE",
            ]
            options = [
                "--checks",
                CHECKS,
                "--phases=coverage,fuzzing",
                "--max-examples=15",
                "--seed=1",
            ]
            done = subprocess.run(
                [*command, *options], cwd=tmp_path, capture_output=True, text=True
            )
            assert done.returncode == 0, done.stdout + done.stderr
