"""What a suite is handed."""

import json
import re
import subprocess
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from .figures import figure
from .runs import TIMEOUT, Caps, Run, call_each, run_program


class Bench:
    """`args` holds the flags, and `scratch` is a temporary folder. `env` adds to a run's environment."""

    def __init__(self, args: Namespace, scratch: Path) -> None:
        self.args, self.scratch = args, scratch
        self.faults: list[str] = []
        self.saved: dict[str, Any] = {}  # for --json

    def _caps(self, env: dict[str, str] | None) -> Caps:
        return Caps(self.args.timeout, self.args.memory, env or {})

    def _best(self, name: object, measure: Callable[[], list[Run]]) -> list[Run]:
        best = measure()
        for _ in range(self.args.repeat - 1):
            if not all(run.failure for run in best):
                best = [min(pair, key=lambda run: (bool(run.failure), run.wall)) for pair in zip(best, measure())]
        for detail in dict.fromkeys(run.detail for run in best if run.detail):
            print(f"{name}: {detail}", file=sys.stderr)
        return best

    def each(
        self, function: Callable, calls: Sequence[Sequence], warm_up: Sequence | None = None, env: dict | None = None
    ) -> list[Run]:
        """Measure `function(*call)` for each call, in one process, after an unmeasured `function(*warm_up)`."""
        return self._best(function.__name__, lambda: call_each(function, calls, self._caps(env), warm_up))

    def once(
        self, function: Callable, *arguments: Any, warm_up: Sequence | None = None, env: dict | None = None
    ) -> Run:
        return self.each(function, [arguments], warm_up, env)[0]

    def program(self, command: Sequence[object], stdin: Path | None = None, env: dict | None = None) -> Run:
        """Measure a whole process. The value has `returncode`, `stdout` and `stderr`."""
        return self._best(command[0], lambda: [run_program(command, stdin, self._caps(env))])[0]

    def dlx(self, *words: object, env: dict | None = None) -> Run:
        return self.program([sys.executable, "-m", "dlx_cli", *words], env=env)

    def count_with(self, command: Sequence[object], problem: Path) -> Run:
        """A program that reads a DLX file on standard input, and says "N solutions" as Knuth's do, or prints just N."""
        run = self.program(command, problem)
        if run.failure:
            return run
        text = run.value.stdout + run.value.stderr
        counts = re.findall(r"Altogether (\d+)", text) or re.findall(r"(?m)(\d+) solutions?\b|^(\d+)$", text)
        if not counts:
            return self._caps(None).failed("no count")
        run.value = int("".join(counts[-1]))
        return run

    def problem(self, name: str) -> Path:
        """One of the shared benchmark problems, as a DLX file."""
        path = self.scratch / f"{name}.dlx"
        if not path.exists():
            subprocess.run(
                [sys.executable, self.args.shared / "bench" / "instances.py", self.scratch, name], check=True
            )
        return path

    def counts(self) -> dict[str, int]:
        """The shared benchmark problems, with their numbers of solutions."""
        return json.loads((self.args.shared / "bench" / "counts.json").read_text())

    def check(self, holds: object, fault: str) -> None:
        if not holds:
            self.faults.append(fault)
            print(f"WRONG: {fault}", flush=True)

    def expect(self, run: Run, value: Any, what: str) -> Run:
        """Check a run's value, unless it failed in a way that its table shows."""
        self.check(run.failure or run.value == value, f"{what} gave {run.value}, not {value}")
        return run

    def finished(self, run: Run, what: str) -> bool:
        """Whether one of dlx's runs has a value. Running out of time is a result; any other failure is a fault."""
        self.check(run.failure in (None, TIMEOUT), f"{what}: {run.failure} {run.detail}")
        return not run.failure

    def note(self, text: str) -> None:
        """Tell the user how far the suite has got."""
        print(text, file=sys.stderr, flush=True)

    def table(self, title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        cells = [list(header), *([figure(cell) for cell in row] for row in rows)]
        self.saved[title] = cells
        widths = [max(3, *map(len, column)) for column in zip(*cells)]
        lines = [[row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])] for row in cells]
        lines.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
        print(f"\n### {title}\n", *(f"| {' | '.join(line)} |" for line in lines), sep="\n", flush=True)

    def save(self) -> None:
        if self.args.json:
            self.args.json.write_text(json.dumps({**self.saved, "faults": self.faults}, indent=1) + "\n")
