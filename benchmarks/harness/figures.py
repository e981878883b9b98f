"""Numbers as they stand in the tables."""

from statistics import geometric_mean

from .runs import TIMEOUT, Run

__all__ = ["figure", "geometric_mean", "ratio", "seconds", "speed_up"]


def figure(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if value >= 100 else f"{float(f'{value:.3g}'):.6f}".rstrip("0").rstrip(".")
    return f"{value:,}" if isinstance(value, int) else str(value)


def seconds(run: Run | None) -> str:
    """A run's CPU time, or why it has none."""
    if run is None:
        return "-"
    return f"over {figure(run.cpu)}" if run.failure == TIMEOUT else run.failure or figure(run.cpu)


def ratio(slow: float, fast: float) -> float:
    return slow / max(fast, 1e-9)


def speed_up(peer: Run | None, ours: Run | None) -> str:
    """How many times faster we are; a lower bound if the peer ran out of time."""
    if peer is None or ours is None or ours.failure or peer.failure not in (None, TIMEOUT):
        return "-"
    return "over " * bool(peer.failure) + figure(ratio(peer.cpu, ours.cpu))
