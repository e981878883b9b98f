"""`dlx certify`."""

import pytest
from command import KNUTH, NONE, TWINS
from proofs import check_proof

from dlx_core import Problem, Stats


@pytest.mark.parametrize(
    ("text", "status", "out", "last"),
    [
        (KNUTH, 0, "exactly one solution: the evidence is in e/formula.cnf and e/proof.drat\n", (1, "drat")),
        (NONE, 0, "no solution: the evidence is in e/weights.json\n", (0, "weights")),
        (TWINS, 1, "a\nb\n\na b\n| not unique\n", (2, None)),
    ],
)
def test_each_outcome(dlx, text, status, out, last):
    assert dlx("certify", "-", "-o", "e", stdin=text) == (status, out, "")
    *solutions, summary = dlx("certify", "-", "-o", "e", "--json", stdin=text).json
    assert (summary["count"], summary["method"]) == last
    assert solutions == ([{"options": [0, 1]}, {"options": [2]}] if status else [])


@pytest.mark.parametrize("kind", ["slitherlink", "masyu", "kakuro", "nurikabe", "fillomino"])
def test_a_puzzle_is_proved_unique(dlx, folder, kind):
    problem = dlx("encode", kind, f"examples/{kind}.txt").out
    (summary,) = dlx("certify", "-", "-o", "e", "--json", stdin=problem).json
    assert summary["solution"] == dlx("solve", "-", "--json", stdin=problem).json[0]["options"]
    assert check_proof(folder / "e")[-1] == [-option - 1 for option in summary["solution"]]


def test_giving_up(dlx, folder):
    done = dlx("certify", "-", "-o", "e", "--max-nodes", "0", "--json", stdin=KNUTH)
    assert (done[0], done.json[0]["status"], done.json[0]["method"]) == (3, "gave-up", None)
    assert not (folder / "e").exists()


def test_giving_up_in_the_proof_tells_what_the_search_found(dlx, folder):
    whole = Stats()
    Problem.parse(KNUTH).certify(folder / "whole", stats=whole)
    status, _, errors = dlx("certify", "-", "-o", "e", "--max-nodes", str(whole.nodes - 1), stdin=KNUTH)
    assert status == 3 and "in the proof, when the search had found exactly one solution;" in errors


@pytest.mark.parametrize(("place", "words"), [("-", "needs a folder"), ("examples/options.dlx", "is not a folder")])
def test_a_place_that_is_no_folder(dlx, place, words):
    status, out, errors = dlx("certify", "examples/options.dlx", "-o", place)
    assert (status, out) == (2, "") and words in errors
