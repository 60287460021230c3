from collections.abc import Mapping, Sequence
from pathlib import Path

from prequel._library.progress import Progress
from prequel._native.history import Handle
from prequel.models.query import QueryFault, QueryResults

MAX_BYTES: int

class Query:
    def __init__(self, text: str) -> None: ...
    def run(
        self,
        handle: Handle,
        use_index: bool,
        options: Mapping[str, object],
        macro_files: Sequence[Path],
        id_file: Path | None,
        progress: Progress | None,
    ) -> QueryResults: ...

def check(text: str) -> QueryFault | None: ...
def decode(saved: bytes) -> str: ...
