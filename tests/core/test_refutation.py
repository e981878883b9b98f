"""Weights that are given as a refutation really are one, and the commands tell them."""

from collections import Counter
from itertools import product

import pytest
from hypothesis import given, settings
from oracle import cases
from planting import case_with_sums, planted
from problems import dominoes

import encoders
from dlx_core import GaveUp, Problem


def check(case, found):
    """Checks the argument as a reader would."""
    usable = [option for option in case.options if set(option) & set(case.primary)]
    of_options = [sum(found.weights.get(x, 0) for x, colour in option.items() if colour is None) for option in usable]
    uses = {x: case.bounds.get(x, (1, 1)) if x in case.primary else (0, 1) for x in found.weights}
    assert found.least == sum(min(weight * n for n in uses[x]) for x, weight in found.weights.items())
    if found.modulus:
        assert all(lower == upper for lower, upper in uses.values())
        assert not any(weight % found.modulus for weight in of_options) and found.least % found.modulus
    else:
        assert sum(weight for weight in of_options if weight > 0) == found.most < found.least


def test_weights_refute_only_what_has_no_solution():
    kinds = Counter()

    @settings(max_examples=300)
    @given(planted(case_with_sums) | cases())
    def one(case):
        found = case.problem().refutation()
        if found is not None:
            check(case, found)
            assert not case.solutions()
            kinds["modular" if found.modulus else "integer"] += 1

    one()
    assert min(kinds["modular"], kinds["integer"]) >= 5


def bars(length, side):
    lines = [[(r, c + k) for k in range(length)] for r, c in product(range(side), range(side - length + 1))]
    return Problem([*lines, *([(c, r) for r, c in line] for line in lines)])


@pytest.mark.parametrize(("length", "side"), [(2, 7), (3, 10), (4, 10), (6, 15), (8, 12), (9, 12), (17, 20)])
def test_bars_that_fit_no_side_are_refuted(length, side):
    assert bars(length, side).refutation() is not None


def test_limits_and_keywords():
    assert dominoes(4, 4).refutation() is None
    with pytest.raises(GaveUp):
        dominoes(30, 30).refutation(max_nodes=10)
    with pytest.raises(TypeError, match="unexpected keyword argument 'chosen'"):
        dominoes(4, 4).refutation(chosen=[0])


def mutilated(side):
    corners = (0, 0), (side - 1, side - 1)
    rows = ["".join("." if (r, c) in corners else "#" for c in range(side)) for r in range(side)]
    return "\n".join([*rows, "pieces dominoes any", ""])


@pytest.mark.parametrize("side", [4, 30])
def test_a_board_gets_its_colouring(dlx, side):
    result = encoders.solve("polyomino", mutilated(side), explain=True)
    cells = set(product(range(side), repeat=2)) - {(0, 0), (side - 1, side - 1)}
    assert result.colouring == {(r, c): 1 if (r + c) % 2 else -1 for r, c in cells}
    assert result.argument[-1] == "But the cells that it covers would weigh at least 2."
    assert "the cell at row 1, column 2" in result.clash and [0, 1, 1] in result.json()["colouring"]
    done = dlx("puzzle", "polyomino", "-", "--explain", stdin=mutilated(side))
    assert done.status == 1 and "▒1▒ -1  ▒1▒" in done.out and done.out.endswith("at least 2.\n")


def test_a_piece_may_have_a_weight_too():
    assert "Give the piece T4 the weight 1." in encoders.solve("polyomino", "4x5 tetrominoes", explain=True).argument


def pigeons(n):
    lines = [" ".join([*(f"p{p}" for p in range(n + 1)), "|", *(f"h{h}" for h in range(n))])]
    return "\n".join([*lines, *(f"p{p} h{h}" for p in range(n + 1) for h in range(n)), ""])


def test_explain_tells_the_weights_where_a_search_is_slow(dlx):
    done = dlx("explain", "-", stdin=pigeons(20))
    lines = done.out.splitlines()
    assert (done.status, done.err, len(lines)) == (0, "", 5)
    assert lines[1].split() == ["1:", *(f"p{p}" for p in range(21))] and lines[2].startswith("  -1: h0 h1")
    (data,) = dlx("explain", "-", "--json", stdin=pigeons(20)).json
    assert (data["minimal"], data["modulus"], data["weights"]["h3"], len(data["items"])) == (False, 0, -1, 21)


def test_explain_keeps_the_minimal_set_on_standard_output_where_that_is_quick(dlx):
    done = dlx("explain", "-", stdin=pigeons(4))
    assert done.out == "p0 p1 p2 p3 p4\n" and "-1: h0 h1 h2 h3" in done.err
    assert dlx("explain", "-", "--minimal", stdin=pigeons(12)).out.split() == [f"p{p}" for p in range(13)]
