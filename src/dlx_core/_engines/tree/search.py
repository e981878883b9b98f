"""Counts by bucket elimination. It is to a tree what memo is to a line.

Each option belongs to the first of its items to be eliminated. When an item's turn comes, the tables that mention it
are joined with its options, and the item is dropped from the result. That table waits for the next item of its scope.
So the joins form a tree, whose leaves are options and whose root has the count. Going down the tree again gives the
solution that has a certain rank, or the number of solutions that use each option.

In a refined count, the tables hold tallies in place of counts.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from dlx_core._engines.residual import Residual
from dlx_core._engines.scout import Scout, Steps
from dlx_core._engines.tally.ledger import Tally, TooLarge, Weights
from dlx_core._engines.tree.fields import Field, option_states, unplaced_fields
from dlx_core._engines.tree.join import Join
from dlx_core._engines.tree.order import STATE_BITS, Order, elimination_order

T = TypeVar("T")

NARROWER = 2 / 3  # memo is faster for each state, so the scopes must be at most this part of its frontier
HOPEFUL_BITS = 26  # tables with states of up to this many bits are expected to fit in memory
EASY_BITS = 10  # and these are so small that a better order would not pay
ROW_BYTES = 120  # apart from the digits of its count
LARGEST_INDEX = 1 << 28  # the most rows times values that a join may index


class Leaf(NamedTuple):
    """Options of which at most one can be taken."""

    items: set[int]
    options: dict[int, list[int]]  # by state


class Fork(NamedTuple):
    items: set[int]  # that are in its table
    left: int  # the number of an earlier node
    right: int
    shared: list[Field]
    eliminated: Field | None


class Tree(Scout):
    name = "tree"

    tally: Tally  # of the residual, once a tree with weights has won

    def __init__(
        self,
        residual: Residual,
        memo_width: Callable[[], int | None],
        most_bytes: int,
        keep: bool,
        weights: Weights | None = None,
    ) -> None:
        """It gives up unless it is narrower than memo. It must `keep` its tables for `pick` and `option_counts`."""
        self.residual, self._memo_width, self._bytes_left, self._keep = residual, memo_width, most_bytes, keep
        self._weights = weights
        self.width = 0  # the most items in a scope, once the order is chosen
        self._nodes: list[Leaf | Fork] = []
        self._tables: list[dict[int, Any]] = []  # by node
        super().__init__()

    def counters(self) -> dict[str, int]:
        return {"tree width": self.width} if self._nodes else {}

    def steps(self) -> Steps[bool]:
        order = yield from self._order()
        if order is None:
            return False
        self.width, self.hopeful = order.width, order.bits <= HOPEFUL_BITS
        yield from self._plan(order)
        if not (yield from self._fill()):
            self._tables.clear()
            return False
        if self._weights is None:
            self.count = self._tables[-1].get(0, 0)
        else:
            self.tally = self._tables[-1].get(0, self._weights.constant(0))
            self.count = self.tally.count
        return True

    def pick(self, ranks: Sequence[int]) -> Steps[list[list[int]]]:
        """The residual's solutions that have these ranks, in some fixed order of all solutions."""
        solutions: list[list[int]] = [[] for _ in ranks]

        def take_options(leaf: Leaf, picks: dict[int, list[tuple[int, int]]]) -> None:
            for state in picks.keys() - {0}:
                for rank, tag in picks[state]:
                    solutions[tag].append(leaf.options[state][rank])

        yield from self._descend({0: [(rank, tag) for tag, rank in enumerate(ranks)]}, Join.picks, take_options)
        return solutions

    def option_counts(self) -> Steps[list[int]]:
        """By option of the residual: the number of solutions that use it."""
        counts = [0] * self.residual.model.n_options

        def count_options(leaf: Leaf, completions: dict[int, int]) -> None:
            for state, options in leaf.options.items():
                for option in options:
                    counts[option] = completions.get(state, 0)

        yield from self._descend({0: 1}, Join.completions, count_options)
        return counts

    def _order(self) -> Steps[Order | None]:
        model = self.residual.model
        yield 1000 * model.n_items
        fields = unplaced_fields(model)
        quick = yield from elimination_order(model, fields, self._widest(), careful=False)
        if quick is None or quick.width > self._widest():
            return None
        if quick.bits <= EASY_BITS:
            return quick
        self.hopeful = quick.bits <= HOPEFUL_BITS
        careful = yield from elimination_order(model, fields, quick.width, careful=True)
        return careful if careful is not None and careful.bits < quick.bits else quick

    def _widest(self) -> int:
        memo_width = self._memo_width()
        return STATE_BITS - 1 if memo_width is None else min(int(NARROWER * memo_width), STATE_BITS - 1)

    def _descend(
        self, at_root: T, divide: Callable[[Join, T], Steps[tuple[T, T]]], at_leaf: Callable[[Leaf, T], None]
    ) -> Steps[None]:
        """Hands a value down the tree. Each fork divides its value into one for each side."""
        values = {len(self._nodes) - 1: at_root}
        for number in reversed(range(len(self._nodes))):
            node, value = self._nodes[number], values.pop(number)
            if isinstance(node, Leaf):
                at_leaf(node, value)
            else:
                join = yield from self._join(node)
                values[node.left], values[node.right] = yield from divide(join, value)

    def _plan(self, order: Order) -> Steps[None]:
        """Makes the nodes, each after its children."""
        model, fields = self.residual.model, order.fields
        states = yield from option_states(model, fields)
        turn = {item: turn for turn, item in enumerate(order.scopes)}
        items_of = [{item for item, _ in model.entries(option)} for option in range(model.n_options)]
        options_of: dict[int, list[int]] = {item: [] for item in turn}
        for option, items in enumerate(items_of):
            options_of[min(items, key=turn.__getitem__)].append(option)
        waiting: dict[int | None, list[int]] = {}  # by item: the nodes that wait for it. Those for None are complete.
        for item, scope in order.scopes.items():
            nodes, options = waiting.pop(item, []), options_of[item]
            for some in [options] if fields[item].top == 1 else [[option] for option in options]:
                leaf = Leaf({other for option in some for other in items_of[option]}, {})
                for option in some:
                    leaf.options.setdefault(states[option], []).append(option)
                nodes.append(self._add(leaf))
            waiting.setdefault(min(scope, key=turn.__getitem__, default=None), []).append(
                self._chain(nodes, fields, item)
            )
            yield 5000 * len(nodes) + 3000 * len(options)
        self._chain(waiting.get(None, []), fields, None)

    def _chain(self, nodes: list[int], fields: dict[int, Field], item: int | None) -> int:
        """Joins the nodes one after another, and eliminates the item in the last join."""
        while len(nodes) < 2:
            nodes.append(self._add(Leaf(set(), {})))
        left = nodes[0]
        for right in nodes[1:]:
            ending = item if right == nodes[-1] else None
            one, other = self._nodes[left].items - {ending}, self._nodes[right].items - {ending}
            shared = [fields[both] for both in one & other]
            left = self._add(Fork(one | other, left, right, shared, None if ending is None else fields[ending]))
        return left

    def _add(self, node: Leaf | Fork) -> int:
        self._nodes.append(node)
        return len(self._nodes) - 1

    def _fill(self) -> Steps[bool]:
        """Makes each node's table. It returns False if they do not fit in memory."""
        tables, sizes = self._tables, []
        for node in self._nodes:
            if isinstance(node, Leaf):
                tables.append(self._leaf_table(node))
                sizes.append(0)
                continue
            if self._index_size(node) > LARGEST_INDEX or (joined := (yield from self._fork_table(node))) is None:
                return False
            tables.append(joined[0])
            sizes.append(joined[1])
            self._bytes_left -= sizes[-1]
            for child in () if self._keep else (node.left, node.right):
                tables[child] = {}
                self._bytes_left += sizes[child]
        return True

    def _leaf_table(self, leaf: Leaf) -> dict[int, Any]:
        if self._weights is None:
            return {0: 1, **{state: len(options) for state, options in leaf.options.items()}}
        model, tally = self.residual.model, self._weights.tally
        return {0: tally(model, [()]), **{state: tally(model, zip(options)) for state, options in leaf.options.items()}}

    def _fork_table(self, fork: Fork) -> Steps[tuple[dict[int, Any], int] | None]:
        """The table and its bytes, or None if it is too large."""
        join = yield from self._join(fork)
        if self._weights is not None:
            try:
                return (yield from join.table_of_tallies(self._bytes_left))
            except TooLarge:  # its state may be in no solution, so the whole tally may yet be small
                return None
        sides = self._tables[fork.left], self._tables[fork.right]
        row_bytes = ROW_BYTES + sum(max(side.values(), default=0).bit_length() for side in sides) // 7
        table = yield from join.table(self._bytes_left // row_bytes)
        return None if table is None else (table, len(table) * row_bytes)

    def _join(self, fork: Fork) -> Steps[Join]:
        yield 5000 + 1000 * len(fork.shared) + self._index_size(fork) + 50 * len(self._tables[fork.right])
        return Join(self._tables[fork.left], self._tables[fork.right], fork.shared, fork.eliminated)

    def _index_size(self, fork: Fork) -> int:
        values = sum(field.top + 1 for field in [*fork.shared, fork.eliminated] if field is not None)
        return values * max(len(self._tables[fork.right]), 64)
