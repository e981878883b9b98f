"""Turns the arguments that the package's functions share into a request to the service."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from dlx_core import InputError
from dlx_core._runtime.keywords import SearchKeywords, names

from . import _registry
from ._result import Result
from ._service import Question, Request, serve
from ._source import as_source

_SEARCH_KEYWORDS = names(SearchKeywords)


def ask(question: Question, kind: Any, source: Any, keywords: Mapping[str, Any]) -> Iterator[Result]:
    """The keywords are `format`, `flags`, those of a search, and single flags. A link may stand for the kind."""
    chosen, source = _registry.kind_and_source(kind, source)
    others = dict(keywords)
    format, flags, search = others.pop("format", None), dict(others.pop("flags", None) or {}), {}
    for name, value in others.items():
        if name not in _SEARCH_KEYWORDS:
            flags[name] = value
        elif value is not None:
            search[name] = value
    return serve(Request(chosen, as_source(chosen, source), question, format, flags, search, strict=True)).results


def only_result(results: Iterator[Result], function_for_several: str) -> Result:
    found = list(islice(results, 2))
    if len(found) > 1:
        raise InputError(f"there are several puzzles or answers here: use encoders.{function_for_several}")
    return found[0]
