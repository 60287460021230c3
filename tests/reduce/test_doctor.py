import json
import subprocess
import sys

DOCTOR = [sys.executable, "-c", "from prequel._cli.main import prequel; prequel()", "doctor"]


def test_programs_are_found_missing_or_broken(tmp_path, monkeypatch):
    for name, script in {"spatch": "echo spatch version 1.3.0", "mkid": "exit 1"}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    report = json.loads(subprocess.check_output([*DOCTOR, "--json"]))
    states = {found["name"]: (found["status"], found["version"]) for found in report["programs"]}
    assert states["spatch"] == ("found", "1.3.0")
    assert (states["mkid"], states["make"]) == (("broken", None), ("missing", None))
    text = subprocess.check_output(DOCTOR, text=True)
    assert "apt install id-utils make" in text and "coccinelle\n" not in text
