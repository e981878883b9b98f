"""A forked child has none of its parent's threads, so an open search cannot go on there."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

PROGRAM = """
import os, signal
from itertools import islice
import encoders
from problems import queens

found = {question}
assert len(list(islice(found, {wanted}))) == {wanted}
if os.fork() == 0:
    signal.alarm(20)
    try:
        for _ in found:
            pass
    except RuntimeError as error:
        print(error, flush=True)
    os._exit(0)
os.wait()
print(len(list(islice(found, 100))))
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("queens(16).solutions(jobs=2, engine='links')", 20_000),
        ("encoders.results('queens', '6\\n' * 50_000, count=True, jobs=2)", 10),
    ],
)
def test_the_child_gets_an_error_and_the_parent_goes_on(question, wanted):
    program = PROGRAM.format(question=question, wanted=wanted)
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=Path(__file__).parents[1], capture_output=True, text=True, timeout=100
    )
    in_child, in_parent = done.stdout.splitlines()
    assert "cannot go on in a forked process" in in_child and in_parent == "100"
