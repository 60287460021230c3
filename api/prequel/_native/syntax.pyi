from collections.abc import Sequence
from pathlib import Path

from prequel._library.progress import Progress
from prequel.models.syntax import ParseSurvey

def parse(
    paths: Sequence[Path], macro_files: Sequence[Path], progress: Progress | None
) -> ParseSurvey: ...
