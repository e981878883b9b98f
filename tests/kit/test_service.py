"""The service that the Python functions and the command line share."""

from threading import Event, Timer

import pytest

import encoders
from dlx_core import Stats
from encoders._service import Cancelled, Question, Request, serve, serving
from encoders._service.solving import Answers, Count
from encoders._source import Source


class Size(Question):
    def ask(self, case):
        yield case.result("solved", extras={"index": case.index, "text": case.entry.text})


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_new_question_gets_batches_and_errors(jobs):
    reply = serve(Request(encoders.queens, Source("4\n5\n4x\n6\n", "sizes.txt"), Size(), batch_jobs=jobs))
    first, second, bad, last = reply.results
    assert reply.is_batch
    assert [first.extras["text"], second.extras["text"], last.extras["index"]] == ["4", "5", 3]
    assert bad.status == "error" and bad.message.startswith("sizes.txt:3: ")


def test_a_lone_bad_puzzle_is_a_result_too():
    reply = serve(Request(encoders.queens, Source("4x"), Answers()))
    assert (reply.is_batch, [result.status for result in reply.results]) == (False, ["error"])


@pytest.mark.parametrize(("text", "jobs"), [("40", 1), ("40\n40", 1), ("40\n40", 2)])
def test_another_thread_cancels_a_search(text, jobs):
    cancel = Event()
    reply = serve(Request(encoders.queens, Source(text), Count(), search={"timeout": 60}, batch_jobs=jobs), cancel)
    Timer(0.05, cancel.set).start()
    with pytest.raises(Cancelled):
        list(reply.results)


def test_cancelling_ends_a_batch_on_the_bulk_path():
    cancel = Event()
    results = serve(Request(encoders.sudoku, Source(("." * 81 + "\n") * 200), Answers()), cancel).results
    assert next(results).status == "solved"
    cancel.set()
    with pytest.raises(Cancelled):
        next(results)


def test_statistics_add_up_over_a_batch():
    stats = Stats()
    first, both = (stats.nodes for _ in encoders.results("queens", "6\n6", count=True, stats=stats))
    assert both == 2 * first > 0


@pytest.mark.parametrize("limit", ["timeout", "max_nodes"])
def test_a_limit_below_zero_is_spent(limit):
    assert encoders.solve("queens", 8, **{limit: -1}).status == "gave-up"
    batch = encoders.results("sudoku", f"{encoders.sudoku.example}\n" * 10, **{limit: -1})
    assert [result.status for result in batch] == ["gave-up"] * 10


def test_the_command_line_splits_its_input_once(dlx, monkeypatch):
    calls, find_entries = [], serving.find_entries
    monkeypatch.setattr(serving, "find_entries", lambda *arguments: calls.append(1) or find_entries(*arguments))
    monkeypatch.setattr(encoders, "entries", None)
    assert dlx("puzzle", "queens", "4\n5", "--count").out == "2\n10\n"
    assert len(calls) == 1
