"""The routine for minimal conflicts, against their definition."""

from hypothesis import given
from hypothesis import strategies as st

from dlx_core._questions.conflict import minimal_conflict


@given(st.lists(st.frozensets(st.integers(0, 11), max_size=5), min_size=1, max_size=6), st.booleans())
def test_the_result_is_a_minimal_conflict_in_order(conflicts, tells_which):
    def test(some):
        conflict = next((conflict for conflict in conflicts if conflict <= set(some)), None)
        if conflict is None:
            return None
        return [place for place, demand in enumerate(some) if demand in conflict or not tells_which]

    found = minimal_conflict(range(12), test)
    assert found == sorted(found) and test(found) is not None
    assert all(test(list(set(found) - {demand})) is None for demand in found)


def test_earlier_demands_are_preferred():
    assert minimal_conflict(range(9), lambda some: range(len(some)) if len(some) >= 3 else None) == [0, 1, 2]


def test_no_demands_need_no_question():
    assert minimal_conflict([], None) == []
