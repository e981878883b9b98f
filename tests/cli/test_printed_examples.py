"""The examples that `dlx kinds` prints need no file but those that come with the install."""

import shlex
import subprocess

import pytest

import encoders
from encoders._kinds.words.bigrams import words


@pytest.mark.parametrize("name", encoders.kinds())
def test_the_example_runs_in_an_empty_folder(dlx, folder, monkeypatch, name):
    (folder / "empty").mkdir()
    monkeypatch.chdir(folder / "empty")
    monkeypatch.setattr(words, "SYSTEM_DICTIONARY", str(folder / "no words"))
    (example,) = (record["example"] for record in dlx("kinds", "--json").json if record["kind"] == name)
    assert f"\n  {example}\n" in dlx("kinds").out
    feeder, _, command = example.rpartition(" | ") if example.startswith("printf") else ("", "", example)
    piped = subprocess.run(shlex.split(feeder), capture_output=True, check=True).stdout if feeder else b""
    program, *arguments = shlex.split(command)
    done = dlx(*arguments, "--json", stdin=piped)
    assert (program, done.status, done.err, done.json[0]["status"]) == ("dlx", 0, "", "solved")
