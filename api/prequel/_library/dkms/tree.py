"""What DKMS has registered, read from its tree."""

import os
import subprocess
from pathlib import Path
from typing import NamedTuple

from prequel._errors import PrequelError
from prequel._library import toolchain
from prequel._library.dkms.dialect import installed_dialect
from prequel._library.installed import Headers

SETTINGS = Path("/etc/dkms")
DEFAULT_TREE = "/var/lib/dkms"
TREE_READER = 'for file; do . "$file" >/dev/null; done; printf %s "$dkms_tree"'


class Module(NamedTuple):
    name: str
    version: str
    source: Path
    folder: Path | None = None
    """Its place in DKMS's tree, unless DKMS has removed it."""

    def __str__(self) -> str:
        return f"{self.name}/{self.version}"

    @property
    def override(self) -> Path:
        """The file whose settings DKMS lays over dkms.conf, for this version and every kernel."""
        return SETTINGS / f"{self.name}-{self.version}.conf"

    def overrides(self, headers: Headers) -> list[Path]:
        """All such files for a kernel, in the order in which DKMS reads them."""
        parts = [self.name, self.version, headers.release, toolchain.machine(headers)]
        stems = ["-".join(parts[:count]) for count in range(1, 5)]
        if installed_dialect().has_overrides_for_any_version:
            stems += ["-".join([self.name, "", *parts[2:count]]) for count in (3, 4)]
        return list(filter(Path.is_file, (SETTINGS / f"{stem}.conf" for stem in stems)))

    def is_built_for(self, release: str) -> bool:
        return self.folder is not None and any((self.folder / release).glob("*/module/*"))


def registered_modules(tree: Path | None = None) -> list[Module]:
    tree = tree or _configured_tree()
    if not tree.is_dir():
        raise PrequelError(
            f"there is no DKMS tree at {tree}; install dkms or give --dkmstree, "
            "or run `prequel port` in the driver's folder"
        )
    folders = (conf.parents[1] for conf in sorted(tree.glob("*/*/source/dkms.conf")))
    return [Module(it.parent.name, it.name, (it / "source").resolve(), it) for it in folders]


def find_module(wanted: str, tree: Path | None = None) -> Module:
    """`wanted` is NAME or NAME/VERSION."""
    modules = registered_modules(tree)
    found = [module for module in modules if wanted in (module.name, str(module))]
    if len(found) > 1:
        raise PrequelError(f"{wanted} has several versions; name one: {', '.join(map(str, found))}")
    if not found:
        known = ", ".join(map(str, modules)) or "none"
        raise PrequelError(f"DKMS has no module {wanted}; its modules are: {known}")
    return found[0]


def _configured_tree() -> Path:
    files = [*SETTINGS.glob("framework.conf"), *sorted(SETTINGS.glob("framework.conf.d/*.conf"))]
    reader = ["bash", "-c", TREE_READER, "dkms", *map(str, files)]
    done = subprocess.run(reader, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    return Path(os.fsdecode(done.stdout) or DEFAULT_TREE)
