"""QuickXplain, against the definition of a minimal conflict."""

from hypothesis import given
from hypothesis import strategies as st

from dlx_core._questions.conflict import minimal_conflict


@given(st.lists(st.frozensets(st.integers(0, 11), max_size=5), min_size=1, max_size=6))
def test_the_result_is_a_minimal_conflict_in_order(conflicts):
    def satisfiable(some):
        return not any(conflict <= set(some) for conflict in conflicts)

    found = minimal_conflict(range(12), satisfiable)
    assert found == sorted(found) and not satisfiable(found)
    assert all(satisfiable(set(found) - {demand}) for demand in found)


def test_no_demands_need_no_question():
    assert minimal_conflict([], None) == []
