"""A simulated schedule on many workers. The subproblems and their sizes are real; only the clock is not."""

from heapq import heappop, heappush
from time import thread_time

SHORTEST_TURN = 0.001  # seconds


def simulate(problem, workers: int, latency: float) -> dict[str, float]:
    """Splits the count as a cluster does, searches every part on this thread, and records the CPU time of each.

    A part starts when a simulated worker is free, and its result is back after that time plus `latency` seconds.
    """
    from dlx_core._runtime.budget import UNLIMITED
    from dlx_core._runtime.parallel.stack import share, spread
    from dlx_core._runtime.parallel.turns import turn_seconds
    from dlx_core._runtime.parallel.walker import Quota, Walker

    walker = Walker(problem._engine_cache().build("links", None), (), ())
    waiting, running, now, count, turns, busy = [[]], [], 0.0, 0, 0, 0.0
    while waiting or running:
        waiting = spread(waiting, workers - len(running))
        to_do = sum(map(share, waiting)) + sum(entry[2] for entry in running)
        seconds = turn_seconds(now, to_do, len(running) + len(waiting) < workers, SHORTEST_TURN)
        quota = Quota(int(seconds * 1e9 / 4), UNLIMITED, UNLIMITED, False)  # about four slices a turn
        while waiting and len(running) < workers:
            stack, start = waiting.pop(), thread_time()
            left, gain = walker.turn(stack, quota, seconds, thread_time)
            size = thread_time() - start
            count, turns, busy = count + gain.count, turns + 1, busy + size
            heappush(running, (now + size + latency, turns, share(stack), left))
        now, _, _, left = heappop(running)
        if left is not None:
            waiting.append(left)
    return {"count": count, "turns": turns, "busy": busy, "makespan": now}
