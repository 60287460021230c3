import pytest

from support.folders import fill

OLD = {"include/linux/api.h": "int get(void);\nint put(void);\n"}
NEW = {"include/linux/api.h": "int take(void);\n/* Deprecated: use take(). */\nint put(void);\n"}
CODE = (
    "#include <linux/api.h>\nint start(void) { return get(); }\nint stop(void) { return put(); }\n"
)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache/prequel/kernels"


@pytest.fixture
def driver(tmp_path):
    return fill(tmp_path / "driver", {"Kbuild": "obj-m := a.o\n", "a.c": CODE})


@pytest.fixture
def trees(tmp_path):
    """An old and a new source tree."""

    def tree(minor, files):
        makefile = f"VERSION = 6\nPATCHLEVEL = {minor}\nSUBLEVEL = 0\n"
        sources = {"Makefile": makefile, "lib/api.c": "int x;\n", **files}
        return fill(tmp_path / f"linux-6.{minor}", sources)

    return tree(1, OLD), tree(2, NEW)
