"""Digests of what a function computes, so that a folder never mixes two versions of it.

They cover the function's code, the user's own functions and classes that it refers to, and the data
that it reads. They rest on compiled code, as a lambda or a line typed at the prompt has no source
of its own.

Each function, global variable, attribute and key is a part with a digest of its own. So a message
can name what has changed, and a counter that the function keeps can be left out by itself.
"""

import enum
import functools
import hashlib
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import PurePath
from types import CodeType, FunctionType, MethodType, ModuleType

import numpy as np

from archipel._introspection import (
    enclosed_values,
    globals_read,
    is_routine,
    is_users,
    pickled_form,
    qualified,
)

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
# A variable is split by keys and attributes this many levels down, where there are at most so many.
SPLIT_LEVELS = 2
MOST_SPLIT = 64
END = object()


@dataclass(frozen=True)
class Part:
    """A value that gets a digest of its own."""

    name: str
    value: object
    split_levels: int = SPLIT_LEVELS


def fingerprint(function: object) -> dict[str, str]:
    """A digest for each part, by its name. The part named "" says which function this is.

    They are the same for the same function, in any process of one version of Python.
    """
    walk = Walk()
    walk.waiting.append(Part("", function))
    digests: dict[str, str] = {}
    while walk.waiting:
        part = walk.waiting.popleft()
        if part.name not in digests:
            digests[part.name] = walk.digest(part)
    return digests


class Walk:
    """Goes from a function through all that it refers to."""

    def __init__(self) -> None:
        self.waiting: deque[Part] = deque()
        # Each piece of the user's code with its name, and the objects met in the current part with
        # their numbers. They are held, so that no id is used twice.
        self.code_names: dict[int, tuple[str, object]] = {}
        self.seen: dict[int, tuple[int, object]] = {}

    def digest(self, part: Part) -> str:
        digest, self.seen = hashlib.sha256(), {}
        # A stack in place of recursion, as the user's objects may form a long chain.
        stack = [self.pieces(part)]
        while stack:
            piece = next(stack[-1], END)
            if piece is END:
                stack.pop()
                digest.update(b")")
            elif isinstance(piece, SCALARS):
                digest.update(f"{piece!r};".encode())
            else:
                stack.append(self.pieces(piece if isinstance(piece, Part) else Part("", piece, 0)))
                digest.update(b"(")
        return digest.hexdigest()[:32]

    def pieces(self, part: Part) -> Iterator[object]:
        """What a value consists of. One that was met before is known by its number."""
        value = part.value
        if isinstance(value, SCALARS):
            yield value
        elif isinstance(value, tuple):
            yield from value
        elif isinstance(value, set | frozenset):
            yield set_member(value)
        elif isinstance(value, CodeType):
            yield value.co_code, value.co_names, value.co_consts
        elif id(value) in self.seen:
            yield self.seen[id(value)][0]
        else:
            self.seen[id(value)] = (len(self.seen), value)
            yield from self.object_pieces(part)

    def object_pieces(self, part: Part) -> Iterable[object]:
        match value := part.value:
            case list():
                return list(value)
            case dict():
                return self.split(part, value)
            case FunctionType() if is_users(value.__globals__.get("__name__")):
                return [self.function_name(value), *self.split(part, enclosed_values(value))]
            case type() if is_users(value.__module__):
                return [self.class_name(value)]
            case MethodType():
                return [value.__func__, replace(part, value=value.__self__)]
            case property(fget=function) | functools.cached_property(func=function):
                return [function]
            case functools.partial():
                arguments = {str(place): own for place, own in enumerate(value.args)}
                return [value.func, *self.split(part, arguments | value.keywords)]
            case _ if hasattr(type(value), "__array__") and not is_users(type(value).__module__):
                return array_pieces(value)
            case _ if isinstance(value, ModuleType | type) or is_routine(value):
                # A library's code is known by its name, and a decorator by what it wraps.
                return [getattr(value, "__name__", None), getattr(value, "__wrapped__", None)]
            case _:
                return [type(value), *self.state_pieces(part)]

    def state_pieces(self, part: Part) -> Iterable[object]:
        """An object's attributes, and whatever else `pickle` would save of it."""
        arguments, state, items = pickled_form(part.value)
        if isinstance(state, dict):
            return [arguments, items, *self.split(part, state)]
        return [arguments, items, state]

    def split(
        self, part: Part, entries: Mapping[object, object] | Mapping[str, object]
    ) -> Iterable[object]:
        """Makes each entry a part of its own, or else returns them as pieces of this one."""
        items = list(entries.items())
        if part.split_levels == 0:
            return items
        if len(items) > MOST_SPLIT or not all(isinstance(key, str) for key, _ in items):
            self.waiting.append(Part(f"{part.name}.*", items, 0))
            return []
        self.waiting.append(Part(f"{part.name}.*", [key for key, _ in items], 0))
        self.waiting.extend(
            Part(f"{part.name}.{key}", value, part.split_levels - 1) for key, value in items
        )
        return []

    def function_name(self, function: FunctionType) -> str:
        """Its name. The first time, its code and the globals that it reads become parts."""
        code, module = function.__code__, function.__globals__.get("__name__")
        if id(code) in self.code_names:
            return self.code_names[id(code)][0]
        name = self.new_name(code, qualified(module, code.co_qualname))
        self.waiting.append(Part(f"{name}()", code))
        self.waiting.extend(Part(*variable) for variable in globals_read(function))
        return name

    def class_name(self, kind: type) -> str:
        """Its name. The first time, its members become parts."""
        if id(kind) in self.code_names:
            return self.code_names[id(kind)][0]
        name = self.new_name(kind, qualified(kind.__module__, kind.__qualname__))
        members = {
            key: member
            for key, member in vars(kind).items()
            if not key.startswith("__") or isinstance(member, FunctionType)
        }
        self.waiting.append(Part(f"{name}()", (kind.__bases__, sorted(members))))
        self.waiting.extend(Part(f"{name}.{key}", member) for key, member in members.items())
        return name

    def new_name(self, code: object, name: str) -> str:
        """Numbers those that share a name, as lambdas do."""
        namesakes = sum(other.partition("#")[0] == name for other, _ in self.code_names.values())
        name += f"#{namesakes + 1}" if namesakes else ""
        self.code_names[id(code)] = (name, code)
        return name


def set_member(item: object) -> str:
    """A member of a set as text, by which the members are put in a repeatable order."""
    if isinstance(item, tuple):
        return f"({','.join(map(set_member, item))})"
    if isinstance(item, set | frozenset):
        return f"{{{','.join(sorted(map(set_member, item)))}}}"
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
