"""The kinds that a server offers. A request can only choose among them by name."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from dlx_core import InputError

from .. import _registry
from ..kit import Flag, Kind

PROBLEM_FORMATS = ("dlx", "matrix")  # in the place of a kind, these name an exact-cover problem


class Catalogue:
    def __init__(self, own: Iterable[_registry.KindOrName]) -> None:
        """`own` are the user's further kinds, or their files."""
        self._own: dict[str, Kind[Any]] = {}
        self.files: dict[str, str] = {}  # by the name of the kind that each defines
        self.thumbnails: dict[str, dict[str, Any]] = {}  # the gallery's pictures, once they have been made
        for given in own:
            kind = _registry.as_kind(given)
            is_offered = kind.name in _registry.kinds()
            if is_offered and _registry.kind_named(kind.name) is kind:
                continue
            file = None if isinstance(given, Kind) else os.fspath(given)
            if is_offered or kind.name in (*self._own, *PROBLEM_FORMATS):
                raise InputError(f"there is already a kind called {kind.name!r}; give this one another name", file)
            self._own[kind.name] = kind
            if file is not None:
                self.files[kind.name] = file

    def kind(self, name: str) -> Kind[Any]:
        return self._own.get(name) or _registry.kind_named(name)

    def families(self) -> dict[str, dict[str, Kind[Any]]]:
        """The kinds by title of their family and by name. Another package's broken kind does not hide the rest."""
        found: dict[str, dict[str, Kind[Any]]] = {"Your own": self._own} if self._own else {}
        for title, names in _registry.families().items():
            for name in names:
                with suppress(InputError):
                    found.setdefault(title, {})[name] = self.kind(name)
        return found


def has_marks(kind: Kind[Any]) -> bool:
    return type(kind).worksheet is not Kind.worksheet


def offered_flags(kind: Kind[Any]) -> list[Flag]:
    """A flag that names a file is never offered."""
    return [flag for flag in kind.flags if flag.type in (bool, int, str)]


def checked_flags(flags: Iterable[Flag], given: Mapping[str, Any]) -> Mapping[str, Any]:
    types = {flag.name: flag.type for flag in flags}
    for name, value in given.items():
        if name not in types:
            raise InputError(f"the page has no option {name!r} for this kind")
        if type(value) is not types[name]:
            wanted = {bool: "true or false", int: "a whole number", str: "a text"}[types[name]]
            raise InputError(f"the option {name!r} must be {wanted}")
    return given
