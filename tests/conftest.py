from pathlib import Path

import pytest

from support.history import History


@pytest.fixture(autouse=True, scope="session")
def private_user_folders(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        patch.setenv("PREQUEL_IMAGES", str(Path(__file__).parents[1] / ".tools/kernels"))
        yield


@pytest.fixture
def history(tmp_path):
    return History(tmp_path / "kernel")
