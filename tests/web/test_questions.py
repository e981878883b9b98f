"""The server's questions for every kind, without a browser, and the command that starts it."""

import json
import socket
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import encoders
from dlx_core import InputError, ProblemWarning
from encoders._source.warned import caught_warnings
from encoders._web.catalogue import Catalogue
from encoders._web.job import Job
from encoders._web.messages import Puzzle
from encoders._web.opening import opened, opened_or_drafted
from encoders._web.pad import key_of
from encoders.kit import BoardKind

ON_A_GRID = [name for name in encoders.kinds() if isinstance(encoders.kind(name), BoardKind)]


def job():
    return Job(Catalogue(()), 20)


def test_a_loop_is_listed_as_the_command_prints_it(client):
    edges = "".join(f"| dlx: + {u}{v}:on {u} {v}\n" for u, v in ("ab", "bc", "ac"))
    text = f"| dlx: loop edges\n{edges}A | ab bc ac\nA ab:on bc:on ac:on\n"
    (listing,) = client.ask("solve", puzzle={"kind": "dlx", "text": text})["listings"]
    assert listing[-1] == ["| loop: a b c", False]


@pytest.mark.parametrize("name", ON_A_GRID)
def test_a_draft_gives_its_puzzle_again(client, name):
    kind, draft = encoders.kind(name), client.ask("editor", puzzle={"kind": name})["draft"]
    for text in None, kind.example:
        found = opened(job(), msgspec.convert({"kind": name, "text": text, "draft": draft}, Puzzle))
        assert kind.essence(found.puzzle) == kind.essence(kind.parse(kind.example))


@pytest.mark.parametrize("name", ON_A_GRID)
def test_any_draft_is_a_puzzle_that_its_text_holds_or_has_a_fault(client, name):
    kind, start = encoders.kind(name), {"kind": name}
    draft = client.ask("blank", puzzle=start, rows=4, cols=4)["draft"]
    editor = client.ask("editor", puzzle={**start, "draft": draft})

    def clues(tool):
        texts = st.sampled_from(tool["spellings"][:12] + tool["samples"]) | st.text("0129?-x+\\, né", max_size=3)
        return st.dictionaries(st.sampled_from([target["key"] for target in tool["targets"]]), texts, max_size=4)

    rooms = st.lists(st.lists(st.sampled_from([0, 1, 2, 3]), min_size=4, max_size=4), min_size=4, max_size=4)

    @settings(max_examples=15)
    @given(st.fixed_dictionaries({tool["place"]: clues(tool) for tool in editor["tools"]}), rooms)
    def check(typed, labels):
        given = {**start, "draft": {**draft, "clues": typed, "rooms": labels if editor["rooms"] else []}}
        found = opened_or_drafted(job(), msgspec.convert(given, Puzzle))
        assert (found.puzzle is None) == isinstance(found.fault, InputError)
        if found.puzzle is not None and name != "polyomino":
            assert kind.essence(kind.parse(kind.write(found.puzzle))) == kind.essence(found.puzzle)
            assert client.ask("forced", puzzle=given)["verdict"] in ("none", "unique", "several")

    check()


@pytest.mark.parametrize("name", sorted(set(ON_A_GRID) - {"queens", "polyomino"}))
def test_the_marks_of_all_hints_are_in_reach_and_solve_the_puzzle(client, name):
    layers = client.ask("sheet", puzzle={"kind": name})["layers"]
    keys = {each.get("key") for layer in layers for each in layer.get("pieces", layer["targets"])}
    marks = [mark for step in encoders.hints(name, encoders.kind(name).example) for mark in step.extras["marks"]]
    written = [mark for mark in marks if mark.get("value")]  # a person leaves out what is empty
    spots = [key_of(mark.get("layer"), mark.get("cell") or mark.get("edge") or mark["spot"]) for mark in written]
    work = {key: {"value": mark["value"]} for key, mark in zip(spots, written) if key in keys}
    assert client.ask("work", puzzle={"kind": name}, work=work)["verdict"] == "solved"
    work.popitem()
    assert client.ask("work", puzzle={"kind": name}, work=work)["verdict"] == ""


@pytest.mark.parametrize("entry", [{"value": "x"}, {"value": 10}, {"notes": [10]}, {"ruled_out": ["x"]}])
def test_work_that_the_puzzle_cannot_have_is_left_out(client, entry):
    work = {"0.0": entry, "0.1": {"value": 1}, "9.9": {"value": 1}, "1.0": {"value": 2}}  # 0.1 has a given
    assert client.ask("work", puzzle={"kind": "sudoku"}, work=work)["note"].endswith(": 3 of your marks")


@pytest.mark.parametrize("name", ON_A_GRID)
def test_the_smallest_empty_grid_is_refused_or_can_be_asked_about(client, name):
    draft = {"rows": 1, "cols": 1, "rooms": [[0]]}
    for question in "editor", "forced", "sheet", "work", "hint", "texts":
        assert "internal" not in (client.ask(question, puzzle={"kind": name, "draft": draft}).get("error") or "")


def test_an_empty_grid_of_an_impossible_size_is_refused(client):
    assert "square" in client.ask("blank", puzzle={"kind": "sudoku"}, rows=7, cols=9)["error"]


def test_the_verdict_does_not_wait_for_what_is_forced(client):
    with client.send("/api/forced", {"puzzle": {"kind": "polyomino"}}) as response:
        verdict = next(line for line in map(json.loads, response) if "verdict" in line)
    assert verdict == {"verdict": "several"}


def test_warnings_stay_with_the_thread_that_gave_them():
    inside, caught = threading.Barrier(2), {}

    def read(name):
        with caught_warnings() as caught[name]:
            inside.wait()
            warnings.warn(name, ProblemWarning, stacklevel=1)
            inside.wait()

    shown = warnings.showwarning
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(read, "ab"))
    assert (caught, warnings.showwarning) == ({"a": ["a"], "b": ["b"]}, shown)


def test_a_puzzle_that_the_editor_would_change_is_refused(client):
    assert "only as text" in client.ask("editor", puzzle={"kind": "polyomino", "text": "3x3x3"})["error"]


def test_a_fault_in_a_users_kind_names_its_file(serving, folder):
    path = folder / "examples" / "kinds" / "aquarium.py"
    path.write_text(path.read_text() + "\nAquarium.state_rules = lambda *_: 1 / 0\n")
    with serving(path) as client:
        assert client.ask("solve", puzzle={"kind": "aquarium"})["error"].startswith(f"{path}:")


def test_the_command_names_what_keeps_it_from_starting(dlx, folder, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = dlx("serve", "--port", taken.getsockname()[1])
    assert (done.status, "cannot be used: Address already in use" in done.err) == (2, True)
    done = dlx("serve", "examples/kinds/aquarium.py", "examples/kinds/aquarium.py")
    assert (done.status, "already a kind called 'aquarium'" in done.err) == (2, True)
    monkeypatch.setattr("encoders._serve.find_spec", lambda name: None)
    assert "dlx-core[web]" in dlx("serve").err
