"""The quick way to write a result gives what the standard encoder does."""

import json

from hypothesis import given
from hypothesis import strategies as st

from dlx_cli.output.result_json import result_json
from encoders import Result, sudoku

DIGITS = st.lists(st.lists(st.integers(0, 9), max_size=13), max_size=13)
OTHERS = (
    st.recursive(st.integers(-1, 300) | st.text(max_size=2), st.lists, max_leaves=6)
    | st.just({"loop": [[1]]})
    | st.just([[True]])
)


@given(st.text() | st.integers(), DIGITS | OTHERS, st.none() | st.booleans(), st.sampled_from([None, {"score": 1}]))
def test_results_are_written_as_json_would(name, answer, unique, extras):
    result = Result(sudoku, name, "solved", answer, 0.123456, unique, extras=extras)
    assert result_json(result) == json.dumps(result.json())
