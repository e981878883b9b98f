"""The conjugacy classes of a group that is too large to list.

Two members are conjugate if the problem's graph, with an arc from each option to its image, has the same canonical form
for both. Members are drawn at random from the centralisers of those that were met before, which reaches small classes
about as often as large ones (Jerrum's Burnside process). But the members of the largest classes commute with few
others, so those are drawn from the whole group. The draws decide only how long it takes: the search ends when the sizes
of the classes add up to that of the group, which proves that none is missing.
"""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Hashable, Iterator, Sequence
from itertools import count, islice
from random import Random

from dlx_core._engines.symmetry.chain import Permutation, TooLarge, identity
from dlx_core._engines.symmetry.graph import lowest_of_orbits
from dlx_core._engines.symmetry.whole import WholeGroup
from dlx_core.polling import poll

MOST_DIGITS = 32  # in the size of a group; the permutations of 30 things have 33, and 5,604 classes
MOST_CLASSES = 5_000  # by the estimate
MOST_DRAWS = 50 * MOST_CLASSES  # in case the estimate was far too low
DRAWS = 4  # from one centraliser at a time
LAG = 20  # steps of the walk, after which it has forgotten where it was
ENOUGH_REPEATS = 12


def sampled_classes(group: WholeGroup, n_options: int) -> list[tuple[Permutation, int]]:
    """A member of each class, and the size of the class. The identity comes first."""
    if group.size >= 10**MOST_DIGITS:
        raise TooLarge(f"it has 10^{MOST_DIGITS} symmetries or more")
    random, first = Random(0), identity(n_options)
    if _has_too_many_classes(group, first, random):
        raise TooLarge(f"its {group.size:,} symmetries seem to have over {MOST_CLASSES:,} conjugacy classes")
    classes, keys, missing = [(first, 1)], {group.class_key(first)}, group.size - 1

    def from_centralisers() -> Iterator[Permutation]:
        while True:
            for member, _ in classes:  # which grows meanwhile
                yield from islice(_random_members(group.centraliser(member), random), DRAWS)

    commuting, uniform = from_centralisers(), _random_members(group.centraliser(first), random)
    in_vain = 0  # draws since the last new class
    for _ in range(MOST_DRAWS):
        poll()
        in_vain += 1
        # A uniform member is new with a chance of missing / size. It is drawn once that beats the recent luck.
        member = next(uniform if missing * in_vain > group.size else commuting)
        key = group.class_key(member)
        if key not in keys:
            in_vain = 0
            keys.add(key)
            classes.append((member, group.class_size(member)))
            missing -= classes[-1][1]
            if not missing:
                return classes
    raise TooLarge(f"{MOST_DRAWS:,} of its symmetries, drawn at random, did not meet all their conjugacy classes")


def _has_too_many_classes(group: WholeGroup, member: Permutation, random: Random) -> bool:
    """A walk from each member to one that commutes with it is in each of n classes equally often.

    So one in n pairs of its steps are in the same class, as in the birthday problem.
    """
    orbits = lowest_of_orbits(len(member), [each.tolist() for each in group.centraliser(member)])
    recent: deque[Hashable] = deque()
    earlier: Counter[Hashable] = Counter()
    pairs = repeats = 0
    while repeats < ENOUGH_REPEATS:
        if pairs > MOST_CLASSES * (repeats + 3):
            return True
        poll()
        member = next(_random_members(group.centraliser(member), random))
        lengths = Counter(lowest_of_orbits(len(member), [member.tolist()]))
        shape = Counter((orbits[cycle], length) for cycle, length in lengths.items())
        recent.append((group.class_size(member), frozenset(shape.items())))  # far cheaper than a canonical form
        pairs, repeats = pairs + earlier.total(), repeats + earlier[recent[-1]]
        if len(recent) > LAG:
            earlier[recent.popleft()] += 1
    return False


def _random_members(generators: Sequence[Permutation], random: Random) -> Iterator[Permutation]:
    """Nearly uniform members of the group that they generate, by product replacement."""
    pool = [*generators, *[generators[0]] * 5]
    member = pool[0]
    for turn in count():
        for one, shift in enumerate(random.choices(range(1, len(pool)), k=len(pool))):
            pool[one] = pool[one][pool[one - shift]]
            member = member[pool[one]]
        if turn >= 4:
            yield member
