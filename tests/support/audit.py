"""Small packages for the socket audit, and ways to scan them."""

import io
import json
import tarfile

from support.commands import run

RESOLVER = 'void look(void) {\n    gethostbyname("host");\n}\n'
FAULTY = """void dial(const char *host) {
    gethostbyname(host);
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    SSL *ssl = SSL_new(SSL_CTX_new(TLSv1_2_method())); SSL_set_tlsext_host_name(ssl, host);
    SSL_connect(ssl);
    SSL_shutdown(ssl);
}
"""


def write_package(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def write_tar(path, files, mode="w"):
    with tarfile.open(path, mode) as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(text)
            archive.addfile(entry, io.BytesIO(text.encode()))
    return path


def scan_json(*arguments, **options):
    return json.loads(run("sockscan", *arguments, "--format", "json", **options).stdout)


def places(package):
    return [(found["rule"], found["file"], found["line"]) for found in package["findings"]]
