"""Prequel as the package manager knows it."""

from importlib.metadata import PackageNotFoundError, version

# The name `prequel` belongs to an unrelated package.
NAME = "prequel-port"


def installed_version() -> str:
    try:
        return version(NAME)
    except PackageNotFoundError:
        return "unknown"
