"""How many nodes a search by links has left, from two samples of its subtrees.

Probes into the subproblems of its stacks are a fair sample, but a small one. The subtrees that the search has finished
are a large sample, but may be unlike the rest. Each gives a `Guess`, and `Remainder.blend` weighs them by their errors.
"""

from __future__ import annotations

from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from math import exp, log
from typing import NamedTuple

from dlx_core._engines.links.probes import Probes
from dlx_core._engines.symmetry.cases import CASE, Case, within_case
from dlx_core._runtime.arguments import Arguments
from dlx_core._runtime.budget import UNLIMITED
from dlx_core._runtime.engine_cache import EngineCache
from dlx_core._runtime.parallel.stack import Stack, path

GOLDEN = 0.6180339887498949  # the fractional parts of its multiples are spread evenly, however many there are
NEGLIGIBLE = 1e-30  # a subproblem that is this much less likely than a shallower one is never picked
CONVINCING = 0.1  # probes with less variance than this discredit the extrapolation for good
HUGE = 1e140  # no probe counts for more nodes than this, so that its square is a float


class Guess(NamedTuple):
    nodes: float
    variance: float  # of its logarithm


def extrapolate(nodes: int, done: float, in_cases: bool) -> Guess | None:
    """What is left if those nodes were the part `done` of a tree whose branches are of equal size.

    The error is a rule of thumb. It grows as either part gets small, and cases differ more than branches do.
    """
    if not (nodes > 0 and 1 / HUGE < done < 1):
        return None
    return Guess(nodes * (1 - done) / done, (0.6 if in_cases else 0.03) + (0.12 * log(done * (1 - done))) ** 2)


def _chances(cases: Sequence[Case]) -> list[float]:
    """How likely each case is to be probed, in proportion. A few that choose little often outweigh all the others."""
    alike = Counter(len(case.chosen) for case in cases)
    chance = {size: max(0.7**rank, 0.01) / alike[size] for rank, size in enumerate(sorted(alike))}
    return [chance[len(case.chosen)] for case in cases]


class Remainder:
    """It is shown the stacks from time to time, and keeps what the probes into earlier ones have told it."""

    def __init__(self, cache: EngineCache, arguments: Arguments) -> None:
        self._prober = Probes(cache.model, cache.rules, 0, cache.order(arguments.seed))
        self._assumptions = arguments.chosen, arguments.forbidden
        self._point = 0.0  # from 0 to 1: which subproblem was picked last
        self._scale = 1.0  # one over the chance of that
        self.forget()

    def forget(self) -> None:
        """Prepares for another search of the same problem."""
        self.probing = False  # a probe is under way
        self.probes = 0.0  # how many there were; one into earlier stacks counts for less
        self._distrust = 0.0  # the variance that the probes have shown the extrapolation to have, beyond its own
        self.made = 0  # how many in all
        self.nodes = 0  # that the search had visited when it had the stacks left
        self._sum = self._squares = 0.0  # of the probes' estimates
        self._cases: Sequence[Case] | None = None
        self._groups: list[tuple[Stack, int, list[int]]] = []  # a stack, a depth in it, and options at that level
        self._bounds = [0.0]  # group k is picked if a point falls between bounds k and k + 1

    def left(self, nodes: int) -> Guess | None:
        """What the probes make of the nodes to visit after that many. A few probes understate their own variance."""
        if not self._sum:
            return None
        mean = self._sum / self.probes
        left = max(mean - (nodes - self.nodes), mean / 20)  # if the search outlasts it, it says next to nothing
        variance = (self._squares / self._sum / mean - 1 + 6 / self.probes) / self.probes
        return Guess(left, variance * (mean / left) ** 2)

    def blend(self, nodes: int, extrapolated: Guess | None) -> Guess | None:
        """The best guess. The extrapolation counts for less once it differs by more than the probes' error explains.

        A few probes often miss the large subtrees, so it takes many to show that far less is left than a good
        extrapolation says.
        """
        probed = self.left(nodes)
        if probed is None or extrapolated is None:
            return probed
        widest = max(0.7, (extrapolated.variance + self._distrust) ** 2) / probed.variance
        gap = min(log(extrapolated.nodes / probed.nodes), widest)
        distrust = max(gap**2 / 2 - 2 * probed.variance, self._distrust)
        if probed.variance < CONVINCING:
            self._distrust = distrust
        variance = extrapolated.variance + distrust
        part = probed.variance / (probed.variance + variance)
        return Guess(extrapolated.nodes * exp((part - 1) * gap), part * variance)

    def look_at(self, stacks: list[Stack], cases: Sequence[Case] | None, nodes: int) -> None:
        """From now on it probes these stacks, which are what the search has left after that many nodes.

        The estimate so far, less the nodes visited since, stands for as many new probes as would have its error.
        """
        kept = max(1 - (nodes - self.nodes) * self.probes / self._sum, 1 / 20) if self._sum else 0
        kept = kept if self.probes * kept**2 > 1e-9 else 0
        self.probes, self._sum, self._squares = self.probes * kept**2, self._sum * kept**3, self._squares * kept**4
        self.nodes, self._cases, self._groups, self._bounds = nodes, cases, [], [0.0]
        chances = _chances(cases or ())
        for stack in stacks:
            if not cases:
                self._add(stack, 0, 1.0)
                continue
            _, current, width, rest = stack[0] if stack else (CASE, 0, len(cases), list(range(1, len(cases))))
            for case in rest:
                self._add([(CASE, case, width, [])], 1, chances[case])
            self._add(stack or [(CASE, current, width, [])], 1, chances[current])

    def _add(self, stack: Stack, top: int, each: float) -> None:
        """A subproblem is as likely to be picked as a random walk is to reach it, from that level with that chance."""
        shallowest = 0.0
        for depth, (_, _, width, rest) in enumerate(stack[top:], top):
            each = max(each / width, 1 / HUGE)
            if each < NEGLIGIBLE * shallowest:
                return
            if rest:
                shallowest = shallowest or each
                self._groups.append((stack, depth, rest))
                self._bounds.append(self._bounds[-1] + each * len(rest))
        self._groups.append((stack, len(stack), []))
        self._bounds.append(self._bounds[-1] + each)

    def probe(self, work: int) -> None:
        """Goes on with the probe that is under way, or begins one, for at most that much work."""
        if not self._groups:
            return
        if not self.probing:
            self._begin_probe()
        self._prober.advance(work, UNLIMITED, 1, False)
        self.probing = not self._prober.count
        if not self.probing:
            size = min(self._prober.tree_size()[0] + self._scale, HUGE)
            self.probes, self._sum, self._squares = self.probes + 1, self._sum + size, self._squares + size**2
            self.made += 1

    def _begin_probe(self) -> None:
        bounds, self._point = self._bounds, (self._point + GOLDEN) % 1
        point = self._point * bounds[-1]
        k = bisect(bounds, point) - 1
        (stack, depth, options), chance = self._groups[k], bounds[k + 1] - bounds[k]
        steps = path(stack[:depth])
        if options:
            steps.append((stack[depth][0], options[int((point - bounds[k]) / chance * len(options)) % len(options)]))
        self._scale = bounds[-1] / chance * max(len(options), 1)
        self._prober.start_among(self._scale, *within_case(self._cases, *self._assumptions, steps))
