"""What runs on a Dask worker."""

from __future__ import annotations

import pickle
import threading
from collections import Counter
from typing import Any

from distributed import WorkerPlugin, get_worker

from dlx_core._runtime.engine_cache import EngineCache
from dlx_core._runtime.parallel.stack import Stack
from dlx_core._runtime.parallel.walker import Gain, Quota, Walker

Outcome = tuple[Stack | None, Gain, Counter[str]]


class Question(WorkerPlugin):
    """The scheduler sends it to each worker once, also to those that join later. It keeps the worker's engines."""

    def __init__(self, pickled: bytes) -> None:
        self.pickled = pickled  # opened by the first task, so that a failure reaches the caller

    def setup(self, worker: Any) -> None:
        self._lock = threading.Lock()
        self._opened: Any = None
        self._idle: list[Any] = []

    def turn(self, stack: Stack, quota: Quota, seconds: float) -> Outcome:
        with self._lock:
            self._opened = self._opened or pickle.loads(self.pickled)
            engine = self._idle.pop() if self._idle else None
        model, rules, settings, name, seed, assumptions = self._opened
        walker = Walker(engine or EngineCache(model, rules, settings).build(name, seed), *assumptions)
        left, gain = walker.turn(stack, quota, seconds)
        counters = walker.counters()
        self._idle.append(walker.engine)
        return left, gain, counters


def search(name: str, stack: Stack, quota: Quota, seconds: float) -> Outcome | None:
    """One task. None means that this worker does not have the question."""
    question = get_worker().plugins.get(name)
    return question.turn(stack, quota, seconds) if isinstance(question, Question) else None
