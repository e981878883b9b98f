"""Loads a kind from a user's Python file, and says where in that file something went wrong.

The file becomes a submodule of this one, whose name spells out the file's path. So it hides no other module, and a
pickle of one of its objects, which names the module, opens in another process too.
"""

from __future__ import annotations

import inspect
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec
from traceback import walk_tb
from types import ModuleType
from typing import Any

from dlx_core import InputError

from .kit import Kind

__path__: list[str] = []  # Python looks for submodules only in a module that has this attribute

_PREFIX = f"{__name__}."
_REQUIRED = ("name", "formats")


class _Importer:
    """An import hook for the submodules. It compiles the file each time, and so leaves no `__pycache__` beside it."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if not name.startswith(_PREFIX):
            return None
        file = name.removeprefix(_PREFIX).replace("%2E", ".").replace("%25", "%")
        return ModuleSpec(name, self, origin=file)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        module.__file__ = module.__spec__.origin
        module.__source__ = _read(module.__file__)
        exec(compile(module.__source__, module.__file__, "exec", dont_inherit=True), vars(module))


sys.meta_path.append(_Importer())


def _read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def load_kind(path: str) -> Kind[Any]:
    """Return the file's `KIND`, or else an instance of its one concrete subclass of `Kind`.

    The file is run once, and again only after it has changed.
    """
    try:
        source = _read(path)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot be read: {getattr(error, 'strerror', None) or error}", path) from error
    name = _PREFIX + os.path.realpath(path).replace("%", "%25").replace(".", "%2E")
    if name in sys.modules and sys.modules[name].__source__ != source:
        del sys.modules[name]
    try:
        module: Any = import_module(name)
        if not hasattr(module, "KIND"):
            module.KIND = _only_kind_class(module, path)
        if inspect.isclass(module.KIND) and issubclass(module.KIND, Kind):
            module.KIND = module.KIND()
    except MemoryError:
        raise
    except (Exception, SystemExit) as error:
        if isinstance(error, InputError) and error.file == path:
            raise
        raise fault_in(path, error) from error
    if not isinstance(module.KIND, Kind):
        raise InputError(f"KIND must be an instance of encoders.kit.Kind, not of {type(module.KIND).__name__}", path)
    for attribute in _REQUIRED:
        if not hasattr(module.KIND, attribute):
            kind_class = type(module.KIND)
            raise InputError(f"{kind_class.__name__} must set the attribute {attribute}", path, _line_of(kind_class))
    return module.KIND


def _only_kind_class(module: ModuleType, path: str) -> type[Kind[Any]]:
    classes: dict[Any, None] = dict.fromkeys(value for value in vars(module).values() if inspect.isclass(value))
    own = [found for found in classes if found.__module__ == module.__name__ and Kind in found.__mro__]
    concrete = [found for found in own if not inspect.isabstract(found)]
    if len(concrete) == 1:
        return concrete[0]
    if concrete:
        listed = ", ".join(found.__name__ for found in concrete)
        cause = f"there are several kinds here ({listed}): choose one, as in KIND = {concrete[-1].__name__}()"
        raise InputError(cause, path, _line_of(concrete[-1]))
    if own:
        missing = ", ".join(sorted(own[-1].__abstractmethods__))
        raise InputError(f"{own[-1].__name__} must still define {missing}", path, _line_of(own[-1]))
    raise InputError("there is no kind here: define a subclass of encoders.kit.Kind, or set KIND", path)


def _line_of(kind_class: type) -> int | None:
    if not kind_class.__module__.startswith(_PREFIX):
        return None
    try:
        return inspect.getsourcelines(kind_class)[1]
    except (OSError, TypeError):
        return None


def line_raising(path: str, error: BaseException) -> int | None:
    """Return the last line of the file that the error passed through, or None if it came from elsewhere."""
    file = os.path.realpath(path)
    if isinstance(error, SyntaxError) and error.filename == file:
        return error.lineno
    lines = [line for frame, line in walk_tb(error.__traceback__) if frame.f_code.co_filename == file]
    return lines[-1] if lines else None


def fault_in(path: str, error: BaseException) -> InputError:
    """Describe, in one line, an exception that the file caused."""
    text = error.msg if isinstance(error, SyntaxError) else str(error)
    cause = f"{type(error).__name__}: {text}" if text else type(error).__name__
    return InputError(cause, path, line_raising(path, error))


def fault_in_use(path: str, error: BaseException) -> InputError:
    """Describe an exception that was raised while the file's kind was in use.

    One that did not pass through the file is put down to a value that the kind gave, such as None for an encoding.
    """
    fault = fault_in(path, error)
    if fault.line is not None:
        return fault
    kind_class = type(load_kind(path))
    return InputError(
        f"{kind_class.__name__} gave a value that dlx cannot use ({fault.cause})", path, _line_of(kind_class)
    )
