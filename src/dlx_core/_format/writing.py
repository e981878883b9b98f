"""Writes a problem as a DLX file."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import BinaryIO

from dlx_core._definition import Definition
from dlx_core._entries import Lazy
from dlx_core._errors import InputError
from dlx_core._words import distinct_words


class Spelling:
    """The words that stand for a problem's items and colours in a file."""

    def __init__(self, problem: Definition) -> None:
        self._problem = problem
        self._costs = problem.costs
        self.item_words: Sequence[str] = problem._names  # type: ignore[assignment]
        self._colours: Sequence[str] = problem._palette  # type: ignore[assignment]
        if problem._verbatim is None:  # it did not come from a file
            self.item_words = distinct_words(problem._names, ":|")
            numbers = isinstance(problem._palette, range)
            self._colours = Lazy(len(problem._palette), str) if numbers else distinct_words(problem._palette)

    def fact(self, item: Hashable, colour: Hashable) -> str:
        """The word `item:colour`. A colour that no option uses gets a word that no option uses."""
        number = self._problem._colour_number(colour)
        if number >= 0:
            word = self._colours[number]
        elif isinstance(self._problem._palette, range):
            word = f"~{distinct_words([colour])[0]}"  # no number is spelled like that
        else:
            word = distinct_words([*self._colours, colour])[-1]
        return f"{self.item_words[self._problem._item_numbers()[item]]}:{word}"

    def item_line(self) -> str:
        words = list(self.item_words)
        model = self._problem._model
        for x, (lower, upper) in model.bounds().items():
            words[x] = f"{upper}|{words[x]}" if lower == upper else f"{lower}:{upper}|{words[x]}"
        if model.n_items > model.n_primary:
            words.insert(model.n_primary, "|")
        return " ".join(words)

    def option(self, option: int) -> str:
        problem, items, colours = self._problem, self.item_words, self._colours
        if problem._verbatim and option in problem._verbatim:
            return problem._verbatim[option]
        words = [items[x] if c < 0 else f"{items[x]}:{colours[c]}" for x, c in problem._model.entries(option)]
        if self._costs and (self._costs[option] or problem._verbatim is None):
            words.append(f"|{self._costs[option]}")
        return " ".join(words)


def spelling_of(problem: Definition) -> Spelling:
    return problem._cached("spelling", lambda: Spelling(problem))


def lines(problem: Definition, comments: Iterable[str]) -> Iterator[str]:
    """The lines of the file. It raises at once, before any line is taken, if a file cannot hold the problem."""
    model, spelling = problem._model, spelling_of(problem)
    if not model.n_primary:
        raise InputError("a DLX file cannot hold a problem without primary items")
    for option in model.dropped():
        if not model.entries(option):
            raise InputError(f"a DLX file cannot hold option {option}, which is empty")
    if isinstance(comments, str):
        comments = [comments]
    head = [_comment_line(line) for comment in comments for line in comment.splitlines()]
    for constraint in problem.constraints:
        rows = constraint.directive(spelling.fact, problem) if constraint.name else None
        if rows is None:
            raise InputError(f"{type(constraint).__name__} has no directive, so a DLX file would lose its rule")
        for k, row in enumerate(rows or [[]]):
            if any(len(word.encode("utf-8", "surrogateescape").split()) != 1 or "\n" in word for word in row):
                raise ValueError(f"the directive of {type(constraint).__name__} has a word that is empty or has spaces")
            head.append(" ".join(["| dlx:", "+" if k else str(constraint.name), *row]))
    head.append(spelling.item_line())
    if head[0].startswith("\ufeff"):  # or it would be taken for a byte order mark
        head.insert(0, "|")
    return chain(head, map(spelling.option, range(model.n_options)))


def _comment_line(text: str) -> str:
    """A text that starts with `dlx:` gets a second bar, so that it is not read as a directive."""
    return re.sub(r"^\|\s*dlx:", "| | dlx:", f"| {text}".rstrip()).replace("\0", "")


def write(text: Iterator[str], stream: BinaryIO) -> None:
    while batch := list(islice(text, 4096)):
        stream.write("\n".join([*batch, ""]).encode("utf-8", "surrogateescape"))
