"""The build backend: maturin's, after building the web UI into the Python package."""

import compileall
import os
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import maturin  # type: ignore[import-untyped]
from maturin import (
    get_requires_for_build_sdist,
    prepare_metadata_for_build_editable,
    prepare_metadata_for_build_wheel,
)

import prerequisites

__all__ = [
    "build_editable",
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_editable",
    "get_requires_for_build_sdist",
    "get_requires_for_build_wheel",
    "prepare_metadata_for_build_editable",
    "prepare_metadata_for_build_wheel",
]

Settings = Mapping[str, Any] | None

# Build front ends run the backend in the project's root.
WEB = Path("web")
BUILT_PAGE = Path("api/prequel/_ui/index.html")
INSTALLED_LOCK = WEB / "node_modules/.package-lock.json"

# maturin warns when pyproject.toml names any backend but itself.
os.environ.setdefault("MATURIN_NO_MISSING_BUILD_BACKEND_WARNING", "1")


def get_requires_for_build_wheel(config_settings: Settings = None) -> list[str]:
    """Front ends call this first. An old cargo would fail later, on words that it does not know."""
    # With no cargo at all, maturin fetches one.
    if shutil.which("cargo"):
        prerequisites.require("rust", "cc")
    return list(maturin.get_requires_for_build_wheel(config_settings))


get_requires_for_build_editable = get_requires_for_build_wheel


def build_wheel(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    _build_ui()
    return str(maturin.build_wheel(wheel_directory, config_settings, metadata_directory))


def build_editable(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    _build_ui()
    # No installer compiles a checkout, and Python may be set not to keep what it compiles.
    compileall.compile_dir("api/prequel", quiet=1)
    return str(maturin.build_editable(wheel_directory, config_settings, metadata_directory))


def build_sdist(sdist_directory: str, config_settings: Settings = None) -> str:
    """The archive holds the built UI in place of `web/`, so installing it needs no Node."""
    _build_ui()
    return str(maturin.build_sdist(sdist_directory, config_settings))


def _build_ui() -> None:
    if not _is_stale(BUILT_PAGE, list(_ui_sources())):
        return
    if _is_stale(INSTALLED_LOCK, [WEB / "package-lock.json"]):
        # With NODE_ENV=production, npm would leave out the bundler.
        _npm("ci", "--include=dev", "--ignore-scripts")
    _npm("run", "build")


def _ui_sources() -> Iterator[Path]:
    yield from (path for path in WEB.glob("*") if path.is_file())
    # Folders count too: their time changes when a file is deleted.
    yield from WEB.glob("src/**/*")
    yield from WEB.glob("public/**/*")


def _is_stale(product: Path, sources: list[Path]) -> bool:
    if not product.exists():
        return True
    return any(source.stat().st_mtime > product.stat().st_mtime for source in sources)


def _npm(*arguments: str) -> None:
    npm = shutil.which("npm")
    if npm is None:
        raise SystemExit(
            "error: building Prequel from source needs Node.js 20.19 or later for its web UI, "
            "and npm is not on PATH. Install Node.js, or install a Prequel wheel, which needs "
            "neither Node.js nor Rust."
        )
    if subprocess.run([npm, *arguments], cwd=WEB, check=False).returncode != 0:
        raise SystemExit(
            f"error: `npm {' '.join(arguments)}` failed in {WEB.resolve()}; its output is above. "
            "The web UI needs Node.js 20.19 or later and access to an npm registry."
        )
