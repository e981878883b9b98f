"""Loads a kind from a user's Python file, and says where in that file something went wrong.

The file becomes a submodule of this one, whose name spells out the file's path. So it hides no other module, and a
pickle of one of its objects, which names the module, opens in another process too.
"""

from __future__ import annotations

import inspect
import os
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec
from keyword import iskeyword
from pathlib import Path
from traceback import walk_tb
from types import ModuleType
from typing import Any

from dlx_core import InputError

from .kit import BoardKind, Flag, Format, Kind, RuleError

__path__: list[str] = []  # Python looks for submodules only in a module that has this attribute

_PREFIX = f"{__name__}."
_FLAG_TYPES = (bool, int, float, str, Path)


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
    _check_attributes(module.KIND, path)
    return module.KIND


def _check_attributes(kind: Kind[Any], path: str) -> None:
    required = ("name", "clue_types", "formats") if isinstance(kind, BoardKind) else ("name", "formats")
    for attribute in required:
        if not hasattr(kind, attribute):
            raise fault_at(path, kind, attribute, f"{type(kind).__name__} must set the attribute {attribute}")
    for attribute, member in ("flags", Flag), ("more_formats", Format), ("formats", Format):
        members = getattr(kind, attribute, ())
        if not isinstance(members, Sequence) or not all(isinstance(each, member) for each in members):
            cause = f"{attribute} must be a list, as in {attribute} = [kit.{member.__name__}(...)]"
            raise fault_at(path, kind, attribute, cause)
    for number, flag in enumerate(kind.flags):
        if problem := _fault_of_flag(flag, kind.flags[:number]):
            raise fault_at(path, kind, "flags", f"the flag {flag.name!r} {problem}")


def _fault_of_flag(flag: Flag, earlier: Sequence[Flag]) -> str | None:
    if not isinstance(flag.name, str) or not flag.name.isidentifier() or iskeyword(flag.name):
        return "needs a name that a Python variable could have: max_depth becomes --max-depth"
    if flag.type not in _FLAG_TYPES or not isinstance(flag.help, str):
        return "must be Flag(name, type, help, default), with the type bool, int, float, str or Path"
    if any(other.name == flag.name for other in earlier):
        return "is listed twice"
    return None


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


def is_from_a_file(kind_class: type) -> bool:
    return kind_class.__module__.startswith(_PREFIX)


def _line_of(kind_class: type, attribute: str | None = None) -> int | None:
    """Return the line that defines the attribute or, if the class does not show one, the line of the class."""
    if not is_from_a_file(kind_class):
        return None
    try:
        lines, first = inspect.getsourcelines(kind_class)
    except (OSError, TypeError):
        return None
    for number, line in enumerate(lines, first):
        if attribute and re.match(rf"\s*(def {attribute}\(|{attribute}\s*[:=])", line):
            return number
    return first


def fault_at(path: str, kind: Kind[Any], attribute: str, cause: str) -> InputError:
    """Describe a mistake in one attribute or method of the file's kind."""
    owners = [base for base in type(kind).__mro__ if is_from_a_file(base) and attribute in vars(base)]
    return InputError(cause, path, _line_of(owners[0] if owners else type(kind), attribute))


def line_raising(path: str, error: BaseException) -> int | None:
    """Return the last line of the file that the error passed through, or None if it came from elsewhere."""
    file = os.path.realpath(path)
    if isinstance(error, SyntaxError) and error.filename == file:
        return error.lineno
    lines = [line for frame, line in walk_tb(error.__traceback__) if frame.f_code.co_filename == file]
    return lines[-1] if lines else None


def fault_in(path: str, error: BaseException) -> InputError:
    """Describe, in one line, an exception that the file caused."""
    if isinstance(error, RuleError):  # its cause, if it has one, was raised in a function that the rule was given
        return InputError(error.cause, path, line_raising(path, error.__cause__ or error) or line_raising(path, error))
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
    kind = load_kind(path)
    if isinstance(error, RuleError):
        return fault_at(path, kind, "state_rules", fault.cause)
    kind_class = type(kind)
    return InputError(
        f"{kind_class.__name__} gave a value that dlx cannot use ({fault.cause})", path, _line_of(kind_class)
    )
