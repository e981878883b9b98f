"""Published puzzles give their recorded answers."""

import json

import pytest

import encoders


def records(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.mark.parametrize("name", ["sudoku", "jigsaw-sudoku", "killer-sudoku", "kakuro", "blockparty"])
def test_recorded_answers(shared, name):
    kind = encoders.kind(name)
    for record in records(shared / "data/puzzles" / f"{name}.jsonl"):
        result = encoders.solve(kind, record["puzzle"], unique=True)
        assert result.unique == record["unique"], record["id"]
        assert result.answer == record["answer"] or not result.unique, record["id"]
        assert result.json().get("score") == record.get("score")
        for answer in filter(None, [result.answer, result.other_answer, record["answer"]]):
            assert kind.check(result.puzzle, answer) is None, record["id"]


def test_recorded_formats(shared):
    cases = [record for record in records(shared / "data/puzzles/formats.jsonl") if record["kind"] == "sudoku"]
    assert cases
    for case in cases:
        result = encoders.solve("sudoku", case["text"], unique=True)
        assert (result.answer, result.unique) == (case["answer"], True)
        assert (
            result.puzzle
            == encoders.sudoku.parse(case["same_as"])
            == encoders.sudoku.parse(case["text"], case["format"])
        )


@pytest.mark.parametrize(("name", "step"), [("17clue", 1), ("top1465", 5), ("hardest1106", 5), ("hardest1905", 25)])
def test_recorded_batches(shared, name, step):
    puzzles = (shared / f"data/sudoku/{name}.txt").read_text().split()[::step]
    solutions = (shared / f"data/sudoku/{name}.solutions.txt").read_text().split()[::step]
    found = encoders.results("sudoku", "\n".join(puzzles), unique=True)
    assert [(encoders.sudoku.brief(r.answer), r.unique) for r in found] == [(line, True) for line in solutions]


def test_recorded_counts(shared):
    path = shared / "data/sudoku/counts.txt"
    counts = [int(line.split(":")[1]) for line in path.read_text().split()]
    assert [result.count for result in encoders.results("sudoku", path, count=True)] == counts
