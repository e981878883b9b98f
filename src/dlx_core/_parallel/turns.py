"""How long a worker keeps a stack when nobody can interrupt it. The benchmark's simulation uses this rule too."""

LONGEST_TURN = 2.0  # seconds; a checkpoint lacks, and a lost worker costs, at most this much of each thread's work


def turn_seconds(elapsed: float, hungry: bool, shortest: float) -> float:
    """Short while some worker is `hungry` for work, and otherwise a small part of the time that the run has taken.

    At the end workers idle until the last turns are over, so that part bounds the waste.
    """
    return shortest if hungry else min(max(elapsed / 32, shortest), LONGEST_TURN)
