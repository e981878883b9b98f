"""Builds the engines for a problem, and keeps them between questions."""

from __future__ import annotations

from collections.abc import Sequence

from dlx_core._engines.engine import Engine
from dlx_core._engines.links.search import Links
from dlx_core._engines.settings import Settings
from dlx_core._engines.tally.ledger import Ledger, Weights
from dlx_core._model import Model
from dlx_core._transform.shuffle import shuffled_options
from dlx_core.constraints._base import AttachedConstraint


class EngineCache:
    """It holds only engines that are idle, so a question can be asked while the iterator of another is still open.

    Every engine but links is imported on first use, to keep start-up short.
    """

    weights: Weights | None = None  # the pickle of a `Solver` from an earlier release lacks it

    def __init__(
        self, model: Model, rules: Sequence[AttachedConstraint], settings: Settings, weights: Weights | None = None
    ) -> None:
        """With `weights`, it serves one refined count. Each engine that it hands out then has an empty ledger."""
        self.model, self.rules, self.settings, self.weights = model, rules, settings, weights
        self._idle: dict[str, tuple[int | None, Engine]] = {}  # by name: the seed that it was built with, and itself

    def take(self, name: str, seed: int | None) -> Engine:
        """The idle engine of that name if it suits the seed, and otherwise a new one."""
        old_seed, engine = self._idle.pop(name, (None, None))
        if name == "learn":  # a seed only stirs its heuristics, so what it has learned is kept
            from dlx_core._engines.learn.search import Learn

            engine = engine or Learn(self.model, self.rules, self.settings)
            assert isinstance(engine, Learn)
            if seed is not None:
                engine.shuffle(seed % 2**64)
        elif engine is None or seed != old_seed:
            return self.build(name, seed)
        if self.weights is not None:
            engine.ledger = Ledger(self.weights)
        return engine

    def give_back(self, name: str, seed: int | None, engine: Engine) -> None:
        if not engine.broken:
            self._idle[name] = seed, engine

    def build(self, name: str, seed: int | None) -> Engine:
        """A new engine of any name but "learn"."""
        engine = self._new(name, seed)
        if self.weights is not None:
            engine.ledger = Ledger(self.weights)
        return engine

    def _new(self, name: str, seed: int | None) -> Engine:
        if name == "cheapest":
            from dlx_core._engines.cheapest.search import Cheapest

            return Cheapest(self.model, self.rules, self.order(seed))
        if name == "probes":
            from dlx_core._engines.links.probes import Probes

            return Probes(self.model, self.rules, seed)
        if name == "restart":
            from dlx_core._engines.restart.search import Restart

            return Restart(self.model, (seed or 0) % 2**64, self.settings)
        if name == "memo":
            from dlx_core._engines.memo.search import Memo

            return Memo(self.model, self.rules, self.order(seed), self.settings.cache_bytes())
        return Links(self.model, self.rules, self.order(seed), self.settings.kernel_number())

    def order(self, seed: int | None) -> list[int] | None:
        """The order in which a seeded search tries the options."""
        if seed is None:
            return None
        from random import Random

        return shuffled_options(self.model.n_options, Random(str(seed)))
