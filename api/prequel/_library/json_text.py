"""JSON as every command prints it."""

import json

from prequel._native import json as native


def indented(value: object) -> str:
    """The same as `json.dumps(value, indent=2)`, but far sooner, and with a last line break."""
    return native.indented(json.dumps(value, separators=(",", ":"))) + "\n"
