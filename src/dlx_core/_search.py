"""Lets pickles of version 0.1.0 load. They name `Estimate` and the parts of a `Solver` by modules that have moved."""

import sys

from dlx_core._engines.settings import Settings
from dlx_core._questions.estimation import Estimate
from dlx_core._runtime.engine_cache import EngineCache as Workshop

__all__ = ["Estimate", "Settings", "Workshop"]

for former_module in "estimation", "settings", "workshop":
    sys.modules[f"{__name__}.{former_module}"] = sys.modules[__name__]
