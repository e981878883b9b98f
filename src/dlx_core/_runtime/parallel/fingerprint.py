"""A hash of all that decides a count, the same on every machine and with every hash seed."""

from __future__ import annotations

import copyreg
import hashlib
import types
from array import array
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import Any

from dlx_core._entries import Lazy
from dlx_core._errors import InputError
from dlx_core._model import Model
from dlx_core.constraints._base import AttachedConstraint, Constraint
from dlx_core.constraints._connected import Connected
from dlx_core.constraints._loop import NoCycle, SingleLoop
from dlx_core.constraints._regions import Regions


def fingerprint(
    model: Model,
    rules: Sequence[AttachedConstraint],
    chosen: Sequence[int],
    forbidden: Sequence[int],
    needed_by: str = "a checkpoint",
) -> str:
    """Names and labels are left out. Checkpoints hold this, so a change to it needs a new version of their format."""
    parts: list[Any] = [model.__reduce__()[1], chosen, forbidden]
    for constraint, columns in rules:
        try:
            parts.append([_digest(_parameters(constraint), ()), columns])
        except (TypeError, RecursionError) as error:
            raise InputError(
                f"{needed_by} cannot recognise the constraint {type(constraint).__name__} again: {error}. "
                "Give it a __getstate__ that returns its parameters as plain data"
            ) from error
    return _digest(parts, ()).hex()


def _parameters(constraint: Constraint) -> object:
    if type(constraint) is Connected or type(constraint) is Regions:  # a file lists their edges in another order
        return constraint.name, constraint._settings(), list(map(sorted, constraint._neighbours()))
    if type(constraint) in (SingleLoop, NoCycle):
        return constraint.name, constraint._ends  # type: ignore[attr-defined]
    if "__getstate__" in dict(_members(type(constraint))):
        return type(constraint), constraint.__getstate__()  # type: ignore[attr-defined, unused-ignore]
    return constraint, dict(_members(type(constraint)))


def _members(cls: type) -> Iterator[tuple[str, object]]:
    """What a user's class holds: constants, and methods for the sake of the variables that they close over."""
    for base in reversed(cls.__mro__):
        if base is not object and not base.__module__.startswith("dlx_core."):
            for name, member in vars(base).items():
                member = getattr(member, "__func__", member)
                if isinstance(member, types.FunctionType):
                    if name == "__getstate__" or not name.startswith("__"):
                        yield name, _captured(member)
                elif not name.startswith(("__", "_abc_")) and name != "only_adds" and not hasattr(member, "__get__"):
                    yield name, member


def _captured(function: types.FunctionType) -> object:
    return [cell.cell_contents for cell in function.__closure__ or ()], function.__defaults__, function.__kwdefaults__


def _digest(value: Any, within: tuple[int, ...]) -> bytes:
    kind, content = _described(value, within)
    return hashlib.sha256(kind + b":" + content).digest()


def _described(value: Any, within: tuple[int, ...]) -> tuple[bytes, bytes]:
    """A tag, and bytes that tell this value from others with that tag. `within` holds the ids of its containers."""
    if value is None:
        return b"none", b""
    if isinstance(value, int):
        return b"int", b"%x" % value
    if isinstance(value, float):
        return b"float", value.hex().encode()
    if isinstance(value, str):
        return b"str", value.encode("utf-8", "surrogatepass")
    if isinstance(value, bytes | bytearray):
        return b"bytes", bytes(value)
    if id(value) in within:
        return b"cycle", b"%x" % within.index(id(value))
    within = (*within, id(value))
    if type(value).__module__ == "numpy" and hasattr(value, "tolist"):
        return _described(value.tolist(), within)
    if isinstance(value, list | tuple | range | array | Lazy):
        return b"list", b"".join([_digest(member, within) for member in value])
    if isinstance(value, set | frozenset | dict | types.MappingProxyType):
        members: Set[Any] = value.items() if isinstance(value, Mapping) else value
        return b"set", b"".join(sorted(_digest(member, within) for member in members))
    if isinstance(value, types.ModuleType):
        return b"module", value.__name__.encode()
    if isinstance(value, type):
        return b"class", value.__qualname__.encode()
    if isinstance(value, types.FunctionType):
        if value.__name__ == "<lambda>":
            raise TypeError("it holds a lambda")
        return b"function", _digest([value.__qualname__, _captured(value)], within)
    reduced = copyreg.dispatch_table.get(type(value), lambda value: value.__reduce_ex__(2))(value)
    if not isinstance(reduced, str):  # as pickle sees it, less the helper that would rebuild it
        reduced = [type(value), *(list(part) if isinstance(part, Iterator) else part for part in reduced[1:])]
    return b"object", _digest(reduced, within)
