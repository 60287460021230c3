"""However a server ends, its uploads do not stay on the disk."""

import signal

import pytest

from support.server import PATIENCE_SECONDS, serving


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGHUP])
def test_a_server_that_is_told_to_stop_removes_its_files(tmp_path, ending):
    # A test run under nohup would pass its deafness on.
    inherited = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    with serving(env={"TMPDIR": str(tmp_path)}) as server:
        signal.signal(signal.SIGHUP, inherited)
        assert list(tmp_path.iterdir())
        server.process.send_signal(ending)
        assert server.process.wait(PATIENCE_SECONDS) == 0
    assert list(tmp_path.iterdir()) == []


def test_the_next_server_removes_a_killed_ones_files_and_spares_a_live_ones(tmp_path):
    env = {"TMPDIR": str(tmp_path)}
    with serving(env=env) as killed:
        [abandoned] = tmp_path.iterdir()
        with serving(env=env):
            [live] = set(tmp_path.iterdir()) - {abandoned}
            killed.process.kill()
            killed.process.wait()
            with serving(env=env):
                assert live.exists() and not abandoned.exists()
