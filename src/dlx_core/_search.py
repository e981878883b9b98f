"""Lets pickles of version 0.1.0 load. They name `Estimate` and the parts of a `Solver` by modules that have moved."""

import sys

from dlx_core._engines import settings
from dlx_core._questions import estimation
from dlx_core._runtime import engine_cache

sys.modules["dlx_core._search.estimation"] = estimation
sys.modules["dlx_core._search.settings"] = settings
sys.modules["dlx_core._search.workshop"] = engine_cache
