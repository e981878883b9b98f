"""Lack of memory, a fault in dlx and a file that cannot be written each say what they are."""

import os
import sys

import pytest
from command import KNUTH, queens, spawn

from dlx_core import Problem

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


def limited(name, amount):
    import resource

    return {
        "preexec_fn": lambda: resource.setrlimit(getattr(resource, name), (amount, amount)),
        "env": {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"},
    }


@linux
@pytest.mark.parametrize("kilobytes", [30_000, 60_000, 90_000, 125_000, 160_000, 250_000])
def test_too_little_memory_to_start_is_never_no_solution(kilobytes):
    done = spawn("puzzle", "queens", "8", "--count", **limited("RLIMIT_AS", kilobytes << 10))
    assert done == (0, "92\n", "") or (done.status, done.out, "out of memory" in done.err) == (3, "", True)
    assert kilobytes < 250_000 or done.status == 0


def test_an_internal_error_has_a_status_of_its_own(dlx, monkeypatch):
    monkeypatch.setattr(Problem, "count", lambda *_, **__: [][0])
    done = dlx("solve", "-", "--count", stdin=KNUTH)
    assert (done.status, done.out) == (4, "") and done.err.startswith("dlx: internal error: IndexError")


@linux
def test_a_checkpoint_that_cannot_be_written_is_named(folder):
    done = spawn("solve", "-", "--count", "--checkpoint", "saved", stdin=queens(12), **limited("RLIMIT_FSIZE", 10))
    assert done == (2, "", "dlx: saved: File too large\n")
