"""Finds kinds by name, importing each only when it is asked for."""

from __future__ import annotations

import os
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from dlx_core import InputError

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

    from .kit import Kind

ENTRY_POINT_GROUP = "dlx.kinds"


@cache
def _built_in() -> list[str]:
    files = os.listdir(os.path.join(os.path.dirname(__file__), "_kinds"))
    return sorted(name[:-3].replace("_", "-") for name in files if name.endswith(".py") and name[0] not in "_.")


def _plug_ins() -> dict[str, EntryPoint]:
    from importlib.metadata import entry_points

    return {point.name: point for point in entry_points(group=ENTRY_POINT_GROUP) if point.name not in _built_in()}


def kinds() -> list[str]:
    """The names of all kinds: the built-in ones, then those of other packages."""
    return _built_in() + sorted(_plug_ins())


@cache
def kind(name: str) -> Kind[Any]:
    """The kind with this name."""
    spelling = name.lower().replace("_", "-")
    if spelling in _built_in():
        return import_module(f"{__package__}._kinds.{spelling.replace('-', '_')}").KIND
    plug_ins = _plug_ins()
    point = plug_ins.get(name) or plug_ins.get(spelling)
    if point is None:
        from difflib import get_close_matches

        close = get_close_matches(spelling, kinds(), 1)
        hint = f"did you mean {close[0]}?" if close else f"the kinds are {', '.join(kinds())}"
        raise InputError(f"unknown kind {name!r}; {hint}")
    from .kit import Kind

    try:
        found = point.load()
    except Exception as error:
        raise InputError(f"the kind {name!r} could not be loaded from {point.value}: {error}") from error
    if not isinstance(found, Kind):
        raise InputError(f"the entry point {point.value} of the kind {name!r} is not an instance of encoders.kit.Kind")
    return found
