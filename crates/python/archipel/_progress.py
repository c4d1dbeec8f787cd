"""Shows the engine's progress and warnings."""

import sys
import warnings
from typing import Any

from tqdm import tqdm

from archipel._errors import StudyWarning

FORMAT = "{desc}: {percentage:3.0f}%|{bar}| {n:.0f}/{total} runs [{elapsed}<{remaining}]"


class Progress:
    """A bar for each stage of a study. It appears once the stage has taken half a second."""

    def __init__(self, wanted: bool | None) -> None:
        is_watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self.wanted = is_watched if wanted is None else wanted
        self.stage: tuple[str, int] | None = None
        self.bar: tqdm[Any] | None = None

    def show(self, phase: str, done: float, total: int) -> None:
        if self.wanted and self.stage != (phase, total):
            self.close()
            self.stage = (phase, total)
            self.bar = Bar(desc=phase, total=total, delay=0.5, leave=False, bar_format=FORMAT)
        if self.bar is not None:
            self.bar.update(min(done, total) - self.bar.n)

    def warn(self, warning: str) -> None:
        # The engine has no frame of its own, so level 3 is the caller of `run`.
        warnings.warn(warning, StudyWarning, stacklevel=3)

    def close(self) -> None:
        if self.bar is not None:
            self.bar.close()


class Bar(tqdm):  # type: ignore[type-arg]
    """A bar that starts no thread of its own."""

    monitor_interval = 0
