"""Real Elasticsearch nodes on loopback: a cluster of two, and one node with TLS and API keys."""

import hashlib
import json
import os
import pwd
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from base64 import b64encode
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import trustme
from elasticsearch import ApiError, Elasticsearch, TransportError

ARTIFACT = "org.elasticsearch.distribution.integ-test-zip:elasticsearch:{version}:zip"
# Each version that Prequel supports, and the oldest Java that runs it. Debian 12 has Java 17.
OLDEST_JAVA = {"8.19.4": 17, "9.1.4": 21}
JAVA_OPTIONS = "-Xms512m -Xmx512m -XX:TieredStopAtLevel=1"
START_SECONDS = 600
PASSWORD = "for-these-tests"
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


def unpack(version, folder):
    """Maven keeps the download, so only the first run needs the network."""
    artifact = ARTIFACT.format(version=version)
    fetch = ["dependency:copy", f"-Dartifact={artifact}", f"-DoutputDirectory={folder}"]
    subprocess.run(["mvn", "--quiet", "--batch-mode", *fetch], cwd=folder, check=True)
    shutil.unpack_archive(folder / f"elasticsearch-{version}.zip", folder)
    home = folder / f"elasticsearch-{version}"
    for script in (home / "bin").iterdir():
        script.chmod(0o755)
    return home


def add_email_analysis(home, version, java):
    """Builds the plug-in without which this distribution cannot make API keys."""
    plugin, classes = home / "plugins/email-analysis", home.parent / "classes"
    plugin.mkdir(parents=True)
    source = Path(__file__).with_name("EmailAnalysis.java")
    javac = [java / "bin/javac", "-proc:none", "-cp", home / "lib/*", "-d", classes, source]
    subprocess.run(javac, check=True)
    Path(shutil.make_archive(classes, "zip", classes)).rename(plugin / "plugin.jar")
    description = {
        "name": plugin.name,
        "description": "For the index of API keys",
        "version": "1",
        "classname": source.stem,
        "java.version": OLDEST_JAVA[version],
        "elasticsearch.version": version,
    }
    lines = (f"{name}={value}\n" for name, value in description.items())
    (plugin / "plugin-descriptor.properties").write_text("".join(lines))


def installed_javas():
    """The folder of each JDK by its major version, oldest first."""
    chosen = os.environ.get("ES_JAVA_HOME")
    releases = [Path(chosen, "release")] if chosen else Path("/usr/lib/jvm").glob("*/release")
    found = {
        int(re.search(r'JAVA_VERSION="(\d+)', release.read_text())[1]): release.parent
        for release in releases
        if release.with_name("bin").joinpath("javac").exists()
    }
    return dict(sorted(found.items()))


def runnable_versions():
    """Each version of Elasticsearch that can run here, oldest first, with the Java for it."""
    javas = installed_javas()
    found = [
        (version, javas[min(fitting)])
        for version, oldest in OLDEST_JAVA.items()
        if (fitting := [major for major in javas if major >= oldest])
    ]
    assert found, "install a JDK, 17 or later, or set ES_JAVA_HOME"
    return found


def unprivileged(folder):
    """Options for `Popen`. Elasticsearch refuses to run as root."""
    if os.geteuid() != 0:
        return {}
    nobody = pwd.getpwnam("nobody")
    subprocess.run(["chown", "-R", f"{nobody.pw_uid}:{nobody.pw_gid}", folder], check=True)
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


class Node:
    def __init__(self, home, java, name, settings, config_files=()):
        self.name = name
        scheme = "https" if settings.get("xpack.security.http.ssl.enabled") else "http"
        self.url = f"{scheme}://127.0.0.1:{settings['http.port']}"
        folder = home.parent / name
        config = shutil.copytree(home / "config", folder / "config")
        places = {"path.data": str(folder / "data"), "path.logs": str(folder / "logs")}
        settings = {**SETTINGS, **places, "node.name": name, **settings}
        (config / "elasticsearch.yml").write_text(json.dumps(settings))
        for file, content in dict(config_files).items():
            (config / file).write_bytes(content)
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


@dataclass
class Cluster:
    master: Node
    data: Node
    client: Elasticsearch


@dataclass
class SecuredNode:
    url: str
    authority: Path
    """The certificate that signed the node's own."""
    client: Elasticsearch
    """Of a superuser."""


def wait_until_formed(client, nodes):
    deadline = time.monotonic() + START_SECONDS
    while time.monotonic() < deadline:
        for node in nodes:
            assert node.process.poll() is None, node.log.read_text()[-4000:]
        with suppress(ApiError, TransportError):
            client.cluster.health(wait_for_nodes=str(len(nodes)), timeout="5s")
            return
        time.sleep(1)
    raise TimeoutError(nodes[0].log.read_text()[-4000:])


@contextmanager
def installation(version, java, with_api_keys=False):
    """Gives a function that starts a node. All are killed on leaving."""
    # Not under pytest's own folder, which another user cannot enter.
    with tempfile.TemporaryDirectory(prefix="prequel-cluster-") as scratch, ExitStack() as stack:
        home = unpack(version, Path(scratch))
        if with_api_keys:
            add_email_analysis(home, version, java)

        def start(*description):
            node = Node(home, java, *description)
            stack.callback(node.kill)
            return node

        yield start


@contextmanager
def running_cluster():
    """Of the newest version that can run here: a node that does everything, and one for data."""
    with installation(*runnable_versions()[-1]) as start:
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
        nodes = [start(name, discovery | settings) for name, settings in roles.items()]
        client = Elasticsearch(nodes[0].url, request_timeout=120)
        wait_until_formed(client, nodes)
        yield Cluster(*nodes, client)


def password_hash(password):
    """As Elasticsearch's file of users has it."""
    salt, rounds = os.urandom(32), 10_000
    key = hashlib.pbkdf2_hmac("sha512", password.encode(), salt, rounds, dklen=32)
    return f"{{PBKDF2}}{rounds}${b64encode(salt).decode()}${b64encode(key).decode()}"


@contextmanager
def running_secured_node():
    """Of the oldest version, so that the tests meet both where Java allows."""
    authority = trustme.CA()
    certificate = authority.issue_cert("127.0.0.1")
    http_port, transport_port = free_ports(2)
    settings = {
        "http.port": http_port,
        "transport.port": transport_port,
        "discovery.type": "single-node",
        "xpack.security.enabled": True,
        "xpack.security.http.ssl.enabled": True,
        "xpack.security.http.ssl.key": "node.key",
        "xpack.security.http.ssl.certificate": "node.pem",
    }
    files = {
        "node.key": certificate.private_key_pem.bytes(),
        "node.pem": certificate.cert_chain_pems[0].bytes(),
        "users": f"admin:{password_hash(PASSWORD)}\n".encode(),
        "users_roles": b"superuser:admin\n",
    }
    with (
        installation(*runnable_versions()[0], with_api_keys=True) as start,
        authority.cert_pem.tempfile() as trusted,
    ):
        node = start("secured", settings, files)
        client = Elasticsearch(
            node.url, ca_certs=trusted, basic_auth=("admin", PASSWORD), request_timeout=120
        )
        wait_until_formed(client, [node])
        yield SecuredNode(node.url, Path(trusted), client)
