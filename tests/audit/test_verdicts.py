"""Builds small programs with the real TLS libraries, to see that they do what the verdicts say."""

import os
import shutil
import socket
import ssl
import subprocess
import warnings
from contextlib import suppress
from pathlib import Path

import pytest

from prequel._library import audit

SOURCES = Path(__file__).with_name("tls")
LINKED = {
    "openssl": ["-lssl", "-lcrypto"],
    "gnutls": ["-lgnutls"],
    "libcurl": ["-lcurl"],
    "mbedtls": ["-lmbedtls", "-lmbedx509", "-lmbedcrypto"],
}
# The machine's own policy must not decide.
NO_POLICY = {**os.environ, "OPENSSL_CONF": os.devnull, "GNUTLS_SYSTEM_PRIORITY_FILE": os.devnull}
TIMEOUT = 60

PEER = "SSL_set_verify(ssl, SSL_VERIFY_PEER, NULL);"
NAME = "SSL_set1_host(ssl, HOST);"
RESULT = "if (SSL_get_verify_result(ssl) != X509_V_OK)"
PEERS3 = "gnutls_certificate_verify_peers3(session, HOST, &status)"
NAMED = "mbedtls_ssl_set_hostname(&ssl, HOST);"
MODE = f"{NAMED} mbedtls_ssl_conf_authmode(&config, MBEDTLS_SSL_VERIFY_"

# The library, the code before and after the handshake, and the three verdicts.
CLIENTS = [
    ("openssl", NAME, "", "off off off"),
    ("openssl", PEER, "", "checked off off"),
    (
        "openssl",
        f"{PEER} {NAME} SSL_set_min_proto_version(ssl, TLS1_2_VERSION);",
        "",
        "checked checked checked",
    ),
    (
        "openssl",
        "SSL_set_verify(ssl, SSL_VERIFY_FAIL_IF_NO_PEER_CERT, NULL);"
        "SSL_set_options(ssl, SSL_OP_NO_TLSv1 | SSL_OP_NO_TLSv1_1);",
        "",
        "checked off checked",
    ),
    ("openssl", "SSL_CTX_set_verify(context, SSL_VERIFY_PEER, NULL);", "", "off off off"),
    ("openssl", f"SSL_set_verify(ssl, SSL_VERIFY_PEER, forgive); {NAME}", "", "off off off"),
    ("openssl", NAME, f"{RESULT} return REFUSED;", "checked checked off"),
    ("openssl", NAME, f'{RESULT} puts("untrusted");', "off off off"),
    (
        "gnutls",
        'gnutls_priority_set_direct(session, "NORMAL:+VERS-TLS-ALL", NULL);',
        f"if ({PEERS3} < 0) return REFUSED;",
        "off off off",
    ),
    (
        "gnutls",
        'gnutls_priority_set_direct(session, "NORMAL:-VERS-TLS1.0:-VERS-TLS1.1", NULL);',
        f"if ({PEERS3} < 0 || status) return REFUSED;",
        "checked checked checked",
    ),
    ("gnutls", "gnutls_session_set_verify_cert(session, NULL, 0);", "", "checked off cannot-tell"),
    (
        "gnutls",
        "gnutls_certificate_set_retrieve_function(credentials, pick);",
        "",
        "off off cannot-tell",
    ),
    (
        "libcurl",
        "curl_easy_setopt(handle, CURLOPT_SSLVERSION, CURL_SSLVERSION_TLSv1_2);",
        "",
        "checked checked checked",
    ),
    (
        "libcurl",
        "curl_easy_setopt(handle, CURLOPT_SSL_VERIFYPEER, 0L);",
        "",
        "off checked cannot-tell",
    ),
    (
        "libcurl",
        "curl_easy_setopt(handle, CURLOPT_SSL_VERIFYHOST, 0L);",
        "",
        "checked off cannot-tell",
    ),
    ("mbedtls", "mbedtls_ssl_set_hostname(&ssl, NULL);", "", "checked off cannot-tell"),
    ("mbedtls", NAMED, "", "checked checked cannot-tell"),
    ("mbedtls", f"{MODE}NONE);", "", "off off cannot-tell"),
    ("mbedtls", f"{MODE}OPTIONAL);", "", "off off cannot-tell"),
    (
        "mbedtls",
        f"{MODE}OPTIONAL);",
        "if (mbedtls_ssl_get_verify_result(&ssl)) return REFUSED;",
        "checked checked cannot-tell",
    ),
]


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    """Files that each hold a key and its certificate."""
    folder = tmp_path_factory.mktemp("certificates")

    def issue(file, name, *signer):
        command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-noenc", "-days", "2"]
        named = ["-subj", f"/CN={name}", "-addext", f"subjectAltName=DNS:{name}"]
        files = ["-keyout", file, "-out", file]
        subprocess.run([*command, *named, *files, *signer], cwd=folder, check=True)

    issue("root", "root.invalid")
    issue("good", "localhost", "-CA", "root")
    issue("misnamed", "other.invalid", "-CA", "root")
    issue("untrusted", "localhost")
    return folder


def build(folder, template, before, after=""):
    """The scanned package, and the program made from the same source."""
    source = (SOURCES / f"{template}.c").read_text()
    (folder / "main.c").write_text(source.replace("BEFORE", before).replace("AFTER", after))
    shutil.copy(SOURCES / "dial.h", folder)
    (package,) = audit.scan([folder])["packages"]
    libraries = LINKED[template.removesuffix("-server")]
    subprocess.run(["gcc", "main.c", "-o", "program", *libraries], cwd=folder, check=True)
    return package, folder / "program"


def accepts(client, certificates, certificate, newest=ssl.TLSVersion.TLSv1_2):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.set_ciphers("DEFAULT:@SECLEVEL=0")
    context.load_cert_chain(certificates / certificate)
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        context.minimum_version = context.maximum_version = newest
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(TIMEOUT)
        command = [client, str(listener.getsockname()[1]), certificates / "root"]
        with subprocess.Popen(command, env=NO_POLICY) as process:
            connection, _ = listener.accept()
            connection.settimeout(TIMEOUT)
            with connection, suppress(OSError), context.wrap_socket(connection, server_side=True):
                process.wait(TIMEOUT)
    assert process.returncode in (0, 1)
    return process.returncode == 0


@pytest.mark.parametrize(("library", "before", "after", "expected"), CLIENTS)
def test_a_client_does_what_its_verdicts_say(
    tmp_path, certificates, library, before, after, expected
):
    package, client = build(tmp_path, library, before, after)
    (connection,) = package["connections"]
    chain, name, floor = (
        connection[it]["verdict"] for it in ("chain", "host_name", "protocol_floor")
    )
    assert f"{chain} {name} {floor}" == expected
    assert accepts(client, certificates, "good")
    assert accepts(client, certificates, "untrusted") == (chain == "off")
    assert accepts(client, certificates, "misnamed") == (name == "off")
    if floor != "cannot-tell":
        assert accepts(client, certificates, "good", ssl.TLSVersion.TLSv1_1) == (floor == "off")


@pytest.mark.parametrize(
    ("mode", "admits_anyone"),
    [
        ("SSL_VERIFY_FAIL_IF_NO_PEER_CERT", True),
        ("SSL_VERIFY_PEER", True),
        ("SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT", False),
    ],
)
def test_the_flagged_server_is_the_one_that_admits_a_client_with_no_certificate(
    tmp_path, certificates, mode, admits_anyone
):
    setting = f"SSL_CTX_set_verify(context, {mode}, NULL);"
    package, server = build(tmp_path, "openssl-server", setting)
    context = ssl.create_default_context(cafile=certificates / "root")
    context.verify_flags = ssl.VERIFY_DEFAULT
    ours, theirs = socket.socketpair()
    ours.settimeout(TIMEOUT)
    command = [server, certificates / "good"]
    with (
        theirs,
        subprocess.Popen(command, stdin=theirs, env=NO_POLICY) as process,
        context.wrap_socket(ours, server_hostname="localhost"),
    ):
        assert process.wait(TIMEOUT) == (0 if admits_anyone else 1)
    rules = [finding["rule"] for finding in package["findings"]]
    assert ("tls-verify-result-without-cert" in rules) == admits_anyone
