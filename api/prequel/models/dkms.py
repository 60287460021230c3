"""How DKMS's modules fare on each kernel."""

from typing import Literal

from typing_extensions import TypedDict

Basis = Literal["dkms", "build", "forecast", "excluded"]
"""DKMS has built it; a copy was built now; its source was read; or its dkms.conf rules it out."""


class KernelState(TypedDict):
    name: str
    builds: bool | None
    """None if that is not known, or the module is not for this kernel."""
    basis: Basis
    causes: list[str]
    """The names behind a failure, or else the reason for the verdict."""


class ModuleState(TypedDict):
    name: str
    version: str
    source: str
    patches: list[str]
    """What `prequel dkms --install` has added."""
    kernels: list[KernelState]
