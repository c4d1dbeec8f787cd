"""Finds out what a function refers to, and what an object holds."""

import copyreg
import dis
import importlib
import importlib.util
import inspect
import site
import sys
import sysconfig
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType

LIBRARIES = (sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages())
PICKLE_PROTOCOL = 4


def is_users(module_name: str | None) -> bool:
    """Whether a module is the user's own, rather than a part of Python or an installed package."""
    if module_name in sys.builtin_module_names:
        return False
    path = getattr(sys.modules.get(module_name or ""), "__file__", None)
    return module_name == "__main__" or path is None or not path.startswith(LIBRARIES)


def is_library_code(value: object) -> bool:
    """Whether it is a module, a class or a function, perhaps decorated, rather than data."""
    if isinstance(value, ModuleType | type):
        return True
    # An ordinary look-up would run the object's own `__getattr__`.
    names = ["__wrapped__", "__name__"] if callable(value) else ["__wrapped__"]
    is_named = any(inspect.getattr_static(value, name, None) is not None for name in names)
    return is_named and not is_users(type(value).__module__)


def qualified(module: str | None, name: str) -> str:
    return name if module in (None, "__main__") else f"{module}.{name}"


def instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """Those of the code, and of the functions and comprehensions within it."""
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from instructions(constant)


def names_used(code: CodeType) -> set[str]:
    """The globals and attributes that the code names."""
    return {step.argval for step in instructions(code) if step.opcode in dis.hasname}


def globals_read(function: FunctionType) -> Iterator[tuple[str, object]]:
    """The global variables that a function names."""
    own = function.__globals__
    for step in instructions(function.__code__):
        if step.opname == "LOAD_GLOBAL" and step.argval in own:
            yield qualified(own.get("__name__"), step.argval), own[step.argval]


def modules_imported(function: FunctionType) -> Iterator[ModuleType]:
    """The user's own modules that a function imports in its body."""
    source = ""
    for step in instructions(function.__code__):
        if step.opname == "IMPORT_NAME":
            name = source = step.argval
        elif step.opname == "IMPORT_FROM":
            name = f"{source}.{step.argval}".lstrip(".")
        else:
            continue
        if module := users_module(name, function.__globals__.get("__package__")):
            yield module


def users_module(name: str, package: str | None) -> ModuleType | None:
    """Imports what a function would, if that is the user's own code."""
    # An import statement may be relative to the function's package.
    for whole_name in [name, *([f"{package}.{name}".rstrip(".")] if package else [])]:
        try:
            top = importlib.util.find_spec(whole_name.partition(".")[0])
            if top and not (top.origin or "").startswith(LIBRARIES):
                return importlib.import_module(whole_name)
        except (ImportError, ValueError):
            continue
    return None


def enclosed_values(function: FunctionType) -> dict[str, object]:
    """A function's enclosed variables and default arguments."""
    code = function.__code__
    values: dict[str, object] = {}
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        try:
            values[name] = cell.cell_contents
        except ValueError:  # not assigned yet
            values[name] = None
    parameters = reversed(code.co_varnames[: code.co_argcount])
    values |= zip(parameters, reversed(function.__defaults__ or ()), strict=False)
    return values | (function.__kwdefaults__ or {})


def pickled_form(value: object) -> tuple[object, object, object]:
    """The arguments that would make an object again, its state, and any items that it holds."""
    reduce = copyreg.dispatch_table.get(type(value))
    try:
        form = reduce(value) if reduce else value.__reduce_ex__(PICKLE_PROTOCOL)
    except Exception:  # noqa: BLE001 (a lock, a file or a connection may refuse in any way)
        return None, getattr(value, "__dict__", None), None
    if isinstance(form, str):
        return form, None, None
    arguments, state, items = form[1], form[2] if len(form) > 2 else None, form[3:5]
    match state:
        case tuple((dict() | None as attributes, dict() as slots)):
            state = (attributes or {}) | slots
    return arguments, {} if state is None else state, [list(own or ()) for own in items]
