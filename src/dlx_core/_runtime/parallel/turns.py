"""How long a worker keeps a stack when nobody can interrupt it. The benchmark's simulation uses this rule too."""

LONGEST_TURN = 2.0  # seconds; a checkpoint lacks, and a lost worker costs, about this much of each thread's work


def turn_seconds(elapsed: float, left: float, hungry: bool, shortest: float) -> float:
    """`left` is the estimated share of this run's work that is still to do, and `hungry` says that a worker has none.

    At the end workers idle until the last turns are over. So a turn is a part of the time that seems to be left and,
    since that estimate can be far out either way, stays within fixed parts of the time that has passed.
    """
    if hungry:
        return shortest
    time_left = left / max(1 - left, 1e-9)  # as a multiple of the time that has passed
    part = min(max(time_left / 4, 1 / 64), 1 / 8)
    return min(max(part * elapsed, shortest), LONGEST_TURN)
