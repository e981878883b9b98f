"""Estimates a full search by links: its size from random probes, and its pace from short runs of the real thing."""

from __future__ import annotations

from collections.abc import Iterator
from math import hypot, inf, sqrt
from time import perf_counter
from typing import NamedTuple

from dlx_core._engines.engine import Engine
from dlx_core._engines.links.probes import Probes
from dlx_core._runtime.budget import UNLIMITED
from dlx_core._runtime.run import Run

PROBING = 1_000_000_000  # work spent on probes, unless their number is given
FEWEST, MOST = 10, 200_000  # limits on the number of probes, unless it is given
OPENING = 50_000_000  # work for the real search from its start
TRIALS = 12  # the number of further real searches, in random parts of the tree
TRIAL = 10_000_000  # the work of each
KERNEL_ERROR = 0.15  # the kernel breaks ties differently from the probes, so its tree differs by about this part
ENOUGH = 30  # with fewer probes than this, or fewer that met a solution, a standard error says little
HEAVY = 0.1  # a probe outweighs the rest if it supplies more than this part of an estimate
SPREAD = 0.13  # and a few do if its standard error is more than this part of it


class _Figures(NamedTuple):
    nodes: float
    nodes_error: float
    solutions: float
    solutions_error: float
    seconds: float
    seconds_error: float
    probes: int  # 0 if the search was so short that it was simply run


class Estimate(_Figures):
    """What a count by the links engine on one thread would take and find.

    Each error is a standard error. A figure past 1e308 is infinite. `warnings` says in sentences which errors cannot
    be trusted, and why. It is an attribute, and not one of the tuple's fields.
    """

    warnings: tuple[str, ...] = ()

    @property
    def rough(self) -> bool:
        """Whether a few probes outweigh the rest. If so, `nodes` is probably too low, and so is its error."""
        return not self.nodes_error <= self.nodes / 5 < inf


def estimate(run: Run, probes: int | None) -> Estimate:
    """Call it inside `with run`."""
    chosen, forbidden = run.arguments.chosen, run.arguments.forbidden
    links = run.cache.take("links", None)
    links.start(chosen, forbidden)
    finished, seconds = _timed(run, links, OPENING)
    nodes_seen, solutions_seen = links.nodes, links.count
    if finished:
        run.finish()
        return Estimate(float(nodes_seen), 0.0, float(solutions_seen), 0.0, seconds, 0.0, 0)
    prober = run.team.engine("probes")
    assert isinstance(prober, Probes)
    wanted = probes or MOST
    while prober.count < wanted and (probes or prober.count < FEWEST or prober.work < PROBING):
        run.check(prober)
        run.step(prober, wanted - prober.count, keep_solutions=True)
    nodes, nodes_error = _at_least(nodes_seen, *prober.tree_size())
    solutions, solutions_error = _at_least(solutions_seen, *prober.solution_count())
    made, warnings = prober.count, tuple(_warnings(prober, nodes_seen, solutions_seen))
    if run.cache.settings.kernel_number() is not None and not run.cache.rules:
        nodes_error = hypot(nodes_error, KERNEL_ERROR * nodes)
    trials = [(seconds, nodes_seen)]
    for _ in range(TRIALS):
        path = prober.last_path(min(nodes / max(nodes_seen, 1), 1e9))
        links.start(chosen, forbidden, path)
        _, trial_seconds = _timed(run, links, TRIAL)
        trials.append((trial_seconds, links.nodes))
        run.step(prober, 1, keep_solutions=True)
    pace, pace_error = _ratio(trials)
    seconds_error = hypot(nodes_error * pace, nodes * pace_error)
    result = Estimate(nodes, nodes_error, solutions, solutions_error, nodes * pace, seconds_error, made)
    result.warnings = warnings
    return result


def _warnings(prober: Probes, nodes_seen: int, solutions_seen: int) -> Iterator[str]:
    """At most one reason to doubt the nodes and the time, and one to doubt the solutions."""
    if prober.count < ENOUGH:
        yield f"no error bar can be trusted: there were only {prober.count} probes"
        return
    nodes_part, solutions_part = prober.largest_parts()
    if reason := _doubt(*prober.tree_size(), nodes_part, nodes_seen):
        yield f"the error bars of nodes and time cannot be trusted: {reason}"
    if not (hits := prober.hits()):
        known = f"a short search found {solutions_seen:,}" if solutions_seen else "there may be many"
        reason = f"no probe met a solution, but {known}"
    elif hits < ENOUGH:
        reason = f"only {hits} of the {prober.count:,} probes met a solution"
    else:
        reason = _doubt(*prober.solution_count(), solutions_part, solutions_seen)
    if reason:
        yield f"the error bar of solutions cannot be trusted: {reason}"


def _doubt(mean: float, error: float, largest_part: float, seen: int) -> str | None:
    if mean == inf:
        return "the estimate is too large for a float"
    if mean < seen:
        return "a short search got further than the probes allow, so they missed most of the tree"
    if largest_part > HEAVY:
        return f"one probe supplies {largest_part:.0%} of the estimate, which is probably too low"
    if error > SPREAD * mean:
        return "a few probes outweigh the rest, so the estimate is probably too low"
    return None


def _timed(run: Run, links: Engine, work: int) -> tuple[bool, float]:
    """Searches for that much work. Says whether that was enough, and how long it took."""
    finished, seconds = False, 0.0
    while not finished and links.work < work:
        started = perf_counter()
        finished = run.step(links, UNLIMITED, keep_solutions=False)
        seconds += perf_counter() - started
        if not finished:
            run.check(run.team.engines.get("probes", links))
    return finished, seconds


def _at_least(seen: int, mean: float, error: float) -> tuple[float, float]:
    """The estimate and its error. A mean below what was really seen shows that the probes missed most of the tree."""
    return (mean, error) if mean >= seen else (float(seen), max(error, float(seen)))


def _ratio(trials: list[tuple[float, int]]) -> tuple[float, float]:
    """The seconds that a node takes, and the standard error of that."""
    nodes = max(sum(n for _, n in trials), 1)
    pace = sum(seconds for seconds, _ in trials) / nodes
    deviation = hypot(*(seconds - pace * n for seconds, n in trials))
    return pace, deviation * sqrt(len(trials) / (len(trials) - 1)) / nodes
