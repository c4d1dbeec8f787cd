"""What Python must know about a folder before its runs can be verified or replayed."""

import csv
import inspect
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from archipel import _engine
from archipel._errors import StudyError
from archipel._host import Host
from archipel._passes import NOTE


def prepare(host: Host, folder: Path) -> None:
    """Has `host` call the function as the folder's runs did, or says why they cannot repeat."""
    note = json.loads((folder / NOTE).read_bytes()) if (folder / NOTE).exists() else None
    if note:
        check_search(folder, note)
    if host.fitness is None:
        if _engine.problem_kind(folder) == "python":
            raise StudyError("these runs called a Python function; give it again as `fitness=`")
    elif note:
        if not takes_one_argument(host.fitness.function):
            raise StudyError(
                "`fitness` gets only the point, so bind the `args` of the search to it"
            )
        host.fitness.as_array = note["as_array"]


def check_search(folder: Path, note: dict[str, bool]) -> None:
    refusal = "this search cannot be repeated from its results, as"
    advice = "call it again with the same `seed`, and its `nfev` as `evaluations`"
    if note["has_constraints"]:
        raise StudyError(f"{refusal} they do not hold its `constraints`; {advice}")
    if was_stopped(folder):
        raise StudyError(
            f"{refusal} they do not hold what ended it: `seconds`, a callback, or a count of calls "
            f"that leaves out repeated points; {advice}"
        )


def was_stopped(folder: Path) -> bool:
    if not (folder / "runs.csv").exists():
        return False
    # A solution's cell may be longer than the reader allows, and comes later in its row.
    lines = (folder / "runs.csv").read_text(encoding="utf-8").splitlines()
    rows = csv.DictReader(line[: csv.field_size_limit()] for line in lines)
    return any(row["stop"] == "stopped" for row in rows)


def takes_one_argument(function: Callable[..., Any]) -> bool:
    try:
        inspect.signature(function).bind(None)
    except TypeError:
        return False
    except ValueError:  # some built-in functions have no signature
        pass
    return True
