"""The examples that `dlx kinds` prints need no file but those that come with the install."""

import shlex
import subprocess

import pytest

import encoders
from encoders._kinds import OTHER_NAMES
from encoders._kinds.words.bigrams import words


@pytest.mark.parametrize("name", encoders.kinds())
def test_the_example_runs_in_an_empty_folder(dlx, folder, monkeypatch, name):
    (folder / "empty").mkdir()
    monkeypatch.chdir(folder / "empty")
    monkeypatch.setattr(words, "SYSTEM_DICTIONARY", str(folder / "no words"))
    (example,) = (record["example"] for record in dlx("kinds", "--json").json if record["kind"] == name)
    assert dlx("kinds", name).out.endswith(f" {example}\n")
    feeder, _, command = example.rpartition(" | ") if example.startswith("printf") else ("", "", example)
    piped = subprocess.run(shlex.split(feeder), capture_output=True, check=True).stdout if feeder else b""
    program, *arguments = shlex.split(command)
    done = dlx(*arguments, "--json", stdin=piped)
    assert (program, done.status, done.err, done.json[0]["status"]) == ("dlx", 0, "", "solved")


def test_the_list_has_every_kind_under_its_family_on_two_screens(dlx):
    lines = dlx("kinds").out.splitlines()
    assert sorted(line.split()[0] for line in lines if line.startswith("  ") and line[2] != " ") == encoders.kinds()
    assert lines[0] == "Loops and paths" and len(lines) <= 80 and max(map(len, lines)) <= 120


@pytest.mark.parametrize(("other", "name"), OTHER_NAMES.items())
def test_other_names(dlx, other, name):
    assert encoders.kind(other) is encoders.kind(name)
    assert dlx("kinds", other).out.startswith(f"{name}\n") and other in dlx("kinds", name).out
