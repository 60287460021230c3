"""A missing or old tool is named before anything is built."""

import os
import tomllib
from pathlib import Path

from support.commands import run

ROOT = Path(__file__).parents[2]


def test_debian_12_s_own_rust_is_refused_at_once(tmp_path):
    (tmp_path / "cargo").write_text("#!/bin/sh\necho cargo 1.65.0\n")
    (tmp_path / "cargo").chmod(0o755)
    path = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    needed = tomllib.loads((ROOT / "Cargo.toml").read_text())["workspace"]["package"]

    for target in ("demo", "install"):
        said = run("make", target, cwd=ROOT, env=os.environ | path, status=2).stderr
        assert f"needs Rust, version {needed['rust-version']} or later, and this is 1.65.0" in said
