"""Asks a question of all of a puzzle's problems, under one budget."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import accumulate, islice
from random import Random
from time import perf_counter
from typing import Any, TypeVar

from dlx_core import GaveUp, InputError, Stats
from dlx_core.polling import Watcher

from .kit import Encoding, Kind

T = TypeVar("T")

_PROGRESS_EVERY = 0.02  # seconds, while a puzzle is read or encoded


class Exhausted(Exception):
    """The puzzle's time or nodes have run out."""


class Budget:
    """The engine's keywords for a run of questions that share a timeout, a node limit and work counters."""

    def __init__(self, search: Mapping[str, Any], start: float) -> None:
        self.search = dict(search)
        timeout = self.search.pop("timeout", None)
        self.deadline: float | None = None if timeout is None else start + timeout
        self.nodes: int | None = self.search.pop("max_nodes", None)  # those still left
        self.total: Stats | None = self.search.pop("stats", None)
        self.engine: str = self.search.pop("engine", "auto")
        self.seed: int | None = self.search.get("seed")
        self._progress_due = start + _PROGRESS_EVERY
        self._latest = Stats()  # of the last question

    def watching(self) -> Watcher:
        """Inside it, the timeout and `progress` hold for reading and encoding too."""
        return Watcher(self._check)

    def watched(self, results: Iterator[T]) -> Iterator[T]:
        """The same results, each made inside `watching`. The caller's own work between them is not watched."""
        unlimited = self.deadline is None and "progress" not in self.search
        return results if unlimited else self._each_watched(results)

    def _each_watched(self, results: Iterator[T]) -> Iterator[T]:
        watcher = self.watching()
        while True:
            with watcher:
                found = list(islice(results, 1))
            if not found:
                return
            yield found[0]

    def _check(self) -> None:
        now = perf_counter()
        if self.deadline is not None and now >= self.deadline:
            raise Exhausted
        if now >= self._progress_due and "progress" in self.search:
            self._progress_due = now + _PROGRESS_EVERY
            self.search["progress"](self._latest)

    def _spent(self) -> bool:
        late = self.deadline is not None and perf_counter() >= self.deadline
        return late or (self.nodes is not None and self.nodes <= 0)

    @contextmanager
    def asking(self, encoding: Encoding, attempt: bool = False) -> Iterator[dict[str, Any]]:
        """The keywords for one question. An attempt that uses up its own nodes just ends."""
        if self._spent():
            raise Exhausted
        stats = self._latest = Stats()
        keywords = {**self.search, "stats": stats, "chosen": encoding.chosen, "forbidden": encoding.forbidden}
        keywords["engine"] = encoding.engine if self.engine == "auto" else self.engine
        if encoding.ranked:
            keywords.pop("seed", None)
        own = encoding.max_nodes if attempt else None
        limits = [limit for limit in (self.nodes, own) if limit is not None]
        if limits:
            keywords["max_nodes"] = min(limits)
        if self.deadline is not None:
            keywords["timeout"] = max(self.deadline - perf_counter(), 1e-6)
        try:
            yield keywords
        except GaveUp as error:
            if own is None:
                raise Exhausted from error
        finally:
            self._charge(stats)

    def _charge(self, stats: Stats) -> None:
        if self.nodes is not None:
            self.nodes -= max(stats.nodes, 1)
        total = self.total
        if total is not None:
            total.count += stats.count
            total.nodes += stats.nodes
            total.seconds += stats.seconds
            total.engine, total.complete = stats.engine, stats.complete
            for name, value in stats.counters.items():
                total.counters[name] = total.counters.get(name, 0) + value


def answers(kind: Kind[Any], puzzle: Any, limit: int | None, budget: Budget) -> Iterator[Any]:
    """Up to `limit` different answers. Fewer come only after a complete search."""
    found = 0
    early: set[str] = set()  # the attempts' answers, which will turn up again
    for attempt in (True, False):
        for encoding in kind.attempts(puzzle, budget.seed) if attempt else kind.parts(puzzle):
            with budget.asking(encoding, attempt) as keywords:
                wanted = None if limit is None or encoding.keep else limit - found + len(early)
                solutions = encoding.problem.solutions(wanted, **keywords)
                try:
                    for solution in filter(encoding.keep, solutions) if encoding.keep else solutions:
                        answer = encoding.decode(solution)
                        if early or (attempt and limit != 1):
                            key = json.dumps(answer, sort_keys=True)
                            if key in early:
                                continue
                            if attempt:
                                early.add(key)
                        yield answer
                        found += 1
                        if found == limit:
                            return
                finally:
                    solutions.close()
                if attempt and encoding.decisive and not found:
                    return


def _ask(encoding: Encoding, budget: Budget, question: Callable[..., Any], *arguments: Any, **changes: Any) -> Any:
    with budget.asking(encoding) as keywords:
        return question(*arguments, **{**keywords, **changes})


def _size(part: Encoding, budget: Budget) -> int:
    """The number of a part's answers. A kind's choice of engine is for finding answers, not for counting them."""
    if part.keep is None:
        return _ask(part, budget, part.problem.count, engine=budget.engine)
    with budget.asking(part) as keywords:
        return sum(map(part.keep, part.problem.solutions(**keywords)))


def count(kind: Kind[Any], puzzle: Any, budget: Budget) -> int:
    """The exact number of answers."""
    census = kind.census(puzzle)
    if "checkpoint" in budget.search:
        census = list(islice(census, 2))
        if len(census) > 1:
            raise InputError("a checkpoint belongs to one problem, but this puzzle is several")
    return int(sum(weight * _size(part, budget) for weight, part in census))


def _draw(part: Encoding, k: int, budget: Budget, random: Random) -> list[Any]:
    drawn: list[Any] = []
    while len(drawn) < k:
        changes = {"seed": random.getrandbits(31), "engine": budget.engine}
        solutions = _ask(part, budget, part.problem.sample, k - len(drawn), **changes)
        if not solutions:
            break
        drawn += [part.decode(solution) for solution in solutions if part.keep is None or part.keep(solution)]
    return drawn


def sample(kind: Kind[Any], puzzle: Any, k: int, budget: Budget) -> list[Any]:
    """`k` answers, drawn uniformly and independently."""
    random = Random(budget.seed or 0)
    parts = kind.parts(puzzle)
    if isinstance(parts, Sequence) and len(parts) == 1:
        return _draw(parts[0], k, budget, random)
    sizes = [_size(part, budget) for part in parts]
    if not sum(sizes):
        return []
    draws = [random.randrange(sum(sizes)) for _ in range(k)]
    drawn: dict[int, Any] = {}
    for low, size, part in zip(accumulate(sizes, initial=0), sizes, kind.parts(puzzle)):
        places = [place for place, draw in enumerate(draws) if low <= draw < low + size]
        drawn.update(zip(places, _draw(part, len(places), budget, random)))
    return [drawn[place] for place in range(k)]


def cheapest(kind: Kind[Any], puzzle: Any, k: int, budget: Budget) -> list[tuple[int, Any]]:
    """The `k` cheapest answers with their costs, in order."""
    best: list[tuple[int, Any]] = []
    for part in kind.parts(puzzle):
        problem: Any = getattr(part.problem, "problem", part.problem)
        if problem.costs is None:
            raise InputError(f"the answers of {kind.name} have no costs, so none is cheapest")
        solutions = _ask(part, budget, part.problem.cheapest, k, engine=budget.engine)
        best += [(problem.cost(solution), part.decode(solution)) for solution in solutions]
        best = sorted(best, key=lambda pair: pair[0])[:k]
    return best
