import subprocess

import pytest

from support.audit import FAULTY, RESOLVER, write_package

PATCH = """--- a/net.c
+++ b/net.c
@@ -1,3 +1,4 @@
 void look(void) {
+    gethostbyaddr(address, 4, 2);
     gethostbyname("host");
 }
"""
MAINTAINER = "Example Author <author@example.invalid>"


def build_source(pool, name, section):
    def call(*command):
        subprocess.run(command, cwd=pool, check=True, capture_output=True)

    tree = write_package(pool / f"{name}-1.0", {"net.c": RESOLVER})
    call("tar", "czf", f"{name}_1.0.orig.tar.gz", tree.name)
    needs = "libssl-dev" if section == "net" else "zlib1g-dev"
    control = (
        f"Source: {name}\nMaintainer: {MAINTAINER}\nBuild-Depends: {needs}\n\n"
        f"Package: {name}\nArchitecture: any\n"
    )
    changelog = (
        f"{name} (1.0-1) unstable; urgency=low\n\n  * First.\n\n"
        f" -- {MAINTAINER}  Sun, 13 Sep 2020 12:26:40 +0000\n"
    )
    packaging = {"control": control, "changelog": changelog, "source/format": "3.0 (quilt)\n"}
    write_package(tree / "debian", {**packaging, "patches/series": "a\n", "patches/a": PATCH})
    call("dpkg-source", "--build", tree.name)
    return f"{name} optional {section}\n"


@pytest.fixture(scope="session")
def pool(tmp_path_factory):
    pool = tmp_path_factory.mktemp("pool")
    sections = {"alpha": "net", "broken": "net", "other": "mail"}
    (pool / "override").write_text("".join(build_source(pool, *it) for it in sections.items()))
    listing = subprocess.check_output(["dpkg-scansources", ".", "override"], cwd=pool)
    (pool / "Sources").write_bytes(listing)
    (pool / "broken_1.0.orig.tar.gz").unlink()
    return pool


@pytest.fixture
def faulty(tmp_path):
    """A package with one finding of high severity and two of low."""
    return write_package(tmp_path / "faulty", {"src/net.c": FAULTY})
