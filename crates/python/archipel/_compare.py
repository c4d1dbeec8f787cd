"""Compares folders, results and other programs' runs."""

import io
import os
from collections.abc import Mapping, Sequence
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from archipel import _engine
from archipel._errors import StudyError, warn
from archipel._frames import read_csv

if TYPE_CHECKING:
    from pandas import DataFrame

    from archipel._results import Results

Source: TypeAlias = "str | os.PathLike[str] | Results | DataFrame"


def compare(
    *sources: Source,
    baseline: object = None,
    budget: float | None = None,
    where: Mapping[str, Any] | None = None,
    by: str | None = None,
    reference: Sequence[float] | None = None,
) -> "DataFrame":
    """Each algorithm against the baseline on each instance, as `archipel compare` has it.

    The frame's `attrs` hold the `verdict` in words, and any `warnings`.

    Args:
        sources: Folders and results, and other programs' runs as frames or CSV files with the
            columns algorithm, instance, replicate, evaluations and fitness.
        baseline: The algorithm, or under `by` the value, that the others are set against.
        budget: Judge the runs as they stood after so many evaluations.
        where: Keep only the settings that have each key's value, or one of a list.
        by: Compare the values of this axis, each over all of its settings.
        reference: With several objectives, measure the hypervolume from this point.
    """
    if budget is not None and not (isinstance(budget, Real) and budget >= 1 and budget % 1 == 0):
        raise StudyError(f"`budget` must be a whole number of at least 1, not {budget!r}")
    comparison = _engine.Comparison(
        [as_source(source, place) for place, source in enumerate(sources, 1)],
        baseline=None if baseline is None else as_text(baseline),
        budget=None if budget is None else int(budget),
        filters=[
            (key, as_text(value))
            for key, values in (where or {}).items()
            for value in (values if isinstance(values, list | tuple | set) else [values])
        ],
        by=by,
        reference=None if reference is None else [float(value) for value in reference],
    )
    frame = read_csv(io.StringIO(comparison.csv()))
    frame.attrs.update(verdict=comparison.verdict(), warnings=comparison.warnings())
    # A folder's own warnings are in its report too, but these would be seen nowhere else.
    if len(sources) > 1 or budget:
        for warning in comparison.warnings():
            warn(warning)
    return frame


def as_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def as_source(source: Any, place: int) -> Path | tuple[str, str]:  # noqa: ANN401
    if isinstance(source, str | os.PathLike):
        return Path(source).expanduser()
    if hasattr(source, "to_csv"):
        return f"frame-{place}", source.to_csv(index=False)
    if isinstance(folder := getattr(source, "folder", None), Path):
        return folder
    raise StudyError(f"a source is a folder, a CSV file, results or a frame, not {source!r}")
