"""Links programs with the real libraries, runs them, and sets sockscan's verdicts beside that."""

import subprocess
from pathlib import Path
from typing import NamedTuple

from prequel._native import audit

HERE = Path(__file__).parent
# In the order of peer.c.
PEERS = (
    *("good", "self-signed", "untrusted", "untrusted-root", "expired"),
    *("misnamed", "absent", "old"),
)
BAD_CHAINS = {"self-signed", "untrusted", "untrusted-root", "expired", "absent"}
# The headers of each library, and its name for pkg-config or the linker.
LIBRARIES = {
    "openssl": (["openssl/ssl.h", "openssl/x509v3.h"], ""),
    "gnutls": (["gnutls/gnutls.h", "gnutls/x509.h"], "gnutls"),
    "libcurl": (["curl/curl.h"], "libcurl"),
    "libtls": (["tls.h"], "libtls"),
    "wolfssl": (["wolfssl/options.h", "wolfssl/ssl.h"], "wolfssl"),
    "gio": (["gio/gio.h"], "gio-2.0"),
    "libsoup": (["libsoup/soup.h"], "libsoup-2.4"),
    "mbedtls": (["mbedtls/ssl.h", "mbedtls/net_sockets.h"], "-lmbedtls -lmbedx509 -lmbedcrypto"),
}
# Neither the machine's policy nor its proxy may decide.
ENVIRONMENT = {
    "OPENSSL_CONF": "/dev/null",
    "GNUTLS_SYSTEM_PRIORITY_FILE": "/dev/null",
    "GIO_USE_PROXY_RESOLVER": "dummy",
    "GSETTINGS_BACKEND": "memory",
}
RULES = ("tls-no-verify", "tls-no-hostname-check", "tls-verify-callback-accepts-all")
OPENSSL_3 = 0x3000_0000


class Program(NamedTuple):
    """In `code`, each name of file scope ends in `@`, so that many programs fit in one file."""

    library: str
    code: str
    is_server: bool = False
    has_option: bool = False

    def source(self):
        return _includes(self.library) + self.code.replace("@", "")


class Result(NamedTuple):
    program: Program
    # The peers that it takes with no option, and with or without.
    by_default: set[str]
    ever: set[str]
    connections: list[dict]
    findings: list[dict]

    def verdict(self, check):
        verdicts = {it[check]["verdict"] for it in self.connections if it[check]}
        return verdicts.pop() if len(verdicts) == 1 else "cannot-tell"

    def is_sound(self):
        return self.ever - {"old"} == {"good"}

    def is_unsound(self):
        """A server may let in a client with no certificate on purpose."""
        return bool(self.by_default - {"good", "old", "absent"})

    def is_checked(self):
        checks = ("chain",) if self.program.is_server else ("chain", "host_name")
        return all(self.verdict(it) == "checked" for it in checks)

    def is_falsely_checked(self):
        return any(
            it[check] and it[check]["verdict"] == "checked" and self.ever & peers
            for it in self.connections
            for check, peers in (("chain", BAD_CHAINS), ("host_name", {"misnamed"}))
        )

    def has_finding(self):
        return any(it["rule"] in RULES and it["severity"] != "low" for it in self.findings)


def judge(programs, folder, try_old_protocol=False):
    """`folder` is for scratch files."""
    taken = _run(programs, folder, try_old_protocol)
    return [examine(program, runs) for program, runs in zip(programs, taken, strict=True)]


def examine(program, runs):
    files = [("main.c", program.source().encode()), ("peer.h", (HERE / "peer.h").read_bytes())]
    report = audit.scan(files, [], [], OPENSSL_3, False)
    return Result(program, runs[0], set().union(*runs), report["connections"], report["findings"])


def _includes(library):
    return "".join(f"#include <{it}>\n" for it in LIBRARIES[library][0]) + '#include "peer.h"\n'


def _run(programs, folder, try_old_protocol):
    """Each library's programs share one file, so that its headers are read once."""
    files = {it.library: _includes(it.library) for it in programs}
    for number, program in enumerate(programs):
        files[program.library] += program.code.replace("@", f"_{number}")
    entries = (
        f"{{main_{n}, {it.is_server:d}, {it.has_option:d}}}," for n, it in enumerate(programs)
    )
    flags = [flag for library in files for flag in _flags(LIBRARIES[library][1])]
    files["table"] = (
        '#include "peer.h"\n'
        + "".join(f"Program main_{number};\n" for number in range(len(programs)))
        + f"struct entry programs[] = {{{''.join(entries)} {{0}}}};\n"
    )
    for name, text in files.items():
        (folder / f"{name}.c").write_text(text)
    sources = [HERE / "peer.c", *(f"{name}.c" for name in files)]
    options = [
        "-O0",
        "-Wno-deprecated-declarations",
        "-Werror=implicit",
        f"-I{HERE}",
        "-o",
        "judge",
    ]
    subprocess.run(["gcc", *options, *sources, *flags, "-lssl", "-lcrypto"], cwd=folder, check=True)
    command = [folder / "judge", *(["old"] if try_old_protocol else [])]
    lines = subprocess.check_output(
        command, cwd=folder, env=ENVIRONMENT, stderr=subprocess.DEVNULL, text=True
    )
    return [
        [
            {peer for peer, took in zip(PEERS, run, strict=True) if took == "1"}
            for run in line.split()
        ]
        for line in lines.splitlines()
    ]


def _flags(name):
    if not name or name.startswith("-l"):
        return name.split()
    return subprocess.check_output(["pkg-config", "--cflags", "--libs", name], text=True).split()
