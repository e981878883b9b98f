"""Seeded, quick Hypothesis settings, the command run in this process, and the problems with known answers."""

import io
import os
import shutil
from pathlib import Path

import pytest
from command import Done
from hypothesis import HealthCheck, settings

from dlx_cli._app import run

settings.register_profile(
    "dlx", derandomize=True, database=None, deadline=None, max_examples=100, suppress_health_check=list(HealthCheck)
)
settings.load_profile("dlx")


@pytest.fixture(scope="session")
def shared():
    """The folder that holds data/ and bench/. Without it, a test that asks for it is skipped, and in CI fails."""
    folder = Path(os.environ.get("DLX_SHARED", Path(__file__).resolve().parents[2] / "shared"))
    if not (folder / "data").is_dir():
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("needs the shared problems; set DLX_SHARED to their folder")
    return folder


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The test runs in a folder of its own, which holds the examples."""
    shutil.copytree(Path(__file__).parents[1] / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def dlx(capfd, monkeypatch):
    """Runs the command in this process."""

    def call(*words, stdin=""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
        with pytest.raises(SystemExit) as stop:
            run([str(word) for word in words])
        return Done(stop.value.code, *capfd.readouterr())

    return call
