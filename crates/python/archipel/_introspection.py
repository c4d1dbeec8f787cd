"""Finds out what a function refers to, and what an object holds."""

import copyreg
import dis
import importlib
import importlib.util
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


def is_routine(value: object) -> bool:
    return hasattr(value, "__wrapped__") or (callable(value) and hasattr(value, "__name__"))


def qualified(module: str | None, name: str) -> str:
    return name if module in (None, "__main__") else f"{module}.{name}"


def instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """Those of the code, and of the functions and comprehensions within it."""
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from instructions(constant)


def globals_read(function: FunctionType) -> Iterator[tuple[str, object]]:
    """The globals that a function names, and what it names in the user's own modules."""
    steps, own = list(instructions(function.__code__)), function.__globals__
    modules: list[object] = [
        users_module(step.argval, own.get("__package__"))
        for step in steps
        if step.opname == "IMPORT_NAME"
    ]
    for name in [step.argval for step in steps if step.opname == "LOAD_GLOBAL"]:
        if name in own:
            modules.append(own[name])
            yield qualified(own.get("__name__"), name), own[name]
    attributes = {step.argval for step in steps if step.opcode in dis.hasname}
    for place, module in enumerate(modules):
        is_new = not any(module is earlier for earlier in modules[:place])
        if isinstance(module, ModuleType) and is_users(module.__name__) and is_new:
            for name in sorted(attributes & set(vars(module))):
                modules.append(vars(module)[name])
                yield qualified(module.__name__, name), vars(module)[name]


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
    _, arguments, state, *items = (*form, None, None, None)
    return arguments, state or {}, [list(own or ()) for own in items[:2]]
