"""`dlx solve --count --up-to-symmetry`."""

import pytest
from command import NONE, queens

ASK = ("solve", "-", "--count", "--up-to-symmetry")


def test_the_size_of_the_group_stays_out_of_the_plain_output(dlx):
    assert dlx(*ASK, stdin=queens(8)) == (0, "12\n", "dlx: symmetries: 8\n")
    assert dlx(*ASK, "--json", stdin=NONE).json == [{"status": "complete", "count": 0, "symmetries": 2}]


@pytest.mark.parametrize(
    ("box", "count", "symmetries"), [("5x12 pentominoes", 1010, 4), ("3x3x3 soma", 240, 48), ("4x4 dominoes any", 9, 8)]
)
def test_published_packings(dlx, box, count, symmetries):
    done = dlx(*ASK, "--json", stdin=dlx("encode", "polyomino", box).out)
    assert done.json == [{"status": "complete", "count": count, "symmetries": symmetries}]


def test_classes_by_size(dlx):
    done = dlx(*ASK, "--by", "size", "--json", stdin="a b c\na\nb\nc\na b\nb c\na c\n")
    assert done.json == [{"status": "complete", "count": 2, "symmetries": 6, "counts": {"2": 1, "3": 1}}]


def test_giving_up_tells_a_lower_bound(dlx):
    done = dlx(*ASK, "--json", "--max-nodes", "20000", "--engine", "links", "--jobs", "1", stdin=queens(12))
    [last] = done.json
    assert (done.status, last["status"], last["symmetries"]) == (3, "gave-up", 8)
    assert 0 < last["count"] < 1787


def test_refusals(dlx):
    assert dlx("solve", "-", "--up-to-symmetry", stdin=NONE) == (2, "", "dlx: --up-to-symmetry needs --count\n")
    assert dlx(*ASK, "--shard", "0/2", stdin=NONE) == (2, "", "dlx: only a plain count can be split into shards\n")
    items = [f"x{k}" for k in range(200)]
    done = dlx(*ASK, stdin=" ".join(items) + "\n" + "\n".join(items))
    assert (done.status, done.out) == (2, "")
    assert "too symmetric to count its classes" in done.err
