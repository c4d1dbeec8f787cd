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

SCALARS = (type(None), bool, int, float, complex, str, bytes, range, PurePath, enum.Enum)
CHANGING_METHODS = {"add", "append", "appendleft", "clear", "extend", "insert", "pop", "remove"}
CHANGING_METHODS |= {"discard", "popitem", "setdefault", "update"}
LIBRARIES = (sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages())


def fingerprint(function: object) -> str:
    """The same text for the same function, in any process of one version of Python."""
    digest = Digest()
    digest.add(function)
    return digest.hash.hexdigest()[:32]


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


class Digest:
    """Walks from a function through all that it refers to."""

    def __init__(self) -> None:
        self.hash = hashlib.sha256()
        # The objects are held, so that no id is used twice.
        self.seen: dict[int, object] = {}
        # What the functions met so far change. It is their state, and no part of their meaning.
        self.state: set[str] = set()

    def write(self, text: object) -> None:
        self.hash.update(f"{text!r};".encode())

    def add(self, value: object) -> None:
        if isinstance(value, (*SCALARS, np.generic)):
            self.write(value)
        elif isinstance(value, tuple):
            self.add_all(value)
        elif isinstance(value, set | frozenset):
            self.write(sorted(fingerprint(item) for item in value))
        elif id(value) not in self.seen:
            self.seen[id(value)] = value
            if not self.add_data(value):
                self.add_object(value)

    def add_all(self, values: Iterable[object]) -> None:
        self.write("(")
        for value in values:
            self.add(value)
        self.write(")")

    def add_named(self, values: Mapping[str, object]) -> None:
        # Functions come first, as they tell which of the other values are state.
        for name in sorted(values, key=lambda name: (not callable(values[name]), name)):
            if name not in self.state:
                self.add((name, values[name]))

    def add_data(self, value: object) -> bool:
        """Adds a container, or returns False if the value is none."""
        if isinstance(value, list):
            self.add_all(value)
        elif isinstance(value, dict):
            self.add_all(value.items())
        elif isinstance(value, np.ndarray) and value.dtype.hasobject:
            self.add(value.tolist())
        elif isinstance(value, np.ndarray):
            self.add((value.shape, str(value.dtype), hashlib.sha256(value.tobytes()).digest()))
        elif not isinstance(value, type) and hasattr(type(value), "__array__"):
            self.add(np.asarray(value, dtype=object))  # such as a pandas frame
        else:
            return False
        return True

    def add_object(self, value: object) -> None:
        if isinstance(value, CodeType):
            self.add((value.co_code, value.co_names, value.co_consts))
        elif isinstance(value, FunctionType) and is_users(value.__globals__.get("__name__")):
            self.add_function(value)
        elif isinstance(value, MethodType):
            self.add((value.__func__, value.__self__))
        elif isinstance(value, functools.partial):
            self.add((value.func, value.args, value.keywords))
        elif isinstance(value, type) and is_users(value.__module__):
            self.add_class(value)
        elif isinstance(value, property):
            self.add(value.fget)
        elif is_users(type(value).__module__):
            self.add(type(value))
            slots = {name: getattr(value, name, None) for name in getattr(value, "__slots__", ())}
            self.add_named(getattr(value, "__dict__", {}) | slots)
        else:
            self.add(getattr(value, "__name__", type(value).__name__))
            self.add(getattr(value, "__wrapped__", None))  # what a decorator was applied to

    def add_function(self, function: FunctionType) -> None:
        code = function.__code__
        self.add(code)
        if function.__name__ not in {"__init__", "__post_init__"}:
            self.state |= changed_names(code)
        values = outer_values(function)
        self.add_named(values)
        attributes = {name for part in nested(code) for name in part.co_names}
        for module in values.values():
            if isinstance(module, ModuleType) and is_users(module.__name__):
                self.add_named(
                    {name: vars(module)[name] for name in attributes & set(vars(module))}
                )

    def add_class(self, kind: type) -> None:
        self.add(kind.__bases__)
        members = vars(kind).items()
        special = {"__call__", "__init__", "__post_init__"}
        self.add_named({n: member for n, member in members if n in special or n[:2] != "__"})
