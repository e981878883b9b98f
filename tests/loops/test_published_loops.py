"""Published puzzles give their recorded answers."""

import json

import pytest

import encoders
from dlx_core import InputError

KINDS = ["slitherlink", "masyu", "simpleloop", "yajilin", "numberlink"]


def cases(shared, name):
    return [json.loads(line) for line in (shared / f"data/puzzles/{name}.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("name", KINDS)
def test_recorded_answers(shared, name):
    kind = encoders.kind(name)
    for case in cases(shared, name):
        result = encoders.solve(kind, case["puzzle"], unique=bool(case["unique"]))
        assert kind.check(result.puzzle, result.answer) is None, case["id"]
        if case["unique"]:
            assert (result.unique, result.answer) == (True, case["answer"]), case["id"]


def test_recorded_formats(shared):
    for case in cases(shared, "formats"):
        if case["kind"] in KINDS:
            kind = encoders.kind(case["kind"])
            if case["answer"] is None:
                with pytest.raises(InputError, match="variant"):
                    kind.parse(case["text"])
            else:
                puzzle = kind.parse(case["same_as"])
                assert kind.parse(case["text"]) == kind.parse(case["text"], case["format"]) == puzzle
                assert encoders.solve(kind, case["text"]).answer == case["answer"]
