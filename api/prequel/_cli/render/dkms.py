"""DKMS's modules against kernels, for a terminal."""

import shlex
from collections.abc import Sequence
from textwrap import shorten

from prequel._cli.render.reduce import INDENT
from prequel._cli.styles import assembled, print_line
from prequel._library.wording import counted
from prequel.models.dkms import KernelState, ModuleState

CAUSES_WIDTH = 160


def print_modules(modules: Sequence[ModuleState]) -> None:
    if not modules:
        print_line("DKMS has no modules.")
        return
    for module in modules:
        patched = " (patched by Prequel)" if module["patches"] else ""
        print_line(f"{_full_name(module)}{patched}", "bold")
        width = max(len(kernel["name"]) for kernel in module["kernels"])
        for kernel in module["kernels"]:
            causes = shorten(", ".join(kernel["causes"]), CAUSES_WIDTH, placeholder=" ...")
            name = f"{INDENT}{kernel['name']:{width}}  "
            print(assembled(name, _verdict(kernel), causes and f": {causes}"))
    print()
    failing = [module for module in modules if fails_somewhere(module)]
    print_line(f"Failures in {len(failing)} of {counted(len(modules), 'module')}.", "bold")
    for module in failing:
        print_line(f"To port it: prequel dkms {shlex.quote(_full_name(module))}")


def fails_somewhere(module: ModuleState) -> bool:
    return any(kernel["builds"] is False for kernel in module["kernels"])


def _full_name(module: ModuleState) -> str:
    return f"{module['name']}/{module['version']}"


def _verdict(kernel: KernelState) -> tuple[str, str]:
    if kernel["basis"] == "excluded":
        return "not for this kernel", "dim"
    if kernel["builds"] is None:
        return "not known", "yellow"
    is_forecast = kernel["basis"] == "forecast"
    if kernel["builds"]:
        return "no break foreseen" if is_forecast else "builds", "green"
    return "will fail" if is_forecast else "fails", "red"
