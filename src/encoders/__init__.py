"""Puzzles as exact-cover problems.

`solve("slitherlink", text)` does the whole job. `encoders.slitherlink`, or `kind("slitherlink")`, offers its steps:
parse, encode, decode, check and render. `encoders.kit` has what is needed to write a new kind.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from dlx_core import InputError

from ._api import entries, generate, parse, results, solve
from ._convert import convert
from ._draw import draw
from ._hints import grade, grades, hint, hints
from ._registry import kind, kind_named, kind_of, kinds
from ._result import Result
from ._serve import serve
from ._source import load

if TYPE_CHECKING:
    from .kit import Kind

__all__ = [
    "Result",
    "convert",
    "draw",
    "entries",
    "generate",
    "grade",
    "grades",
    "hint",
    "hints",
    "kind",
    "kind_of",
    "kinds",
    "load",
    "parse",
    "results",
    "serve",
    "solve",
]


def __getattr__(name: str) -> Kind[Any]:
    if not name.startswith("_") and name not in ("kit", "variants"):
        try:
            return kind_named(name)
        except InputError:
            pass
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, *(name.replace("-", "_") for name in kinds())]
