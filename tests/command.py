"""Runs the dlx command, as a process or, where that makes no difference, in this one."""

import subprocess
import sys
from json import loads
from typing import NamedTuple

DLX = [sys.executable, "-m", "dlx_cli"]
KNUTH = "a b c d e f g\nc e\na d g\nb c f\na d f\nb g\nd e g\n"
TWINS = "a b\na\nb\na b\n"
NONE = "a b c\na b\nb c\n"


class Done(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        """The lines, without the figures that vary."""
        return [
            {k: v for k, v in loads(line).items() if k not in ("seconds", "nodes")} for line in self.out.splitlines()
        ]


def spawn(*words, stdin="", **keywords):
    keywords = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **keywords}
    done = subprocess.run([*DLX, *words], input=stdin, encoding="utf-8", timeout=120, **keywords)
    return Done(done.returncode, done.stdout, done.stderr)


def queens(n):
    items = [f"{axis}{k}" for k in range(n) for axis in "rc"], [f"{axis}{k}" for k in range(2 * n) for axis in "ab"]
    options = (f"r{r} c{c} a{r + c} b{r - c + n}\n" for r in range(n) for c in range(n))
    return " | ".join(map(" ".join, items)) + "\n" + "".join(options)
