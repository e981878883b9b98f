"""What the suites share: capped runs in processes of their own, checks and tables."""

from .bench import Bench
from .child import peak_megabytes, timed
from .figures import geometric_mean, ratio, seconds, speed_up
from .runs import Run

__all__ = ["Bench", "Run", "geometric_mean", "peak_megabytes", "ratio", "seconds", "speed_up", "timed"]
