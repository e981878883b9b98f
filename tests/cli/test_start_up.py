"""What keeps start-up short: a plain run imports only what it needs, and collects no garbage meanwhile."""

import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"

NEVER = [
    "concurrent.futures",
    "dask",
    "distributed",
    "english_words",
    "multiprocessing",
    "networkx",
    "numpy.ma",
    "numpy.random",
    "rich",
    "dlx_core._checker",
    "dlx_core._runtime.parallel",
    "encoders._kind_file",
    "encoders._kinds.digits.variants.kind",
    "encoders._kinds.shading",
    "encoders.canon",
    "encoders.kit._clues.outside",
    "encoders.kit._clues.points",
    "encoders.kit._rules.regions",
    "encoders.kit._svg",
    "encoders.variants",
]


def after_running(words, setup="", shown="*sys.modules"):
    script = f"import gc, sys, dlx_cli\n{setup}\ntry: dlx_cli.main()\nfinally: print({shown}, file=sys.stderr)"
    command = [sys.executable, "-c", script, *words.split()]
    return subprocess.run(command, cwd=EXAMPLES, capture_output=True, text=True, check=True).stderr.split()


@cache
def imported_by_the_libraries():
    """Old versions of NumPy and Typer import some heavy modules themselves."""
    command = [sys.executable, "-c", "import sys, numpy, typer; print(*sys.modules)"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()


@pytest.mark.parametrize(
    ("words", "also_not"),
    [
        ("solve options.dlx", ["encoders", "numpy"]),
        ("--help", ["numpy"]),
        (
            "puzzle slitherlink slitherlink.txt",
            ["encoders.kit._clues.rooms", "encoders.kit._plan", "encoders.kit._untidy"],
        ),
        ("puzzle sudoku sudoku.txt", ["encoders._kinds.loops", "dlx_core._engines.learn"]),
    ],
)
def test_a_plain_run_imports_nothing_heavy_that_it_does_not_need(words, also_not):
    imported = after_running(words)
    assert "dlx_core" in imported
    avoidable = [name for name in NEVER if name not in imported_by_the_libraries()]
    assert [name for name in avoidable + also_not if name in imported] == []


def test_the_garbage_collector_waits_for_the_command_to_start():
    setup = "early = []; gc.callbacks.append(lambda *_: early.append(not gc.get_freeze_count()))"
    assert after_running("solve options.dlx", setup, "any(early), gc.isenabled()") == ["False", "True"]
