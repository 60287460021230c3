import pytest

from support.audit import FAULTY, write_package


@pytest.fixture
def faulty(tmp_path):
    """A package with one finding of high severity and two of low."""
    return write_package(tmp_path / "faulty", {"src/net.c": FAULTY})
