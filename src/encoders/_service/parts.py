"""Lists, counts, samples and ranks a puzzle's answers, over all the problems that are its parts."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import accumulate, islice
from random import Random
from typing import TYPE_CHECKING, Any

from dlx_core import InputError

from ..kit import Encoding, Kind
from .search import Search

if TYPE_CHECKING:
    from fractions import Fraction


def answers(kind: Kind[Any], puzzle: Any, limit: int | None, search: Search) -> Iterator[Any]:
    """Yield up to `limit` different answers. Fewer come only after a complete search."""
    found = 0
    attempted: set[str] = set()  # the answers of the attempts, as JSON, because they will turn up again
    for is_attempt, encoding in _attempts_then_parts(kind, puzzle, search.seed):
        wanted = None if limit is None or encoding.keep else limit - found + len(attempted)
        with (
            search.asking(encoding, encoding.max_nodes if is_attempt else None) as keywords,
            closing(encoding.problem.solutions(wanted, **keywords)) as solutions,
        ):
            neighbours: list[Any] = []
            listed: Iterator[Any]
            listed = map(encoding.decode, filter(encoding.keep, solutions) if encoding.keep else solutions)
            if is_attempt and encoding.neighbour:
                listed = _with_a_neighbour(listed, encoding.neighbour, neighbours, search)
            for answer in listed:
                if attempted or (is_attempt and limit != 1):
                    key = json.dumps(answer, sort_keys=True)
                    if key in attempted:
                        search.correct_count(-1)
                        continue
                    if is_attempt:
                        attempted.add(key)
                yield answer
                found += 1
                if found == limit:
                    return
            if is_attempt and encoding.decisive and (not found or (encoding.neighbour and not neighbours)):
                return


def _with_a_neighbour(
    answers: Iterator[Any], neighbour: Callable[[Any], Any], found: list[Any], search: Search
) -> Iterator[Any]:
    """The answers, and after the first that has a neighbour, that neighbour. It is also appended to `found`."""
    for answer in answers:
        yield answer
        if not found and (other := neighbour(answer)) is not None:
            found.append(other)
            search.correct_count(1)
            yield other


def _attempts_then_parts(kind: Kind[Any], puzzle: Any, seed: int | None) -> Iterator[tuple[bool, Encoding]]:
    for attempt in kind.attempts(puzzle, seed):
        yield True, attempt
    for part in kind.parts(puzzle):
        yield False, part


def _ask(encoding: Encoding, search: Search, question: Callable[..., Any], *arguments: Any, **changes: Any) -> Any:
    with search.asking(encoding) as keywords:
        return question(*arguments, **{**keywords, **changes})


def size(part: Encoding, search: Search) -> int:
    """The number of a part's answers. A kind's choice of engine is for finding answers, not for counting them."""
    if part.keep is None:
        return _ask(part, search, part.problem.count, engine=search.engine)
    with search.asking(part) as keywords:
        return sum(map(part.keep, part.problem.solutions(**keywords)))


def census(kind: Kind[Any], puzzle: Any, search: Search) -> Iterable[tuple[int | Fraction, Encoding]]:
    """The problems that are to be counted, each after its weight."""
    weighted = kind.census(puzzle)
    if "checkpoint" in search.keywords:
        weighted = list(islice(weighted, 2))
        if len(weighted) > 1:
            raise InputError("a checkpoint belongs to one problem, but this puzzle is several")
    return weighted


def count(kind: Kind[Any], puzzle: Any, search: Search) -> int:
    """The exact number of answers."""
    return int(sum(weight * size(part, search) for weight, part in census(kind, puzzle, search)))


def _draw(part: Encoding, k: int, search: Search, random: Random) -> list[Any]:
    drawn: list[Any] = []
    while len(drawn) < k:
        changes = {"seed": random.getrandbits(31), "engine": search.engine}
        solutions = _ask(part, search, part.problem.sample, k - len(drawn), **changes)
        if not solutions:
            break
        drawn += [part.decode(solution) for solution in solutions if part.keep is None or part.keep(solution)]
    return drawn


def sample(kind: Kind[Any], puzzle: Any, k: int, search: Search) -> list[Any]:
    """`k` answers, drawn uniformly and independently."""
    random = Random(search.seed or 0)
    parts = kind.parts(puzzle)
    if isinstance(parts, Sequence) and len(parts) == 1:
        return _draw(parts[0], k, search, random)
    sizes = [size(part, search) for part in parts]
    if not sum(sizes):
        return []
    draws = [random.randrange(sum(sizes)) for _ in range(k)]
    drawn: dict[int, Any] = {}
    for low, n, part in zip(accumulate(sizes, initial=0), sizes, kind.parts(puzzle)):
        places = [place for place, draw in enumerate(draws) if low <= draw < low + n]
        drawn.update(zip(places, _draw(part, len(places), search, random)))
    return [drawn[place] for place in range(k)]


def cheapest(kind: Kind[Any], puzzle: Any, k: int, search: Search) -> list[tuple[int, Any]]:
    """The `k` cheapest answers with their costs, in order."""
    best: list[tuple[int, Any]] = []
    for part in kind.parts(puzzle):
        problem: Any = getattr(part.problem, "problem", part.problem)
        if problem.costs is None:
            raise InputError(f"the answers of {kind.name} have no costs, so none is cheapest")
        solutions = _ask(part, search, part.problem.cheapest, k, engine=search.engine)
        best += [(problem.cost(solution), part.decode(solution)) for solution in solutions]
        best = sorted(best, key=lambda pair: pair[0])[:k]
    return best
