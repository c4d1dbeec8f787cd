"""A digest of what a function computes, so that a folder never mixes two versions of it.

It covers the function's code, the user's own functions and classes that it refers to, and the
plain data that it reads. It leaves out what the function itself changes, such as a counter of its
calls, and the insides of libraries. It rests on compiled code, as a lambda or a line typed at the
prompt has no source of its own.
"""

import dis
import enum
import functools
import hashlib
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Mapping
from pathlib import PurePath
from types import CodeType, FunctionType, MethodType, ModuleType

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
END = object()
CHANGING_METHODS = {"add", "append", "appendleft", "clear", "extend", "insert", "pop", "remove"}
CHANGING_METHODS |= {"discard", "popitem", "setdefault", "update"}
LIBRARIES = (sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages())


def fingerprint(function: object) -> str:
    """The same text for the same function, in any process of one version of Python."""
    digest, walk = hashlib.sha256(), Walk()
    # A stack in place of recursion, as the user's objects may form a long chain.
    stack = [walk.parts(function)]
    while stack:
        part = next(stack[-1], END)
        if part is END:
            stack.pop()
            digest.update(b")")
        elif isinstance(part, SCALARS):
            digest.update(f"{part!r};".encode())
        else:
            stack.append(walk.parts(part))
            digest.update(b"(")
    return digest.hexdigest()[:32]


def is_users(module_name: str | None) -> bool:
    """Whether a module is the user's own, rather than a part of Python or an installed package."""
    if module_name in sys.builtin_module_names:
        return False
    path = getattr(sys.modules.get(module_name or ""), "__file__", None)
    return module_name == "__main__" or path is None or not path.startswith(LIBRARIES)


def nested(code: CodeType) -> Iterator[CodeType]:
    """The code, and that of the functions and comprehensions within it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested(constant)


def steps(code: CodeType) -> list[dis.Instruction]:
    return [step for part in nested(code) for step in dis.get_instructions(part)]


def changed_names(code: CodeType) -> set[str]:
    """The outer variables and the attributes that the code assigns or edits in place."""
    names: set[str] = set()
    # `calls`, `calls[0]` and `calls.append` all start at the same place in the source.
    loaded_at: dict[tuple[int | None, int | None], str] = {}
    for step in steps(code):
        where = step.positions or dis.Positions()
        start = (where.lineno, where.col_offset)
        action, name = step.opname, step.argval
        is_own_variable = action == "STORE_DEREF" and name not in code.co_freevars
        is_changing_call = action in {"LOAD_ATTR", "LOAD_METHOD"} and name in CHANGING_METHODS
        if action in {"STORE_GLOBAL", "STORE_ATTR", "STORE_DEREF"} and not is_own_variable:
            names.add(name)
        elif action in {"STORE_SUBSCR", "STORE_SLICE"} or is_changing_call:
            names.add(loaded_at.get(start, ""))
        elif action.startswith("LOAD_") and action != "LOAD_CONST" and isinstance(name, str):
            loaded_at[start] = name
    return names


def outer_values(function: FunctionType) -> dict[str, object]:
    """The globals, enclosed variables and default arguments that a function can read."""
    code = function.__code__
    read = [step.argval for step in steps(code) if step.opname == "LOAD_GLOBAL"]
    values = {name: function.__globals__[name] for name in read if name in function.__globals__}
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        try:
            values[name] = cell.cell_contents
        except ValueError:  # not assigned yet
            continue
    parameters = reversed(code.co_varnames[: code.co_argcount])
    values |= zip(parameters, reversed(function.__defaults__ or ()), strict=False)
    return values | (function.__kwdefaults__ or {})


def set_member(item: object) -> str:
    """A member of a set as text, by which the members are put in a repeatable order."""
    if isinstance(item, tuple):
        return f"({','.join(map(set_member, item))})"
    if isinstance(item, set | frozenset):
        return f"{{{','.join(sorted(map(set_member, item)))}}}"
    return repr(item) if isinstance(item, SCALARS) else type(item).__name__


def array_parts(value: object) -> Iterable[object]:
    """The content of an array, or of what can be one, such as a pandas frame."""
    try:
        array = np.asarray(value)
    except (TypeError, ValueError, RuntimeError):  # such as a tensor on a graphics card
        return [type(value).__name__]
    if array.dtype.hasobject:
        return [array.tolist()]
    return [array.shape, str(array.dtype), hashlib.sha256(array.tobytes()).digest()]


class Walk:
    """Goes from a function through all that it refers to."""

    def __init__(self) -> None:
        # The objects are held, so that no id is used twice.
        self.seen: dict[int, tuple[int, object]] = {}
        # What the functions met so far change. It is their state, and no part of their meaning.
        self.state: set[str] = set()

    def parts(self, value: object) -> Iterator[object]:
        """What a value consists of. One that was met before is known by its number."""
        if isinstance(value, tuple):
            yield from value
        elif isinstance(value, set | frozenset):
            yield set_member(value)
        elif id(value) in self.seen:
            yield self.seen[id(value)][0]
        else:
            self.seen[id(value)] = (len(self.seen), value)
            if isinstance(value, list):
                yield from value
            elif isinstance(value, dict):
                yield from value.items()
            elif not isinstance(value, type) and hasattr(type(value), "__array__"):
                yield from array_parts(value)
            else:
                yield from self.object_parts(value)

    def named(self, values: Mapping[str, object]) -> Iterator[object]:
        # Functions come first, as they tell which of the other values are state.
        for name in sorted(values, key=lambda name: (not callable(values[name]), name)):
            if name not in self.state:
                yield name, values[name]

    def object_parts(self, value: object) -> Iterator[object]:
        if isinstance(value, CodeType):
            yield value.co_code, value.co_names, value.co_consts
        elif isinstance(value, FunctionType) and is_users(value.__globals__.get("__name__")):
            yield from self.function_parts(value)
        elif isinstance(value, MethodType):
            yield value.__func__, value.__self__
        elif isinstance(value, functools.partial):
            yield value.func, value.args, value.keywords
        elif isinstance(value, type) and is_users(value.__module__):
            yield value.__bases__
            special = {"__call__", "__init__", "__post_init__"}
            members = vars(value).items()
            yield from self.named({n: own for n, own in members if n in special or n[:2] != "__"})
        elif isinstance(value, property):
            yield value.fget
        elif is_users(type(value).__module__):
            yield type(value)
            slots = {name: getattr(value, name, None) for name in getattr(value, "__slots__", ())}
            yield from self.named(getattr(value, "__dict__", {}) | slots)
        else:
            yield getattr(value, "__name__", type(value).__name__)
            yield getattr(value, "__wrapped__", None)  # what a decorator was applied to

    def function_parts(self, function: FunctionType) -> Iterator[object]:
        code = function.__code__
        yield code
        if function.__name__ not in {"__init__", "__post_init__"}:
            self.state |= changed_names(code)
        values = outer_values(function)
        yield from self.named(values)
        attributes = {name for part in nested(code) for name in part.co_names}
        for module in values.values():
            if isinstance(module, ModuleType) and is_users(module.__name__):
                used = attributes & set(vars(module))
                yield from self.named({name: vars(module)[name] for name in used})
