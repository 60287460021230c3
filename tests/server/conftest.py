import pytest

from server.sample import build_history
from support.cluster import running_cluster
from support.server import serving


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    return build_history(tmp_path_factory.mktemp("sample") / "kernel")


@pytest.fixture(scope="session")
def kernel(sample):
    return sample[0].path


@pytest.fixture(scope="session")
def ids(sample):
    return sample[1]


@pytest.fixture(scope="session")
def server(kernel, tmp_path_factory):
    with serving("--repo", kernel, "--data", tmp_path_factory.mktemp("data")) as server:
        yield server


@pytest.fixture(scope="session")
def cluster():
    with running_cluster() as cluster:
        yield cluster
