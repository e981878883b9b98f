"""What a caller asks of a search, apart from its limits."""

from __future__ import annotations

import os
from collections.abc import Sequence
from operator import index
from typing import Any, NamedTuple

from dlx_core._errors import InputError
from dlx_core._option_sets import assumed_options
from dlx_core._runtime.keywords import CountKeywords

ENGINES = ("auto", "links", "memo", "learn")


class Request(NamedTuple):
    """The checked values of a question's keywords. They do not change while it runs."""

    chosen: Sequence[int]  # distinct and in order, as are the forbidden options
    forbidden: Sequence[int]
    engine: str
    seed: int | None
    jobs: int
    cluster: Any
    checkpoint: str | os.PathLike[str] | None
    checkpoint_every: float

    def refuse_checkpoint(self) -> None:
        if self.checkpoint is not None:
            raise InputError("only a count can keep a checkpoint")


def checked_request(keywords: CountKeywords, n_options: int) -> Request:
    """Fills in the defaults, and raises if a value makes no sense."""
    engine, seed, jobs = keywords.get("engine", "auto"), keywords.get("seed"), keywords.get("jobs", 1)
    cluster, checkpoint = keywords.get("cluster"), keywords.get("checkpoint")
    if engine not in ENGINES:
        raise ValueError(f"unknown engine {engine!r}: choose from {', '.join(ENGINES)}")
    if index(jobs) < 1:
        raise ValueError("jobs must be at least 1")
    if (cluster is not None or checkpoint is not None) and engine in ("memo", "learn"):
        what = "run on a cluster" if checkpoint is None else "keep a checkpoint"
        raise InputError(f"the {engine} engine cannot {what}: use links or auto")
    if seed is not None:
        seed = index(seed)
    if checkpoint is not None:
        seed = None  # a seed cannot change a count, but it would change what a saved path means
    chosen = assumed_options(keywords["chosen"], n_options) if "chosen" in keywords else ()
    forbidden = assumed_options(keywords["forbidden"], n_options) if "forbidden" in keywords else ()
    return Request(chosen, forbidden, engine, seed, jobs, cluster, checkpoint, keywords.get("checkpoint_every", 30))
