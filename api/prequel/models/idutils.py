"""What is read from, and written as, the ID databases of GNU idutils."""

from typing_extensions import TypedDict


class Use(TypedDict):
    """A line of code that names a symbol. Only the file is known if it can no longer be read."""

    file: str
    line: int | None
    text: str | None


class Uses(TypedDict):
    name: str
    uses: list[Use]


class IdDatabase(TypedDict):
    path: str
    tokens: int
    file_changes: int


class IdExport(TypedDict):
    databases: list[IdDatabase]
    warnings: list[str]
