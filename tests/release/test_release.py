"""Programs and files that were made with a release keep working. `tests/recording.py` wrote the fixtures."""

import json
import pickle
from pathlib import Path

import pytest
import recording

import encoders
from dlx_core import Solver, Stats

RELEASES = sorted(folder for folder in Path(__file__).parent.iterdir() if (folder / "names.jsonl").exists())
POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")
VARIADIC = ("VAR_POSITIONAL", "VAR_KEYWORD")


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


def records(release, name):
    found = [json.loads(line) for line in (release / f"{name}.jsonl").read_text().splitlines()]
    assert found
    return found


def unpickled(release, name):
    return pickle.loads((release / f"{name}.pickle").read_bytes())


def broken_calls(old, new):
    """Why a call that suits the old parameters would not suit the new ones."""
    by_name = {parameter[0]: parameter for parameter in new}
    for place, (name, kind, *default) in enumerate(old):
        if kind == "VAR_KEYWORD":
            continue  # test_keywords_of_questions calls them
        if kind in POSITIONAL and (place >= len(new) or new[place][1] not in POSITIONAL):
            yield f"{name} cannot be given by position"
        if kind != "POSITIONAL_ONLY" and name not in by_name:
            yield f"{name} is gone"
        elif kind in POSITIONAL and by_name.get(name) not in (None, *new[place : place + 1]):
            yield f"{name} has moved"
        elif default and by_name[name][2:] != default:
            yield f"the default of {name} has changed"
    old_names = {parameter[0] for parameter in old}
    for name, kind, *default in new:
        if name not in old_names and kind not in VARIADIC and not default:
            yield f"{name} is new, and has no default"


def test_changed_parameters_are_noticed():
    old = recording.parameters(lambda a, b=1, *, c=2: None)
    assert not [*broken_calls(old, recording.parameters(lambda a, b=1, d=0, *, e=3, c=2: None))]
    for changed in (
        lambda b, a=1, *, c=2: None,
        lambda a, *, b=1, c=2: None,
        lambda a, b=1: None,
        lambda a, b=2, *, c=2: None,
        lambda a, b=1, *, d, c=2: None,
    ):
        assert [*broken_calls(old, recording.parameters(changed))]


def test_names_and_signatures(release):
    for record in records(release, "names"):
        value = recording.named(record["name"])
        if record["parameters"] is not None:
            assert not [*broken_calls(record["parameters"], recording.parameters(value))], record["name"]


@pytest.mark.parametrize("question", ["first", "is_unique", "count", "sample", "option_counts", "cheapest", "explain"])
def test_keywords_of_questions(question):
    keywords = {"engine": "links", "seed": 1, "timeout": 60, "max_nodes": 10**6, "jobs": 1, "progress": id}
    keywords |= {"cluster": None, "checkpoint": None, "checkpoint_every": 30}
    problem = recording.queens(4)
    expected = {"is_unique": True, "count": 1, "explain": None, "first": (1, 7, 8, 14)}
    expected |= {"sample": [expected["first"]], "cheapest": [expected["first"]]}
    expected["option_counts"] = [int(option in expected["first"]) for option in range(16)]
    for asked in problem, Solver(problem):
        assert getattr(asked, question)(chosen=[1], forbidden=[0], stats=Stats(), **keywords) == expected[question]
    assert encoders.solve("queens", "4", count=True, stats=Stats(), **keywords).count == 2


def test_commands_and_flags(release, dlx):
    for record in records(release, "commands"):
        done = dlx(*record["command"].split(), "--help")
        assert done.status == 0
        assert set(record["flags"]) <= set(recording.flags_in(done.out)), record["command"]


def test_kinds_keep_their_flags_and_formats(release):
    for record in records(release, "kinds"):
        surface = recording.kind_surface(encoders.kind(record["kind"]))
        assert {name: surface["flags"].get(name) for name in record["flags"]} == record["flags"]
        assert set(record["reads"]) <= set(surface["reads"])
        assert set(record["writes"]) <= set(surface["writes"])


def test_encodings(release, dlx, folder):
    for record in records(release, "encodings"):
        words = recording.command_words(record["kind"], record["text"], record["flags"], folder)
        assert recording.digest(dlx("encode", *words, "--part", record["part"]).out) == record["digest"], record


def test_encodings_of_published_puzzles(release, shared):
    digests = {case["id"]: recording.published_digest(kind, case) for kind, case in recording.published_puzzles(shared)}
    assert digests == {record["id"]: record["digest"] for record in records(release, "published")}


def test_a_seed_generates_the_same_puzzle(release):
    for record in records(release, "generated"):
        kind = encoders.kind(record["kind"])
        puzzle = encoders.generate(kind, record["size"], seed=record["seed"], symmetry=record["symmetry"])
        assert kind.write(puzzle) == record["text"]


def test_pickled_problems(release):
    problems = unpickled(release, "problems")
    for record in records(release, "problems"):
        assert {"name": record["name"], **recording.problem_summary(problems[record["name"]])} == record


def test_pickled_problems_of_puzzles(release):
    fresh = recording.puzzle_problems()
    for name, problem in unpickled(release, "puzzle-problems").items():
        assert recording.problem_digest(problem) == recording.problem_digest(fresh[name])
        assert problem.describe(problem.first()) == fresh[name].describe(fresh[name].first())


def test_pickled_results(release):
    for result, record in zip(unpickled(release, "results"), records(release, "results"), strict=True):
        assert recording.result_summary(result) == record
        if result.answer is not None:
            assert result.kind.check(result.puzzle, result.answer) is None
            assert result.picture().text() and result.picture().svg()
            assert encoders.solve(result.kind, result.puzzle).status == "solved"


def test_other_pickles(release):
    stored, fresh = unpickled(release, "others"), recording.other_values()
    assert (str(stored["gave up"]), stored["gave up"].stats.nodes) == ("gave up after 5 nodes", 5)
    assert str(stored["input error"]) == "a file:3: a cause"
    assert stored["estimate"].solutions == 4
    assert stored["canonical"] == fresh["canonical"]
    assert (stored["picture"].svg(), stored["picture"].text()) == (fresh["picture"].svg(), fresh["picture"].text())


@pytest.mark.parametrize("engine", ["links", "auto"])
def test_checkpoints_resume(release, dlx, folder, engine):
    problems, path = recording.problems(), folder / "count.checkpoint"
    for record in records(release, "checkpoints"):
        path.write_text(json.dumps(record["checkpoint"]))
        if "problem" in record:
            stats = Stats()
            count = problems[record["problem"]].count(engine=engine, forbidden=[2], checkpoint=path, stats=stats)
            assert stats.counters["earlier_nodes"] == record["checkpoint"]["nodes"]
        else:
            words = recording.command_words(record["kind"], record["text"], record["flags"], folder)
            count = int(dlx("puzzle", *words, "--count", "--engine", engine, "--checkpoint", path).out)
        assert count == record["count"], record


def test_stored_solver_output_decodes(release, dlx, folder):
    for record in records(release, "solver-output"):
        words = recording.command_words(record["kind"], record["text"], record["flags"], folder)
        for output in record["outputs"]:
            assert dlx("decode", *words, "--json", stdin=output).json == record["decoded"]
