"""Opens the kind of pool that a question's arguments call for."""

from __future__ import annotations

from dlx_core._runtime.arguments import Arguments
from dlx_core._runtime.budget import Budget
from dlx_core._runtime.engine_cache import EngineCache
from dlx_core._runtime.parallel.pool import Pool, Progress
from dlx_core._runtime.parallel.threads import Threads


def open_pool(cache: EngineCache, arguments: Arguments, budget: Budget, name: str, progress: Progress) -> Pool:
    """Threads or a cluster that run the engine of that name. They go on from `progress`."""
    if arguments.cluster is None:
        with budget.watching():
            return Threads(cache, arguments, name, progress)
    from dlx_core._runtime.parallel.cluster import Cluster  # Dask is optional, and slow to import

    return Cluster(cache, arguments, name, progress)
