"""Digests of what a function computes, so that a folder never mixes two versions of it.

They cover the function's code, the user's own functions and classes that it refers to, and the data
that it reads. They rest on compiled code, as a lambda or a line typed at the prompt has no source
of its own.

Each function, global variable, attribute and key is a part with a digest of its own. So a message
can name what has changed, and a counter that the function keeps can be left out by itself.
"""

import functools
import hashlib
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from types import BuiltinMethodType, CodeType, FunctionType, MethodType, ModuleType

from archipel._containers import SCALARS, array_pieces, sequence_pieces, set_member
from archipel._introspection import (
    enclosed_values,
    globals_read,
    is_library_code,
    is_users,
    modules_imported,
    names_used,
    pickled_form,
    qualified,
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
    return Walk().digests(Part("", function))


def is_code(name: str) -> bool:
    """Whether the part of this name is code, which no function changes as it runs."""
    return name == "" or name.endswith("()")


class Walk:
    """Goes from a function through all that it refers to."""

    def __init__(self) -> None:
        self.waiting: deque[Part] = deque()
        # The user's modules, and the names in the user's code, which say what is used of those.
        self.modules: dict[str, ModuleType] = {}
        self.names_used: set[str] = set()
        # Each piece of the user's code with its name, and the objects met in the current part with
        # their numbers. They are held, so that no id is used twice.
        self.code_names: dict[int, tuple[str, object]] = {}
        self.seen: dict[int, tuple[int, object]] = {}

    def digests(self, root: Part) -> dict[str, str]:
        digests: dict[str, str] = {}
        namesakes: defaultdict[str, list[object]] = defaultdict(list)

        def is_new(part: Part) -> bool:
            return all(part.value is not other for other in namesakes[part.name])

        self.waiting.append(root)
        while self.waiting:
            if is_new(part := self.waiting.popleft()):
                namesakes[part.name].append(part.value)
                digests[numbered(part.name, len(namesakes[part.name]))] = self.digest(part)
            if not self.waiting:
                self.waiting.extend(filter(is_new, self.module_parts()))
        return digests

    def module_parts(self) -> Iterator[Part]:
        for module in self.modules.values():
            for name in sorted(self.names_used & set(vars(module))):
                yield Part(qualified(module.__name__, name), vars(module)[name])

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
            yield from sequence_pieces(value)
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
        if (code := self.code_pieces(part)) is not None:
            return code
        match value := part.value:
            case list():
                return sequence_pieces(value)
            case dict():
                factory = value.default_factory if isinstance(value, defaultdict) else None
                return [type(value), factory, *self.split(part, value)]
            case _ if hasattr(type(value), "__array__") and not is_users(type(value).__module__):
                return array_pieces(value)
            case _:
                return [type(value), *self.state_pieces(part)]

    def code_pieces(self, part: Part) -> list[object] | None:
        """The pieces of a function, a class or a module, or None for data."""
        match value := part.value:
            case FunctionType() if is_users(value.__globals__.get("__name__")):
                variables = enclosed_values(value) | vars(value)
                return [self.function_name(value), *self.split(part, variables)]
            case type() if is_users(value.__module__):
                return [self.class_name(value)]
            case ModuleType() if is_users(value.__name__):
                self.modules[value.__name__] = value
                return [value.__name__]
            case MethodType():
                return [value.__func__, replace(part, value=value.__self__)]
            case BuiltinMethodType() if not isinstance(value.__self__, ModuleType | None):
                return [value.__name__, *self.split(part, {"self": value.__self__})]
            case property(fget=getter) | functools.cached_property(func=getter):
                return [getter]
            case functools.partial():
                arguments = {str(place): own for place, own in enumerate(value.args)}
                function = replace(part, name=f"{part.name}.func", value=value.func)
                return [function, *self.split(part, arguments | value.keywords)]
            case _ if is_library_code(value):
                # It is known by its name, and a decorator by what it wraps.
                return [getattr(value, "__name__", None), getattr(value, "__wrapped__", None)]
            case _:
                return None

    def state_pieces(self, part: Part) -> Iterable[object]:
        """An object's attributes, and whatever else `pickle` would save of it."""
        arguments, state, items = pickled_form(part.value)
        if not isinstance(state, dict):
            return self.split(part, {"state": (arguments, state, items)})
        # Whether a cached property has been worked out yet means nothing.
        attributes = {
            name: value
            for name, value in state.items()
            if not isinstance(getattr(type(part.value), str(name), None), functools.cached_property)
        }
        return [arguments, items, *self.split(part, attributes)]

    def split(
        self, part: Part, entries: Mapping[object, object] | Mapping[str, object]
    ) -> Iterable[object]:
        """Makes each entry a part of its own, or else returns them as pieces of this one."""
        items = list(entries.items())
        if part.split_levels == 0:
            return [items]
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
        self.modules |= {module.__name__: module for module in modules_imported(function)}
        self.names_used |= names_used(code)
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
        name = numbered(name, namesakes + 1)
        self.code_names[id(code)] = (name, code)
        return name


def numbered(name: str, number: int) -> str:
    return name if number == 1 else f"{name}#{number}"
