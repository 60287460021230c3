import pytest

from support import lamps
from support.machine import Machine


@pytest.fixture
def machine(tmp_path):
    """It has the three made-up kernels installed."""
    machine = Machine(tmp_path / "machine")
    for release, headers in lamps.KERNELS.items():
        machine.install_made_up_kernel(release, headers)
    return machine
