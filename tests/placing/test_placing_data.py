"""The placing puzzles with recorded answers."""

import json

import numpy as np
import pytest
from jigsaws import turned

import encoders


def records(shared, kind):
    return [json.loads(line) for line in (shared / f"data/puzzles/{kind}.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("kind", ["shikaku", "starbattle"])
def test_recorded_answers(shared, kind):
    for record in records(shared, kind):
        result = encoders.solve(kind, record["puzzle"], unique=True)
        assert result.unique == record["unique"], record["id"]
        assert result.answer == record["answer"] or not record["unique"], record["id"]
        for answer in filter(None, (result.answer, result.other_answer, record["answer"])):
            assert result.kind.check(result.puzzle, answer) is None, record["id"]


def test_recorded_jigsaws(shared):
    for record in records(shared, "tiles"):
        result = encoders.solve("tiles", record["puzzle"], unique=True)
        assert result.unique, record["id"]
        assert result.answer in [turned(np.array(record["answer"]), k).tolist() for k in range(8)], record["id"]
        for key in ("corner_product", "monsters", "roughness"):
            assert result.extras[key] == record[key], record["id"]


@pytest.mark.parametrize("size", ["6x6", "7x7"])
def test_bigram_grids_from_a_real_dictionary(shared, size):
    kind = encoders.kind("bigrams")
    puzzle = kind.parse(size, dictionary=shared / "data/words/web2.gz")
    first, again, other = (encoders.solve(kind, puzzle, seed=seed).answer for seed in (1, 1, 2))
    assert first == again != other
    assert kind.check(puzzle, first) is kind.check(puzzle, other) is None
