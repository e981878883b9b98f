"""Random problems in which some structure is planted: symmetries, near-symmetries, parts and parity arguments."""

import random
from dataclasses import dataclass, replace
from itertools import combinations

from hypothesis import strategies as st
from oracle import AtMost, Case, priced, random_case, random_graph_case


class SymmetricAtMost(AtMost):
    def symmetry_pattern(self):
        return []


@dataclass
class Described(Case):
    """Its AtMost says that its facts are interchangeable."""

    def constraints(self):
        return [SymmetricAtMost(*self.at_most) if type(c) is AtMost else c for c in super().constraints()]


def random_permutation(rng, things):
    """It is made of cycles of one length, and a few fixed points."""
    left, length, image = rng.sample(things, len(things)), rng.choice([2, 2, 2, 3, 4]), {}
    while left:
        n = length if len(left) >= length and rng.random() < 0.8 else 1
        cycle, left = left[:n], left[n:]
        image.update(zip(cycle, cycle[1:] + cycle[:1]))
    return image


def symmetric_case(rng):
    """The options of a random problem, with their images under one or two permutations of items and colours."""
    case = random_case(rng, bounds=rng.random() < 0.3)
    moves = [
        {**random_permutation(rng, case.primary), **random_permutation(rng, case.secondary), None: None}
        | (random_permutation(rng, [0, 1, 2]) if rng.random() < 0.5 else {0: 0, 1: 1, 2: 2})
        for _ in range(rng.choice([1, 1, 2]))
    ]

    def orbit(thing, moved):
        images = [thing]
        for image in images:
            for move in moves:
                if moved(image, move) not in images:
                    images.append(moved(image, move))
        return images

    options = []
    for option in case.options:
        images = orbit(option, lambda option, move: {move[x]: move[colour] for x, colour in option.items()})
        if option not in options and len(options) + len(images) <= (14 if case.bounds else 26):
            options += images
    bounds = {}
    for item, pair in case.bounds.items():
        bounds.update(dict.fromkeys(orbit(item, lambda item, move: move[item]), pair))
    case = Described(case.primary, case.secondary, rng.sample(options, len(options)), bounds)
    if case.secondary and rng.random() < 0.3:
        facts = orbit((rng.choice(case.secondary), 1), lambda fact, move: (move[fact[0]], move[fact[1]]))
        case.at_most = facts, rng.randint(0, 2), rng.choice(["judge", "prune", "explain"])
    return case


def symmetric_graph_case(rng):
    """Loops or paths on a complete graph or a wheel. The options alone may be more symmetric than the graph."""
    n = rng.randint(3, 4)
    wheel = [(k, (k + 1) % n) for k in range(n)] + [(k, n) for k in range(n)]
    ends = rng.choice([wheel, list(combinations(range(n), 2))])
    graph = {f"e{k}": pair for k, pair in enumerate(ends)}
    options = [{f"p{edge}": None, edge: colour} for edge in graph for colour in (0, 1)]
    return Case([f"p{edge}" for edge in graph], list(graph), options, graph=graph, rule=rng.choice(["loop", "paths"]))


def nearly_symmetric_case(rng):
    """A symmetric problem with one small change."""
    case = symmetric_case(rng)
    change = rng.choice(["option", "bound", "colour", "constraint", "costs"])
    if change == "option" and case.options:
        case.options.pop()
    elif change == "bound" and case.primary and len(case.options) <= 16:
        case.bounds[rng.choice(case.primary)] = rng.choice([(0, 1), (1, 2), (2, 2)])
    elif change == "colour" and case.secondary and case.options:
        case.options[0][rng.choice(case.secondary)] = rng.choice([None, 0, 1])
    elif change == "constraint" and case.secondary:
        facts = [(item, 1) for item in rng.sample(case.secondary, min(2, len(case.secondary)))]
        case = Case(**{**vars(case), "at_most": (facts, rng.randint(0, 1), "judge")})
    elif change == "costs":
        priced(case, rng)
    return case


def case_in_parts(rng):
    """A few problems side by side, of which one may have constraints, and one may come twice."""
    first = rng.choice([random_graph_case(rng), random_case(rng, constraints=True), symmetric_case(rng)])
    whole = replace(first, options=first.options[:16], bounds=dict(first.bounds))
    part = random_case(rng, bounds=rng.random() < 0.4)
    for tag in "AB"[: rng.randint(1, 2)]:
        total = len(whole.solutions()) * len(part.solutions())
        if 0 < total < 300 or (not total and rng.random() < 0.2):
            whole.primary = whole.primary + [tag + item for item in part.primary]
            whole.secondary = whole.secondary + [tag + item for item in part.secondary]
            whole.options += [{tag + item: colour for item, colour in option.items()} for option in part.options]
            whole.bounds.update({tag + item: pair for item, pair in part.bounds.items()})
    return whole


def case_with_sums(rng):
    """Every option weighs 0, modulo a number or as an integer. The items together may or may not."""
    primary, secondary = [f"p{k}" for k in range(rng.randint(4, 8))], ["s0", "s1"]
    modulus = rng.choice([2, 3, 4, 5, 1000, 1000])
    weights = {item: rng.choice([-1, 1] if modulus == 1000 else range(modulus)) for item in primary}
    sets = [
        items for n in (2, 3, 4) for items in combinations(primary, n) if sum(map(weights.get, items)) % modulus == 0
    ]
    options = [dict.fromkeys(items) for items in rng.sample(sets, min(len(sets), 16))]
    for option in options:
        if rng.random() < 0.2:
            option[rng.choice(secondary)] = rng.choice([None, 0, 1])
    case = Case(primary, secondary, options)
    if rng.random() < 0.5:
        case.bounds[primary[0]] = rng.choice([(0, 1), (1, 2), (2, 2), (2, 3)])
    if rng.random() < 0.2:
        case.at_most = [("s0", 1), ("s1", 1)], 1, "prune"
    return priced(case, rng) if rng.random() < 0.2 else case


PLANTERS = [symmetric_case, nearly_symmetric_case, symmetric_graph_case, case_in_parts, case_with_sums]


def planted(*planters):
    def make(seed):
        rng = random.Random(seed)
        return rng.choice(planters or PLANTERS)(rng)

    return st.integers(0, 2**48).map(make)
