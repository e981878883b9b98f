import io
import shutil
from pathlib import Path

import pytest
from command import Done

from dlx_cli._app import run


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Each test runs in a folder of its own, which holds the examples."""
    shutil.copytree(Path(__file__).parents[2] / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def dlx(capfd, monkeypatch):
    def call(*words, stdin=""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
        with pytest.raises(SystemExit) as stop:
            run([str(word) for word in words])
        return Done(stop.value.code, *capfd.readouterr())

    return call
