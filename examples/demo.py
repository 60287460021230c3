"""Ports an example driver: builds a small kernel's history, compiles the driver against its last
release, and has `prequel port` patch it.

    python examples/demo.py [DIR]
"""

import argparse
import shlex
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from example_history import FIRST_RELEASE, HERE, LAST_RELEASE, build_history


@dataclass(frozen=True)
class Demo:
    kernel: Path
    driver: Path
    log: Path
    build_command: str
    """Builds the driver in the current folder, which may be a copy."""
    from_revision: str = FIRST_RELEASE
    to_revision: str = LAST_RELEASE


def prepare(folder: Path) -> Demo:
    """Put the kernel, the driver and the log of its failed build in `folder`."""
    folder = folder.resolve()
    kernel = build_history(folder / "kernel")
    driver = shutil.copytree(HERE / "driver", folder / "driver")
    make = shlex.join(["make", f"KDIR={kernel}".replace("$", "$$")])
    demo = Demo(kernel, driver, folder / "build.log", make)
    with demo.log.open("wb") as log:
        subprocess.run(shlex.split(demo.build_command), cwd=driver, stdout=log, stderr=log)
    return demo


def port(demo: Demo) -> int:
    folder = demo.log.parent
    arguments = ["port", demo.log.name, "--source", demo.driver.name, "--repo", demo.kernel.name]
    arguments += ["--from", demo.from_revision, "--to", demo.to_revision]
    arguments += ["--index", "index.db", "--limit", "2"]
    arguments += ["--build", demo.build_command, "--patch", "port.diff", "--verbose"]
    print(f"The driver was written for {demo.from_revision}, and fails against {demo.to_revision}.")
    print(f"$ prequel {shlex.join(arguments)}\n", flush=True)
    status = subprocess.run([_prequel(), *arguments], cwd=folder).returncode
    if status == 0:
        print(f"\n$ cat port.diff\n\n{(folder / 'port.diff').read_text()}")
    return status


def _prequel() -> str:
    found = shutil.which("prequel", path=Path(sys.executable).parent) or shutil.which("prequel")
    return str(Path(found).absolute()) if found else "prequel"


def main() -> int:
    parser = argparse.ArgumentParser(description="Port an example driver with prequel.")
    parser.add_argument("folder", nargs="?", type=Path, metavar="DIR", help="keep the files here")
    folder: Path | None = parser.parse_args().folder
    if missing := [name for name in ("git", "make", "cc", _prequel()) if not shutil.which(name)]:
        parser.error(f"the demo needs {' and '.join(missing)} on PATH")
    if folder is None:
        with tempfile.TemporaryDirectory() as temporary:
            return port(prepare(Path(temporary)))
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        parser.error(f"{folder} is in use; name a new or empty folder")
    return port(prepare(folder))


if __name__ == "__main__":
    sys.exit(main())
