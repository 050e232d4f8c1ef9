"""A checksum of what a Python kernel would compute, by which an experiment knows whether to measure it again."""

import dis
import functools
import inspect
import sys
import sysconfig
import zlib
from collections.abc import Iterator
from types import CodeType
from typing import Any

import numpy as np


def fingerprint(thing: object) -> str:
    """Follows the user's code as it is loaded, and the values that it reads. Installed code counts by its version."""
    checksum = 0
    for part in _parts_of(thing, {}):
        checksum = zlib.crc32(part.encode(errors="backslashreplace") + b"\0", checksum)
    return f"crc{checksum:08x}"


def _is_installed(module_name: str) -> bool:
    module = sys.modules.get(module_name)
    if module is None or module_name == "__main__":
        return False
    file = getattr(module, "__file__", None)
    return file is None or file.startswith(sysconfig.get_path("stdlib")) or "-packages" in file


def _codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes_in(constant)


def _assigned_in(function: Any) -> set[str]:
    """Its attributes and outer variables. They are its working state, which a run changes."""
    steps = (step for code in _codes_in(function.__code__) for step in dis.get_instructions(code))
    return {step.argval for step in steps if step.opname in ("STORE_ATTR", "STORE_DEREF", "STORE_GLOBAL")}


def _read_by(function: Any) -> list[Any]:
    """Its code, its defaults, and the outer variables that it reads, with what it takes from the user's modules."""
    codes = list(_codes_in(function.__code__))
    names = {name for code in codes for name in code.co_names}
    outer = {name: value for name, value in function.__globals__.items() if name in names}
    outer |= inspect.getclosurevars(function).nonlocals
    for name in _assigned_in(function):
        outer.pop(name, None)
    modules = [value for value in outer.values() if inspect.ismodule(value) and not _is_installed(value.__name__)]
    taken = [value for module in modules for name, value in vars(module).items() if name in names]
    return [codes, function.__defaults__, function.__kwdefaults__, sorted(outer.items()), taken]


def _settings_of(thing: Any) -> dict[str, Any]:
    members = inspect.getmembers(type(thing), inspect.isfunction)
    state = {name for method_name, method in members if method_name != "__init__" for name in _assigned_in(method)}
    return {name: value for name, value in vars(thing).items() if name not in state}


def _parts_of(thing: Any, seen: dict[int, Any]) -> Iterator[str]:
    """`seen` keeps each object alive, so that no other takes its id."""
    if isinstance(thing, str | bytes | int | float | complex | np.generic | None):
        yield repr(thing)
    elif isinstance(thing, np.ndarray):
        yield f"{thing.shape} {zlib.crc32(thing.tobytes())}"
    elif id(thing) not in seen:
        seen[id(thing)] = thing
        for inner in _contents_of(thing):
            yield from _parts_of(inner, seen)


def _contents_of(thing: Any) -> list[Any]:
    if isinstance(thing, list | tuple | dict):
        return list(thing.items() if isinstance(thing, dict) else thing)
    if isinstance(thing, set | frozenset):
        return sorted(map(repr, thing))
    if isinstance(thing, CodeType):
        return [thing.co_code, thing.co_consts, thing.co_names]
    if isinstance(thing, functools.partial):
        return [thing.func, thing.args, thing.keywords]
    if inspect.ismethod(thing):
        return [thing.__self__, thing.__func__]
    if (
        hasattr(thing, "build")
        and hasattr(thing, "__dict__")
        and not (inspect.isclass(thing) or inspect.ismodule(thing))
    ):
        return [type(thing), _settings_of(thing)]
    module = thing.__name__ if inspect.ismodule(thing) else getattr(thing, "__module__", "builtins") or "__main__"
    if _is_installed(module) or inspect.ismodule(thing):
        package = sys.modules.get(module.partition(".")[0])
        return [module, getattr(thing, "__qualname__", None), str(getattr(package, "__version__", ""))]
    if inspect.isfunction(thing):
        return _read_by(thing)
    if hasattr(thing, "__wrapped__"):  # As Numba's and functools' decorators leave it.
        return [thing.__wrapped__]
    if inspect.isclass(thing):
        return [
            thing.__bases__,
            {
                name: value
                for name, value in vars(thing).items()
                if name in ("__init__", "__call__") or not name.startswith("__")
            },
        ]
    return [type(thing), _settings_of(thing) if hasattr(thing, "__dict__") else None]
