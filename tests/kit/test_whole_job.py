"""Questions, budgets, batches and plug-ins, on a kind small enough to follow."""

import gzip
import json
import subprocess
import sys
from itertools import count

import pytest

import encoders
from dlx_core import InputError, Problem, ProblemWarning, Stats
from encoders import kit


def pick(values, **more):
    """A problem whose answers are these values."""
    problem = Problem([["x"] for _ in values], primary=["x"], costs=[(value - 5) ** 2 for value in values])
    return kit.Encoding(problem, lambda solution: values[solution[0]], **more)


def pigeons(**more):
    """A problem without solutions that takes any engine a long time."""
    options = [[f"p{pigeon}", f"h{hole}"] for pigeon in range(41) for hole in range(40)]
    return kit.Encoding(Problem(options, secondary=[f"h{hole}" for hole in range(40)]), list, **more)


def read(text, step):
    if not text.strip()[1:].isdigit():
        raise InputError("expected a number", line=1)
    return range(0, int(text.strip()[1:]), step)


class Below(kit.Kind):
    """`<7`: name a number below 7. The even and the odd ones are separate problems."""

    name, rules, example = "below", "Name a smaller number.", "<3"
    formats = (kit.Format("bound", read, lambda text: text.strip().startswith("<"), one_line=True),)
    flags = (kit.Flag("step", int, "Count in steps.", 1),)

    def __init__(self, attempts=tuple):
        self.tries = attempts

    def encode(self, puzzle):
        return (pick([n for n in puzzle if n % 2 == odd]) for odd in (0, 1))

    def attempts(self, puzzle, seed):
        return self.tries()

    def verify(self, puzzle, answer):
        if answer not in puzzle:
            raise kit.WrongAnswer("too large")

    def draw(self, puzzle, answer):
        picture = kit.Picture(1, 1)
        picture.write(0, 0, answer)
        return picture

    def extras(self, puzzle, answer):
        return {"square": answer**2}


def answers(kind, text, **keywords):
    return [result.answer for result in encoders.results(kind, text, **keywords)]


def shapes(text, **keywords):
    return [{**result.json(), "seconds": 0} for result in encoders.results(Below(), text, **keywords)]


def test_questions_span_all_parts():
    assert answers(Below(), "<5", limit=None) == [0, 2, 4, 1, 3]
    assert answers(Below(), "<5", limit=4) == [0, 2, 4, 1]
    assert answers(Below(), "<7", limit=None, step=3) == [0, 6, 3]
    assert encoders.solve(Below(), "<5", count=True).count == 5


def test_cheapest_and_samples_span_all_parts():
    assert [(r.answer, r.extras["cost"]) for r in encoders.results(Below(), "<6", cheapest=3)] == [
        (5, 0),
        (4, 1),
        (3, 4),
    ]
    drawn = answers(Below(), "<3", sample=900, seed=1)
    assert all(250 < drawn.count(n) < 350 for n in range(3))
    assert drawn == answers(Below(), "<3", sample=900, seed=1) != answers(Below(), "<3", sample=900, seed=2)


def test_json_shapes():
    common = {"id": "1", "status": "solved", "seconds": 0}
    assert shapes("<1", unique=True) == [{**common, "answer": 0, "square": 0, "unique": True}]
    assert shapes("<2", unique=True) == [{**common, "answer": 0, "square": 0, "unique": False, "other_answer": 1}]
    assert shapes("<0", count=True) == [{**common, "status": "no-solution", "count": 0}]
    assert shapes("<0", limit=None) == [{**common, "status": "no-solution"}]


def test_attempts_come_first_but_prove_nothing():
    kind = Below(lambda: [pigeons(max_nodes=20), pick([]), pick([3]), pick([3])])
    assert answers(kind, "<5") == [3]
    assert answers(kind, "<5", limit=None) == [3, 0, 2, 4, 1]
    assert encoders.solve(kind, "<5", count=True).count == 5
    assert encoders.solve(Below(lambda: [pick([0])]), "<1", unique=True).unique is True
    assert encoders.solve(Below(lambda: [pick([0])]), "<2", unique=True).other_answer == 1


def test_a_decisive_attempt_whose_answers_have_no_neighbour_has_them_all():
    def listed(neighbours, **fields):
        return answers(Below(lambda: [pick([1], neighbour=neighbours.get, **fields)]), "<3", limit=None)

    assert listed({}, decisive=True) == [1]
    assert listed({1: 2}, decisive=True) == [1, 2, 0]
    assert listed({}) == [1, 0, 2]


def test_a_decisive_attempt_settles_that_there_is_no_answer():
    assert encoders.solve(Below(lambda: [pick([], decisive=True), pigeons()]), "<0").status == "no-solution"
    assert answers(Below(lambda: [pigeons(decisive=True, max_nodes=20)]), "<1") == [0]


def test_a_seed_leaves_ranked_options_in_order():
    kind = Below(lambda: [pick(range(9), ranked=True, engine="links")])
    assert {encoders.solve(kind, "<9", seed=seed).answer for seed in range(5)} == {0}


@pytest.mark.parametrize("limit", [{"max_nodes": 100}, {"timeout": 0.02}])
def test_one_budget_ends_endless_attempts(limit):
    stats = Stats()
    result = encoders.solve(Below(lambda: (pigeons(max_nodes=30) for _ in count())), "<5", stats=stats, **limit)
    assert (result.status, result.answer) == ("gave-up", None)
    assert "timeout" in limit or 100 <= stats.nodes < 130


def test_giving_up_on_uniqueness_claims_nothing():
    result = encoders.solve(Below(lambda: [pick([0]), pigeons()]), "<1", unique=True, max_nodes=50)
    assert (result.status, result.answer, result.unique) == ("gave-up", 0, None)


@pytest.mark.parametrize("jobs", [1, 3])
def test_a_batch_keeps_its_order_and_survives_bad_puzzles(tmp_path, jobs):
    path = tmp_path / "many.txt.gz"
    path.write_bytes(gzip.compress(("# note\n<1\n\n<oops\nrubbish\n" + "".join(f"<{n}\n" for n in range(99))).encode()))
    results = list(encoders.results(Below(), path, count=True, jobs=jobs))
    assert [result.id for result in results] == [str(n) for n in range(1, 103)]
    assert [result.count for result in results] == [1, None, None, *range(99)]
    assert (results[1].status, results[1].message) == ("error", f"{path}:4: expected a number")


def test_json_lines():
    lines = ['{"id": 7, "puzzle": "<1"}', "{broken", "[]", '{"id": "x"}', json.dumps({"puzzle": "<0\n"})]
    found = [(result.id, result.status) for result in encoders.results(Below(), "\n".join(lines))]
    assert found == [(7, "solved"), ("2", "error"), ("3", "error"), ("x", "error"), ("5", "no-solution")]


def test_titles_above_one_line_puzzles():
    assert encoders.solve(Below(), "My puzzle\n<4\n", count=True).count == 4
    with pytest.warns(ProblemWarning, match="skipped the title"):
        assert answers(Below(), "My puzzles\n<4\n<5\n") == [0, 0]


def test_a_lone_bad_puzzle_names_its_file(tmp_path):
    (tmp_path / "bad.txt").write_text("<x")
    with pytest.raises(InputError, match=r"bad\.txt:1: expected a number"):
        encoders.solve(Below(), tmp_path / "bad.txt")


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"unique": True, "count": True}, "only one of"),
        ({"limit": 0}, "at least one"),
        ({"limit": 2}, "several"),
        ({"stride": 2}, "no flag 'stride'; it has step"),
        ({"format": "grid"}, "no format 'grid'; it has bound"),
    ],
)
def test_misuse(keywords, cause):
    with pytest.raises(InputError, match=cause):
        encoders.solve(Below(), "<3", **keywords)


def test_parts_can_be_written_and_decoded():
    kind = Below()
    encoding, whole = kind.part(range(5), 2)
    assert not whole
    assert kind.decode(range(5), encoding.problem.first(), part=2) == 1
    with pytest.raises(InputError, match="not a solution"):
        kind.decode(range(5), [0, 1])
    with pytest.raises(InputError, match="no part 3"):
        kind.part(range(5), 3)


def test_assumptions_become_part_of_a_standalone_problem():
    problem = Problem([["a"], ["a"], ["b"], ["b"], ["b"]])
    alone = kit.Encoding(problem, list, chosen=[1], forbidden=[2]).standalone()
    assert sorted(map(alone.decode, alone.problem.solutions())) == [[1, 3], [1, 4]]


def test_another_package_adds_a_kind(tmp_path, monkeypatch):
    (tmp_path / "their_kind.py").write_text(
        "import encoders\nclass K(type(encoders.masyu)): name = 'theirs'\nKIND = K()"
    )
    info = tmp_path / "theirs-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: theirs\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[dlx.kinds]\ntheirs = their_kind:KIND\nbroken = their_kind:MISSING\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert encoders.kinds()[-2:] == ["broken", "theirs"]
    assert encoders.solve("theirs", "..\n..").status == "solved"
    with pytest.raises(InputError, match="could not be loaded"):
        encoders.kind("broken")
    with pytest.raises(InputError, match="did you mean masyu"):
        encoders.kind("masuy")


def test_importing_loads_no_kind_and_no_numpy():
    script = "import encoders, sys; print([m for m in sys.modules if m == 'numpy' or 'kinds.loops' in m])"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_a_size_or_an_open_file_is_a_source(tmp_path):
    (tmp_path / "size.txt").write_text("6\n")
    with (tmp_path / "size.txt").open() as file:
        assert encoders.solve("queens", file, count=True).count == encoders.solve("queens", 6, count=True).count == 4
    with pytest.raises(TypeError, match="no puzzle"):
        encoders.solve("queens", None)
