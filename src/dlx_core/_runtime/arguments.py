"""What a caller asks of a search, apart from its limits."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from operator import index
from typing import Any

from dlx_core._errors import InputError
from dlx_core._option_sets import assumed_options

ENGINES = ("auto", "links", "memo", "learn")


class Arguments:
    """The values of a question's keywords, checked and with the defaults filled in. They never change."""

    __slots__ = ("checkpoint", "checkpoint_every", "chosen", "cluster", "engine", "forbidden", "jobs", "seed")

    def __init__(self, keywords: Mapping[str, Any], n_options: int) -> None:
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
        self.engine: str = engine
        # A seed cannot change a count, but it would change what a path in a checkpoint means.
        self.seed: int | None = seed if checkpoint is None else None
        self.jobs: int = jobs
        self.cluster: Any = cluster
        self.checkpoint: str | os.PathLike[str] | None = checkpoint
        self.checkpoint_every: float = keywords.get("checkpoint_every", 30)
        # Each of these lists distinct options in order.
        self.chosen: Sequence[int] = ()
        self.forbidden: Sequence[int] = ()
        if "chosen" in keywords:
            self.chosen = assumed_options(keywords["chosen"], n_options)
        if "forbidden" in keywords:
            self.forbidden = assumed_options(keywords["forbidden"], n_options)

    def assuming(self, chosen: Sequence[int], forbidden: Sequence[int]) -> Arguments:
        """A copy with further assumptions. They must be in order, and come after all options of the old ones."""
        other = self._copy()
        other.chosen, other.forbidden = [*self.chosen, *chosen], [*self.forbidden, *forbidden]
        return other

    def forbidding(self, options: Sequence[int]) -> Arguments:
        """A copy in which these options are forbidden too."""
        other = self._copy()
        other.forbidden = sorted({*self.forbidden, *options})
        return other

    def without_assumptions(self) -> Arguments:
        other = self._copy()
        other.chosen = other.forbidden = ()
        return other

    def on_one_thread(self) -> Arguments:
        """A copy that uses neither further threads nor a cluster."""
        other = self._copy()
        other.jobs, other.cluster = 1, None
        return other

    def without_checkpoint(self) -> Arguments:
        other = self._copy()
        other.checkpoint = None
        return other

    def with_engine(self, engine: str) -> Arguments:
        other = self._copy()
        other.engine = engine
        return other

    def refuse_checkpoint(self) -> None:
        if self.checkpoint is not None:
            raise InputError("only a count can keep a checkpoint")

    def refuse_cluster_or_checkpoint(self, question: str) -> None:
        if self.cluster is not None:
            raise InputError(f"{question} cannot use a cluster")
        if self.checkpoint is not None:
            raise InputError(f"{question} cannot use a checkpoint")

    def _copy(self) -> Arguments:
        other = Arguments.__new__(Arguments)
        for name in self.__slots__:
            setattr(other, name, getattr(self, name))
        return other
