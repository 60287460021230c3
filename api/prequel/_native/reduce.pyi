from pathlib import Path

from prequel.models.reduce import Reduction

def reduce(log: str | Path | bytes, source: Path | None, backport: bool) -> Reduction: ...
