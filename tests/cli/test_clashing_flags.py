"""Flags that cannot both be obeyed."""

import os

import pytest
from command import spawn


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("puzzle queens 4 -o out --svg ./out", "--output and --svg name the same file"),
        ("solve examples/options.dlx --count -o out --checkpoint out", "--output and --checkpoint name the same file"),
        ("puzzle queens 4 --json --svg -", "give --svg a file"),
        ("generate sudoku --symmetric --symmetry mirror", "give one of the two"),
        ("generate queens", "cannot be generated; these can"),
    ],
)
def test_they_are_refused_before_anything_is_written(dlx, line, cause):
    done = dlx(*line.split())
    assert (done.status, done.out) == (2, "")
    assert cause in done.err
    assert not os.path.exists("out")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("flag", ["--help", "--version"])
def test_help_on_a_full_disk_is_one_line(flag):
    with open("/dev/full", "w") as full:
        done = spawn(flag, stdout=full)
    assert (done.status, done.err) == (2, "dlx: <stdout>: No space left on device\n")
