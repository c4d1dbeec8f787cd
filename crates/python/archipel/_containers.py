"""The content of sequences, sets and arrays, in a form that is the same in every process."""

import enum
import gc
import hashlib
import marshal
from collections.abc import Iterable
from dataclasses import fields, is_dataclass
from pathlib import PurePath
from typing import Any

import numpy as np

SCALARS = (
    type(None),
    bool,
    int,
    float,
    complex,
    str,
    bytes,
    range,
    PurePath,
    enum.Enum,
    np.generic,
)
PLAIN_SCALARS = {type(None), bool, int, float, str, bytes}
PLAIN_LEVELS = 5
# A longer sequence of plain data is digested in one step.
MOST_WALKED = 64


def is_plain_data(value: object) -> bool:
    """Whether it is only numbers and texts, in lists, tuples and dicts a few levels deep."""
    level = [value]
    for _ in range(PLAIN_LEVELS):
        kinds = set(map(type, level))
        if kinds <= PLAIN_SCALARS:
            return True
        if not kinds <= PLAIN_SCALARS | {list, tuple, dict}:
            return False
        level = gc.get_referents(*level)  # what the containers hold, at the speed of C
    return False


def sequence_pieces(items: list[Any] | tuple[Any, ...]) -> Iterable[object]:
    if len(items) > MOST_WALKED and is_plain_data(items):
        # Far quicker than a walk. Later versions of the format depend on which objects are shared.
        return [hashlib.sha256(marshal.dumps(items, 2)).digest()]
    return list(items) if type(items) in (list, tuple) else [type(items), *items]


def set_member(item: object) -> str:
    """A member of a set as text, by which the members are put in a repeatable order."""
    if isinstance(item, tuple):
        return f"({','.join(map(set_member, item))})"
    if isinstance(item, set | frozenset):
        return f"{{{','.join(sorted(map(set_member, item)))}}}"
    if is_dataclass(item):
        return set_member(tuple(getattr(item, field.name, None) for field in fields(item)))
    return repr(item) if isinstance(item, SCALARS) else type(item).__name__


def array_pieces(value: object) -> Iterable[object]:
    """The content of an array, or of what can be one, such as a pandas frame with its labels."""
    try:
        array = np.asarray(value)
    except (TypeError, ValueError, RuntimeError):  # such as a tensor on a graphics card
        return [type(value).__name__]
    labels = [
        getattr(value, "axes", None),
        value.mask if isinstance(value, np.ma.MaskedArray) else None,
    ]
    if array.dtype.hasobject:
        return [labels, array.tolist()]
    return [labels, array.shape, str(array.dtype), hashlib.sha256(array.tobytes()).digest()]
