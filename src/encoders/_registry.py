"""Finds kinds by name, by file or by link, importing each only when it is asked for."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from dlx_core import InputError

from ._kinds import FAMILIES, MODULES, OTHER_NAMES
from ._kinds.digits.variants.address import is_variant_link
from ._source import Source, as_source
from .kit import Kind, RuleError, decode_text, puzzlink, pzprv3, tatham
from .kit._foreign import foreign

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

KindOrName = Kind[Any] | str | os.PathLike[str]

ENTRY_POINT_GROUP = "dlx.kinds"
_HEAD = 100_000  # the characters of a batch in which a link is sought


def _built_in() -> list[str]:
    return sorted(MODULES)


def _plug_ins() -> dict[str, EntryPoint]:
    from importlib.metadata import entry_points

    return {point.name: point for point in entry_points(group=ENTRY_POINT_GROUP) if point.name not in _built_in()}


def kinds() -> list[str]:
    """The names of all kinds: the built-in ones, then those of other packages."""
    return _built_in() + sorted(_plug_ins())


def families() -> dict[str, list[str]]:
    """The names of all kinds, under the title of each family."""
    found: dict[str, list[str]] = {title: [] for title in FAMILIES.values()}
    for name, module in MODULES.items():
        found[FAMILIES[module.partition(".")[0]]].append(name)
    if plug_ins := sorted(_plug_ins()):
        found["From other packages"] = plug_ins
    return found


def other_names(name: str) -> list[str]:
    """The further names by which a built-in kind can be asked for."""
    return [other for other, meant in OTHER_NAMES.items() if meant == name]


def kind(name: str | os.PathLike[str]) -> Kind[Any]:
    """The kind with this name. A `Path`, or a name that ends in `.py`, is a Python file that defines a kind.

    Such a file is run, so give this function only names that you trust.
    """
    if isinstance(name, str) and not names_a_file(name):
        return kind_named(name)
    from ._kind_file import load_kind

    return load_kind(os.fspath(name))


def names_a_file(name: str) -> bool:
    return name.endswith(".py")


def is_mistake_in_file(kind: Kind[Any], error: Exception) -> bool:
    """Whether the error is about a rule of a kind's file. It is then no fault of the puzzle, and ends a batch."""
    if not isinstance(error, RuleError):
        return False
    from ._kind_file import is_from_a_file

    return is_from_a_file(type(kind))


def as_kind(value: Any) -> Kind[Any]:
    """The kind that a name or a path stands for. A kind stays as it is."""
    return kind(value) if isinstance(value, str | os.PathLike) else value


@cache
def kind_named(name: str) -> Kind[Any]:
    """The built-in or installed kind with this name. It never loads a file, so the name may come from anyone."""
    spelling = name.lower().replace("_", "-")
    if spelling in _built_in():
        return import_module(f"{__package__}._kinds.{MODULES[spelling]}").KIND
    plug_ins = _plug_ins()
    point = plug_ins.get(name) or plug_ins.get(spelling)
    if point is None and spelling in OTHER_NAMES:
        return kind_named(OTHER_NAMES[spelling])
    if point is None:
        from difflib import get_close_matches

        close = get_close_matches(spelling, kinds(), 1)
        hint = f"did you mean {close[0]}?" if close else f"the kinds are {', '.join(kinds())}"
        raise InputError(f"unknown kind {name!r}; {hint}")
    try:
        found = point.load()
    except Exception as error:
        raise InputError(f"the kind {name!r} could not be loaded from {point.value}: {error}") from error
    if not isinstance(found, Kind):
        raise InputError(f"the entry point {point.value} of the kind {name!r} is not an instance of encoders.kit.Kind")
    return found


def is_kind(value: object) -> bool:
    """Whether this is a kind, or a word that is meant as the name of one."""
    return isinstance(value, Kind) or (isinstance(value, str) and bool(re.fullmatch(r"[\w-]+", value)))


def kind_of(source: Source | str) -> Kind[Any]:
    """The kind that a link names, or a file of links, or a file saved by puzz.link. It takes what `load` returns."""
    text, file = (source, None) if isinstance(source, str) else source
    try:
        name = kind_named_in(text)
    except InputError as error:
        raise InputError(error.cause, file) from None
    if name is None:
        if cause := foreign(text):
            raise InputError(cause, file)
        raise InputError("this does not say which kind of puzzle it is: name the kind first, as in 'sudoku'", file)
    return kind_named(name)


def kind_and_source(kind: KindOrName | Source | None, source: Any) -> tuple[Kind[Any], Any]:
    """The first two arguments of the package's functions, where a source that names its kind may stand alone."""
    if source is None and not is_kind(kind):
        kind, source = None, kind
    if kind is not None:
        return as_kind(kind), source
    if isinstance(source, list) and source:
        sources = [as_source(None, member) for member in source]
        return kind_of(sources[0]), sources
    source = as_source(None, source)
    return kind_of(source), source


def kind_named_in(text: str) -> str | None:
    """The name of the kind that a link, the first of several links or a file saved by puzz.link is of.

    None if the text names no game. A kind answers to its name, and to those in its `genres` and `aliases`.
    """
    game = _game_named_in(text)
    if game is None:
        return None
    # Each kind that is asked must be imported, so those whose names start alike are asked first.
    for name in sorted(_built_in(), key=lambda name: name[:2] != game[:2]):
        if _answers_to(name, game):
            return name
    for name in sorted(_plug_ins()):
        with suppress(InputError):  # one that cannot be loaded says so when it is asked for by name
            if _answers_to(name, game):
                return name
    raise InputError(f"this is a puzzle of the type {game[:40]!r}, which is not among the kinds: {', '.join(kinds())}")


def _answers_to(name: str, game: str) -> bool:
    known = kind_named(name)
    return game == name or game in (*known.genres, *known.aliases)


def _game_named_in(text: str) -> str | None:
    text = decode_text(text)
    for link in (text, *text[:_HEAD].split("\n")):
        if pzprv3.recognise(link):
            return pzprv3.genre(link)
        if is_variant_link(link):
            return "sudoku"
        if genre := puzzlink.genre(link):
            return genre
        if (game := tatham.game(link)) == "solo" and tatham.recognise(link):
            from ._kinds.digits.formats.solo import kind_of

            return kind_of(tatham.split(link)[0])
        if game is not None:
            return game
    return None
