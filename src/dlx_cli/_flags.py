"""The arguments and flags that several commands share."""

import math
import os
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from typing import Annotated, Any

from typer import Argument, BadParameter, Option

from dlx_core import InputError
from dlx_core._runtime.keywords import SearchKeywords, names

KindFlags = dict[str, Any]  # a parameter of this type stands for the flags of the kind that is named

_OWN_FLAGS = "Put --help after it for its own flags."

File = Annotated[str, Argument(metavar="FILE", help="A DLX file, which may be gzipped, or - for standard input.")]
KindName = Annotated[str, Argument(metavar="KIND", help=f"One of `dlx kinds`, or a .py file. {_OWN_FLAGS}")]
OptionalKind = Annotated[
    str,
    Argument(metavar="[KIND]", help=f"One of `dlx kinds`, or a .py file; a link needs none. {_OWN_FLAGS}"),
]
Input = Annotated[str, Argument(metavar="INPUT", help="A file, -, a puzz.link URL, a Tatham game ID or a size.")]
Format = Annotated[str | None, Option("--format", metavar="NAME", help="The input's format.  [default: recognised]")]
OutputFile = Annotated[str | None, Option("--output", "-o", metavar="FILE", help="Write the results to this file.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object a line.")]
Loop = Annotated[bool, Option("--loop", help="Apply Knuth's loop convention to a file without directives.")]
Svg = Annotated[str | None, Option("--svg", metavar="FILE", help="Also draw a picture: SVG, or a .png or .pdf.")]


def _seconds(value: float | None) -> float | None:
    if value is not None and not value >= 0:
        raise BadParameter("seconds must be a number, and not negative.")
    return value


def amount(flag: str, metavar: str, help: str, least: int = 1, most: int = 2**63 - 1) -> Any:
    """An option that takes a whole number."""

    def check(value: int | None) -> int | None:
        if value is not None and value < least:
            raise BadParameter(f"it must be at least {least}.")
        if value is not None and value > most:
            raise BadParameter(f"it must be at most {most}.")
        return value

    return Option(flag, metavar=metavar, help=help, callback=check)


Seed = Annotated[int | None, amount("--seed", "S", "The seed of all random choices.", 0, 2**64 - 1)]
Timeout = Annotated[float | None, Option("--timeout", metavar="S", callback=_seconds, help="Give up after S seconds.")]
MaxNodes = Annotated[int | None, amount("--max-nodes", "N", "Give up after N nodes.", 0)]


class Engine(str, Enum):
    auto = "auto"
    links = "links"
    memo = "memo"
    learn = "learn"


class Syntax(str, Enum):
    dlx = "dlx"
    matrix = "matrix"


FileFormat = Annotated[Syntax, Option("--format", help="A matrix has a row of 0 and 1 for each option.")]


class Measure(str, Enum):
    cost = "cost"
    size = "size"


By = Annotated[Measure | None, Option("--by", help="With --count: count each total cost, or each number of options.")]
UpToSymmetry = Annotated[bool, Option("--up-to-symmetry", help="With --count: solutions that are alike count once.")]


def available_cores() -> int:
    """The cores that this process may use, by its affinity and by its container's quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError), open("/sys/fs/cgroup/cpu.max") as file:
        quota, period = map(int, file.read().split())
        cores = min(cores, math.ceil(quota / period))
    return cores


def check_destinations(flags: dict[str, Any]) -> None:
    """Refuse two things written to one place, where one of them would be lost."""
    if flags.get("json") and flags.get("svg") == "-":
        raise InputError("--json and --svg - would both write to the same output: give --svg a file")
    seen: dict[str, str] = {}
    for name in "output", "svg", "checkpoint":
        path = flags.get(name)
        if path and path != "-" and (os.path.isfile(path) or not os.path.exists(path)):
            first = seen.setdefault(os.path.realpath(path), name)
            if first != name:
                raise InputError(f"--{first} and --{name} name the same file", path)


@dataclass(frozen=True)
class SearchFlags:
    """The flags of `solve` and `puzzle`. A parameter of this type stands for all of them.

    A flag that has the name of one of the core's search keywords is passed on as that keyword.
    """

    all: Annotated[bool, Option("--all", help="Every solution, streamed.")] = False
    limit: Annotated[int | None, amount("--limit", "N", "At most N solutions, streamed.")] = None
    count: Annotated[bool, Option("--count", help="The exact number of solutions.")] = False
    unique: Annotated[bool, Option("--unique", help="Is there exactly one? If there are more, show two.")] = False
    cheapest: Annotated[int | None, amount("--cheapest", "K", "The K cheapest solutions, in order.")] = None
    sample: Annotated[int | None, amount("--sample", "K", "K solutions, drawn uniformly.")] = None
    seed: Annotated[int | None, amount("--seed", "S", "Seed --sample, or shuffle the search.", 0, 2**64 - 1)] = None
    timeout: Timeout = None
    max_nodes: MaxNodes = None
    engine: Annotated[Engine, Option("--engine", help="The engine that searches.")] = Engine.auto
    jobs: Annotated[
        int | None, amount("--jobs", "N", "Threads.  [default: every core for --count and batches]", most=4096)
    ] = None
    cluster: Annotated[str | None, Option("--cluster", metavar="ADDRESS", help="Run on this Dask scheduler.")] = None
    checkpoint: Annotated[
        str | None, Option("--checkpoint", metavar="FILE", help="Save progress in this file, and resume from it.")
    ] = None
    checkpoint_every: Annotated[
        float | None,
        Option("--checkpoint-every", metavar="S", callback=_seconds, help="Seconds between saves.  [default: 30]"),
    ] = None
    shard: Annotated[
        str | None, Option("--shard", metavar="I/N", help="Count only share I, from 0, of N. Prints JSON for `merge`.")
    ] = None
    progress_every: Annotated[
        float | None,
        Option("--progress-every", metavar="S", callback=_seconds, help="Seconds between progress lines; 0 for none."),
    ] = None
    stats: Annotated[bool, Option("--stats", help="Print work counters on standard error.")] = False

    def __post_init__(self) -> None:
        questions = ("limit" if self.limit else "all", "count", "unique", "cheapest", "sample")
        asked = [f"--{name}" for name in questions if getattr(self, name)]
        if len(asked) > 1:
            raise InputError(f"{' and '.join(asked)} are different questions: ask one at a time")
        if self.checkpoint_every is not None and self.checkpoint is None:
            raise InputError("--checkpoint-every needs --checkpoint FILE")
        if self.shard is not None:
            from dlx_core._shard import shard_numbers

            object.__setattr__(self, "shard", "{}/{}".format(*shard_numbers(self.shard)))
            if not self.count:
                raise InputError("--shard needs --count")

    @property
    def exhaustive(self) -> bool:
        """Whether the search goes to the end of its tree, whatever it finds."""
        return self.count or (self.all and self.limit is None)

    @property
    def most(self) -> int | None:
        """How many solutions a listing should have at most."""
        if self.limit is not None:
            return self.limit
        return None if self.all else 1

    def keywords(self) -> dict[str, Any]:
        """The search keywords that these flags give. The command adds the objects for `stats` and `progress`."""
        keywords = {name: getattr(self, name) for name in names(SearchKeywords) - {"stats", "progress"}}
        keywords["engine"] = self.engine.value
        if self.sample and self.seed is None:
            keywords["seed"] = 0  # so that samples are the same on every run
        if self.count and self.jobs is None:
            keywords["jobs"] = available_cores()
        return {name: value for name, value in keywords.items() if value is not None}
