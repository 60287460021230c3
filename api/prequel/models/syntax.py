"""The result of `prequel parse`."""

from typing import Literal

from typing_extensions import TypedDict

ItemKind = Literal["function", "declaration", "macro-call", "define", "include"]


class ItemCount(TypedDict):
    items: int
    errors: int


class UnparsedItem(TypedDict):
    file: str
    kind: ItemKind
    item_line: int
    """Where the item starts."""
    line: int
    """Where its first error is."""
    text: str


class ParseSurvey(ItemCount):
    files: int
    bytes: int
    kinds: dict[ItemKind, ItemCount]
    inactive: int
    """Branches such as `#if 0`. They are not parsed, and are not among the items."""
    unparsed: list[UnparsedItem]
