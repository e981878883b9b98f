"""A timeout or a cancellation reaches a puzzle while it is being encoded."""

from itertools import count

import pytest

import encoders
from dlx_core import Builder
from dlx_core.polling import Watcher, poll
from encoders import kit
from encoders._kinds.digits.family import without_givens


class Endless(kit.Kind):
    """A kind whose encoding goes on until something stops it."""

    name = "endless"
    formats = (kit.Format("size", int, one_line=True, recognise=str.isdigit),)

    def encode(self, puzzle):
        builder = Builder()
        item = builder.primary("x", 1)
        for _ in count() if puzzle else ():
            builder.add(item[:0, None])  # no option, so that memory does not grow
        builder.add([item])
        return kit.Encoding(builder.build(), list)

    def verify(self, puzzle, answer):
        raise NotImplementedError

    def draw(self, puzzle, answer):
        raise NotImplementedError


class Stop(Exception):
    pass


def stop(_=None):
    raise Stop


def test_a_timeout_ends_an_encoding():
    assert encoders.solve(Endless(), "1", timeout=0.01).status == "gave-up"


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_timeout_holds_for_each_puzzle_of_a_batch(jobs):
    results = encoders.results(Endless(), "1\n0\n1", timeout=0.3, jobs=jobs)
    assert [result.status for result in results] == ["gave-up", "solved", "gave-up"]


@pytest.mark.parametrize(("text", "jobs"), [("1", 1), ("1\n1\n1", 1), ("1\n1\n1", 2)])
def test_progress_can_end_an_encoding(text, jobs):
    with pytest.raises(Stop):
        list(encoders.results(Endless(), text, progress=stop, jobs=jobs))


@pytest.mark.parametrize("name", encoders.kinds())
def test_every_kind_polls_while_it_encodes(name):
    kind = encoders.kind(name)
    puzzle = kind.parse(kind.example)
    without_givens.cache_clear()  # sudokus share their problems
    with pytest.raises(Stop), Watcher(stop):
        kind.part(puzzle)


def test_a_watcher_holds_only_inside_its_block():
    calls = []
    with Watcher(lambda: calls.append("outer")), Watcher(lambda: calls.append("inner")):
        poll()
    poll()
    assert calls == ["outer", "inner"]
