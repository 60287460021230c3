"""Both ways of installing give a whole product, in a clean environment outside the checkout."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import httpx
import pytest

from demo import prepare
from support.commands import run
from support.server import serving

ROOT = Path(__file__).parents[2]
RESOLVER = '#include <netdb.h>\nvoid find(void) { gethostbyname("a"); }\n'


def from_wheel(environment, tmp_path):
    run("maturin", "build", "--release", "--out", tmp_path / "dist", cwd=ROOT)
    [wheel] = (tmp_path / "dist").glob("*.whl")
    # Debian 12 has version 2.36 of the C library, and the stable ABI serves any later Python.
    tags = re.fullmatch(r"prequel_port-.*-cp311-abi3-manylinux_2_(\d+)_.*", wheel.name)
    assert int(tags[1]) <= 36
    run("uv", "pip", "install", "--python", environment / "bin/python", wheel)


def from_git(environment, tmp_path):
    # Sharing the compiled dependencies changes only how long it takes.
    quick = {
        "CARGO_TARGET_DIR": str(ROOT / "target"),
        # Cargo keeps our crates apart when they have a wrapper. Otherwise what is built from
        # pip's clone would later pass for the checkout's own code.
        "RUSTC_WORKSPACE_WRAPPER": "env",
        "MATURIN_PEP517_ARGS": f"--config '{ROOT}/.cargo/unoptimised.toml'",
    }
    install = ["--python", environment / "bin/python", "install", "--no-compile"]
    run(sys.executable, "-m", "pip", *install, f"git+{ROOT.as_uri()}", env=os.environ | quick)


@pytest.mark.parametrize("install", [from_wheel, from_git])
def test_port_sockscan_and_the_ui_work_without_rust_or_node(install, tmp_path, monkeypatch):
    environment, tools = tmp_path / "environment", tmp_path / "tools"
    run(sys.executable, "-m", "venv", "--without-pip", environment)
    install(environment, tmp_path)
    demo = prepare(tmp_path / "demo")
    (tmp_path / "net.c").write_text(RESOLVER)
    tools.mkdir()
    for name in ("prequel", "sockscan"):
        (tools / name).symlink_to(environment / "bin" / name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setenv("PATH", str(tools))
    assert not any(map(shutil.which, ("cargo", "node", "git")))

    assert re.fullmatch(r"prequel [\d.]+\n", run("prequel", "--version").stdout)
    report = run("prequel", "port", demo.log, "--source", demo.driver, "--repo", demo.kernel)
    assert "strscpy" in report.stdout
    [package] = json.loads(run("sockscan", "net.c", "--format", "json").stdout)["packages"]
    assert [finding["rule"] for finding in package["findings"]] == ["obsolete-resolver"]
    assert "obsolete-resolver" in run("sockscan", "net.c", "--format", "html").stdout
    with serving("--repo", demo.kernel) as server:
        page = httpx.get(server.url, trust_env=False).text
        script = re.findall(r'src="(/[^"]+\.js)"', page)[-1]
        assert (
            "javascript" in httpx.get(server.url + script, trust_env=False).headers["content-type"]
        )
        assert server.get("/repositories")
