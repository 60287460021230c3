"""A real Elasticsearch cluster of two nodes on loopback: one that does everything, one for data."""

import json
import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from elasticsearch import ApiError, Elasticsearch, TransportError

VERSION = "9.1.4"
ARTIFACT = f"org.elasticsearch.distribution.integ-test-zip:elasticsearch:{VERSION}:zip"
JAVA_VERSION = 25
JAVA_OPTIONS = "-Xms512m -Xmx512m -XX:TieredStopAtLevel=1"
START_SECONDS = 600
SETTINGS = {
    "cluster.name": "prequel-tests",
    "network.host": "127.0.0.1",
    "xpack.security.enabled": False,
    "cluster.routing.allocation.disk.threshold_enabled": False,
    "telemetry.agent.cloud_provider": "NONE",
    "telemetry.agent.disable_send": True,
}


def free_ports(count):
    with ExitStack() as stack:
        sockets = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [listener.getsockname()[1] for listener in sockets]


def unpack(folder):
    """Maven keeps the download, so only the first run needs the network."""
    fetch = ["dependency:copy", f"-Dartifact={ARTIFACT}", f"-DoutputDirectory={folder}"]
    subprocess.run(["mvn", "--quiet", "--batch-mode", *fetch], cwd=folder, check=True)
    shutil.unpack_archive(folder / f"elasticsearch-{VERSION}.zip", folder)
    home = folder / f"elasticsearch-{VERSION}"
    for script in (home / "bin").iterdir():
        script.chmod(0o755)
    return home


def find_java(folder):
    if chosen := os.environ.get("ES_JAVA_HOME"):
        return Path(chosen)
    for release in sorted(Path("/usr/lib/jvm").glob("*/release")):
        if f'JAVA_VERSION="{JAVA_VERSION}' in release.read_text():
            return release.parent
    if not shutil.which("micromamba"):
        raise RuntimeError(f"set ES_JAVA_HOME to a JDK {JAVA_VERSION}, or install micromamba")
    install = ["create", "-qy", "--always-copy", "-p", folder / "jdk", "-c", "conda-forge"]
    subprocess.run(["micromamba", *install, f"openjdk={JAVA_VERSION}"], check=True)
    return folder / "jdk/lib/jvm"


def unprivileged(folder):
    """Options for `Popen`. Elasticsearch refuses to run as root."""
    if os.geteuid() != 0:
        return {}
    nobody = pwd.getpwnam("nobody")
    subprocess.run(["chown", "-R", f"{nobody.pw_uid}:{nobody.pw_gid}", folder], check=True)
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


class Node:
    def __init__(self, home, java, name, settings):
        self.name = name
        self.url = f"http://127.0.0.1:{settings['http.port']}"
        folder = home.parent / name
        config = shutil.copytree(home / "config", folder / "config")
        places = {"path.data": str(folder / "data"), "path.logs": str(folder / "logs")}
        settings = {**SETTINGS, **places, "node.name": name, **settings}
        (config / "elasticsearch.yml").write_text(json.dumps(settings))
        self.log = folder / "output"
        environment = {
            "PATH": os.defpath,
            "ES_JAVA_HOME": str(java),
            "ES_JAVA_OPTS": JAVA_OPTIONS,
            "ES_PATH_CONF": str(config),
            "ES_TMPDIR": str(folder / "tmp"),
        }
        (folder / "tmp").mkdir()
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [home / "bin/elasticsearch"],
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **unprivileged(home.parent),
            )

    def kill(self):
        # The launcher and the server are two processes of one group.
        if self.process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()


class Cluster:
    def __init__(self, master, data):
        self.master = master
        self.data = data
        self.client = Elasticsearch(master.url, request_timeout=120)

    def wait_until_formed(self):
        deadline = time.monotonic() + START_SECONDS
        while time.monotonic() < deadline:
            for node in (self.master, self.data):
                assert node.process.poll() is None, node.log.read_text()[-4000:]
            with suppress(ApiError, TransportError):
                self.client.cluster.health(wait_for_nodes="2", timeout="5s")
                return
            time.sleep(1)
        raise TimeoutError(self.master.log.read_text()[-4000:])


@contextmanager
def running_cluster():
    # Not under pytest's own folder, which another user cannot enter.
    with tempfile.TemporaryDirectory(prefix="prequel-cluster-") as scratch, ExitStack() as stack:
        home, java = unpack(Path(scratch)), find_java(Path(scratch))
        master_http, master_port, data_http, data_port = free_ports(4)
        discovery = {"discovery.seed_hosts": [f"127.0.0.1:{master_port}"]}
        roles = {
            "master": {
                "http.port": master_http,
                "transport.port": master_port,
                "cluster.initial_master_nodes": ["master"],
            },
            "data": {"http.port": data_http, "transport.port": data_port, "node.roles": ["data"]},
        }
        nodes = []
        for name, settings in roles.items():
            nodes.append(Node(home, java, name, discovery | settings))
            stack.callback(nodes[-1].kill)
        cluster = Cluster(*nodes)
        cluster.wait_until_formed()
        yield cluster
