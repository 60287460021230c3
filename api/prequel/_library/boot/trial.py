"""What the user asks of a boot."""

from dataclasses import dataclass
from pathlib import Path

from prequel._errors import PrequelError

DEFAULT_PATIENCE = 60
MOST_SCRIPT_BYTES = 64 << 20


@dataclass(frozen=True)
class Trial:
    script: Path | None = None
    """The user's own test, which runs in each guest while the driver is loaded."""
    patience: float = DEFAULT_PATIENCE
    """Seconds that one step may take before it counts as a hang."""

    def __post_init__(self) -> None:
        if self.script and not self.script.is_file():
            raise PrequelError(f"{self.script} is not a file; give --run a script or a program")
        if self.script and self.script.stat().st_size > MOST_SCRIPT_BYTES:
            raise PrequelError(
                f"{self.script} is larger than {MOST_SCRIPT_BYTES >> 20} MB; "
                "give --run a script that starts it"
            )
