"""The statements from which a kind builds its rules.

Those that few kinds use import their modules when they are first made, which keeps start-up short.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import combinations, islice
from math import prod
from operator import index
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from dlx_core import Problem

from .._answers import Cell
from .._encoding import Clue, Encoding
from .._rule_error import RuleError
from .._worksheet import Need, Worksheet
from .automata import Automaton, Chains, adding, counting, running
from .block import Block
from .compiler import Compiled
from .counts import Count, is_worth_a_chain
from .different import Different
from .geometry import Cells, orientations
from .graphs import Graph
from .groups import Groups, seating
from .lines import LineRule, Lines
from .relations import Relation, listed_rows, matching, outside, rows_of
from .rule import ClueList, Rule, check_length, checked_mask, one_for_each
from .tables import Definition, Name, Scope, Table, choose_rows, parts_of
from .variables import Shading, Variables, as_groups

if TYPE_CHECKING:
    from .regions import Sizes

Shape = int | Sequence[int]
Clues = Clue | ClueList | None  # one clue for the whole rule, or one for each of its places
Answer = Variables | Mapping[str, Variables]  # the variables that make up an answer

_MOST_ROWS_TO_COUNT = 64  # a count in so few cases is a table, which the search handles fastest
_MOST_SPOKES_TO_READ = 6  # a table at a point with more does not try every way to use them
_NO_LIMIT = 2**30
_MOST_VALUES = 10_000

_differ = Relation(lambda first, second: first != second)


class Model:
    """Variables, and rules about them. Each assignment that obeys the rules is exactly one solution of its problem.

    Every statement takes `rule`, the rule in the words of the rule sheet, which errors and explanations quote. Most
    take `clues`: the clue that demands the rule, or a clue (or None) for each place where the rule holds.

    With `switching`, the problem is that of the puzzle without its clues, and `switches` tells how to turn each on.
    With `marking`, it is for a worksheet, and a kind may add variables that only its notation needs.
    """

    def __init__(self, switching: bool = False, marking: bool = False) -> None:
        self.switching, self.marking = switching, marking
        self.has_clues = False  # whether any statement was given `clues`
        self._rules: list[Rule] = []
        self._tables: list[Table] = []
        self._different: dict[Block, Different] = {}
        self._lines: dict[Block, LineRule] = {}
        self._impossible: tuple[str, str] | None = None
        self._compiled: Compiled | None = None

    # Variables

    def variables(
        self,
        name: str,
        shape: Shape,
        values: Iterable[int] = (0, 1),
        *,
        where: ArrayLike | None = None,
        allowed: ArrayLike | None = None,
        choice: str | None = None,
        place: Callable[..., str] | None = None,
    ) -> Variables:
        """An array of variables, whose values are whole numbers from 0 up.

        A variable is missing where `where` is false. `allowed[..., k]` says which variables may have the kth value.
        Their items are named after `name`; `choice` names the primary ones, if there are both.
        `place(*index)` says in words where one is, for explanations and hints, if its index is not its row and column.
        """
        words = f"the variables {name}"
        size = (index(shape),) if isinstance(shape, int | np.integer) else tuple(map(index, shape))
        domain = _checked_values(values, words)
        block = Block(name, size, domain, None if where is None else checked_mask(where, size, words), choice=choice)
        block.place = place
        if allowed is not None:
            block.declared = checked_mask(allowed, (*size, len(domain)), words).reshape(block.size, len(domain))
            block.restricted = block.declared.copy()
        self.add(block)
        return Variables(block, block.places)

    def shading(self, shape: Shape, *, where: ArrayLike | None = None) -> Shading:
        """A variable for each cell, which is 1 if the cell is shaded. Cells where `where` is false never are."""
        cells = self.variables("shade", shape, where=where)
        cells._block.words = "the cells to shade"
        return Shading(cells._block, cells._places)

    def digits(
        self,
        shape: Shape,
        top: int,
        *,
        where: ArrayLike | None = None,
        allowed: ArrayLike | None = None,
        symbols: Sequence[str] = (),
    ) -> Variables:
        """A variable for each cell, with a value from 1 to `top`. Marks and hints write it as one of any `symbols`."""
        digits = self.variables("p", shape, range(1, top + 1), where=where, allowed=allowed)
        digits._block.words = "the digits"
        digits._block.symbols = dict(enumerate(symbols, 1))
        return digits

    def region_sizes(self, shape: Shape, top: int, *, rule: str = "a region has as many cells as its number") -> Sizes:
        """The grid is cut into regions, and those that share a side differ in size. Each variable is its region's size.

        Only sizes up to `top` are values that other rules can see. Any larger size has the value 0 until it is decoded.
        """
        from .regions import Division, Sizes, check_options

        check_options(int(np.prod(shape)) * (top + 1), rule)
        cells = self.variables("size", shape, range(top + 1))
        cells._block.words = "the sizes of the regions"
        division = Division(rule, cells)
        self.add(division)
        return Sizes(division)

    def loop(self, graph: Graph | Iterable[tuple[Hashable, Hashable]], *, rule: str = "there is one loop") -> Lines:
        """A variable for each edge, and the rule that those that are 1 form one loop. It may miss some points."""
        return self._draw_lines(graph, True, rule)

    def paths(self, graph: Graph | Iterable[tuple[Hashable, Hashable]], *, rule: str = "paths do not meet") -> Lines:
        """A variable for each edge, and the rule that those that are 1 form paths that neither branch nor close."""
        return self._draw_lines(graph, False, rule)

    def _draw_lines(self, graph: Graph | Iterable[tuple[Hashable, Hashable]], closed: bool, words: str) -> Lines:
        lines = LineRule(words, graph if isinstance(graph, Graph) else Graph(graph), closed, self._tables)
        self.add(lines)
        self.add(lines.block)
        self._lines[lines.block] = lines
        return Lines(lines, self._rules)

    # Rules

    def given(self, variables: Variables, values: ArrayLike, *, rule: str = "a given", clues: Clues = None) -> None:
        """Each of the variables has its value."""
        block, places = self._own(variables, rule)._block, variables._places.ravel()
        wanted = one_for_each(values, variables.shape, rule, "values")
        is_wanted = wanted[:, None] == np.array(block.values)
        if not is_wanted.any(axis=1).all():
            raise RuleError.of(rule, outside(int(wanted[~is_wanted.any(axis=1)][0]), block.values))
        if not block.exists[places].all():
            raise RuleError.of(rule, "it gives a value to a variable that is missing")
        switched = self._switched(clues, len(places), rule)
        if switched is not None:
            block.switched_givens.append((places, is_wanted.argmax(axis=1), switched))
            is_wanted |= np.array([clue is not None for clue in switched], bool)[:, None]
        if len(places):
            block.restrict(places, is_wanted)

    def restrict(self, variables: Variables, allowed: ArrayLike, *, rule: str) -> None:
        """Each variable has one of the values for which `allowed[..., k]` is true."""
        block, places = self._own(variables, rule)._block, variables._places.ravel()
        mask = checked_mask(allowed, (*variables.shape, len(block.values)), f"the rule {rule!r}")
        present = block.exists[places]
        block.restrict(places[present], mask.reshape(len(places), len(block.values))[present])

    def table(
        self,
        scope: Scope,
        holds: Callable[..., Any] | Iterable[Sequence[int]],
        *,
        equals: Sequence[Hashable] | None = None,
        rule: str,
        clues: Clues = None,
        name: Name = "table",
    ) -> None:
        """In each place, the function `holds` is true of the variables' values; or the values are one of its rows.

        If `scope` is one array, or groups of one size, each row or group is a place, and the function gets each value
        as an argument. If it is a tuple of arrays, they have an entry for each place, and the function gets an argument
        from each: a number for a variable, and a sequence for a row of variables.

        With `equals`, the function's result must instead equal `equals[k]` in the kth place. The result None means that
        the values are impossible whatever the clue. `name` names the table's items.
        """
        if isinstance(scope, Groups) and not len(scope):
            self._switched(clues, 0, rule)
            return
        parts, arguments = parts_of(scope, rule)
        n_places, first = len(self._own(parts[0], rule)), parts[0]
        for part in parts[1:]:
            self._own(part, rule)
        switched = self._switched(clues, n_places, rule)
        if equals is not None:
            check_length(equals, n_places, rule, "results")
        if equals is not None and n_places and not isinstance(equals[0], Hashable):
            raise RuleError.of(rule, f"a result is a number, a tuple or the like, not a {type(equals[0]).__name__}")

        lines, points = self._lines.get(first._block), first._sites and first._sites.points
        is_at_points = points is not None and first.shape[1] <= _MOST_SPOKES_TO_READ
        if is_at_points and arguments and arguments[0].length is not None:
            arguments[0] = arguments[0]._replace(always_read=True)
        if callable(holds):
            rows = rows_of(holds, tuple(arguments), rule)
        else:
            rows = listed_rows(holds, arguments, rule)
            if switched is not None:
                rows = rows_of(matching(rows), tuple(arguments), rule)

        if lines and points is not None and all(rows.always_stated[: first.shape[1]]) and lines.take_over(points):
            rows = rows.with_degrees(first.shape[1], lines.degrees)
            table = Table(rule, parts, *choose_rows(rows, equals, n_places, switched is not None), switched)
            lines.lend(points, table)
        else:
            table = Table(rule, parts, *choose_rows(rows, equals, n_places, switched is not None), switched, name)
        self._tables.append(table)
        self.add(table)

    def define(self, helpers: Variables, scope: Variables, function: Callable[..., Any], *, rule: str) -> None:
        """In each place, the helper variables equal what the function returns for the row of `scope`.

        The function returns a value, or a tuple if there are several helpers in each place.
        """
        self.add(Definition(rule, self._own(helpers, rule), self._own(scope, rule), function, self._tables))

    def count(
        self,
        scope: Variables | Groups,
        exactly: ArrayLike | None = None,
        *,
        at_least: ArrayLike = 0,
        at_most: ArrayLike | None = None,
        value: int = 1,
        rule: str,
        clues: Clues = None,
        needs: Sequence[Need] = (),
    ) -> None:
        """In each group, so many variables have this value. Each number is for all groups, or is a list.

        A rule without `clues` may have `needs`: what a hint says of each group. Give them only when `marking`.
        """
        block = self._own(scope, rule)._block
        if value not in block.values:
            raise RuleError.of(rule, outside(value, block.values))
        has_range = at_most is not None or not isinstance(at_least, int) or at_least != 0
        if has_range == (exactly is not None):
            raise RuleError.of(rule, "give either exactly, or else at_least, at_most or both")
        shape = scope.shape[:-1] if isinstance(scope, Variables) else (len(scope),)
        n_groups = prod(shape)
        low = high = one_for_each(at_least if exactly is None else exactly, shape, rule, "numbers")
        if exactly is None:
            high = one_for_each(_NO_LIMIT if at_most is None else at_most, shape, rule, "numbers")
        if n_groups and (low.min() < 0 or (high is not low and high.min() < 0)):
            raise RuleError.of(rule, "a count cannot be negative")

        if needs and self._switched(clues, n_groups, rule) is None:
            check_length(needs, n_groups, rule, "needs")
            self.add(Count(rule, as_groups(scope), value, low, high, needs))
            return
        if isinstance(scope, Variables) and exactly is not None:
            row_length = scope.shape[-1] if scope.shape else 1
            if len(block.values) ** row_length <= _MOST_ROWS_TO_COUNT:
                same, each = (exactly, None) if isinstance(exactly, int) else (None, low.tolist())
                self.table(scope, _counter(value, same), equals=each, rule=rule, clues=clues, name="count")
                return
        groups = as_groups(scope)
        switched = self._switched(clues, n_groups, rule)
        chained = np.ones(n_groups, bool) if switched is not None else is_worth_a_chain(groups, low, high)
        if chained.any():
            automata = [counting(value, *bounds) for bounds in zip(low[chained].tolist(), high[chained].tolist())]
            self.add(Chains(rule, groups._only(chained), automata, switched))
            groups, low, high = groups._only(~chained), low[~chained], high[~chained]
        self.add(Count(rule, groups, value, low, high))

    def all_different(
        self,
        scope: Variables | Groups,
        *,
        rule: str,
        clues: Clues = None,
        name: Callable[[int, int], Hashable] | None = None,
    ) -> None:
        """In each group, no two variables have the same value. Missing variables are left out.

        `name(group, k)` names the item for the kth value, with the groups numbered through all such statements.
        """
        groups = as_groups(self._own(scope, rule))
        switched = self._switched(clues, len(groups), rule)
        if switched is None:
            different = self._different_for(groups._block, rule)
            different.extend(rule, groups, None, None)
            different.slot_name = name or different.slot_name
            return
        seating(groups, [rule] * len(groups))  # which refuses a group that has a variable twice
        exists = groups._block.exists
        pairs = [
            (pair, clue)
            for group, clue in zip(groups._members, switched)
            for pair in combinations([place for place in group if exists[place]], 2)
        ]
        places = np.array([pair for pair, _ in pairs], np.intp).reshape(-1, 2)
        self.table(Variables(groups._block, places), _differ, rule=rule, clues=[clue for _, clue in pairs])

    def different_sum(
        self,
        scope: Variables | Groups,
        totals: Sequence[int | None],
        *,
        rule: str,
        clues: Clues = None,
        pencil_marks: bool = False,
    ) -> None:
        """In each group the values all differ, and add up to its total unless that is None. A clue is only the total.

        `pencil_marks` rules values out before the problem is built, which pays where most of them go, as in kakuro.
        """
        groups = as_groups(self._own(scope, rule))
        check_length(totals, len(groups), rule, "totals")
        for sort in set(map(type, totals)):
            if not issubclass(sort, int | np.integer | None):
                raise RuleError.of(rule, f"a total is a whole number or None, not a {sort.__name__}")
        different = self._different_for(groups._block, rule)
        different.extend(rule, groups, totals, self._switched(clues, len(groups), rule))
        different.pencil_marks |= pencil_marks and not self.switching

    def _different_for(self, block: Block, words: str) -> Different:
        if block not in self._different:
            self._different[block] = Different(block, words)
            self.add(self._different[block])
        return self._different[block]

    def sum(
        self,
        scope: Variables | Groups,
        totals: ArrayLike,
        *,
        weights: Sequence[int] | None = None,
        rule: str,
        clues: Clues = None,
    ) -> None:
        """The values of each group add up to its total, and may repeat. The kth counts `weights[k]` times."""
        groups = as_groups(self._own(scope, rule))
        automata = []
        for group, total in zip(groups._members, one_for_each(totals, (len(groups),), rule, "totals").tolist()):
            factors = one_for_each(1 if weights is None else weights, (len(group),), rule, "weights")
            automata.append(adding(factors.tolist(), total))
        self.add(Chains(rule, groups, automata, self._switched(clues, len(groups), rule)))

    def runs(
        self, scope: Variables | Groups, lengths: Sequence[Sequence[int]], *, rule: str, clues: Clues = None
    ) -> None:
        """Along the kth group, the unbroken runs of values other than 0 have the lengths `lengths[k]`, in order."""
        groups = as_groups(self._own(scope, rule))
        check_length(lengths, len(groups), rule, "lists of lengths")
        if not all(isinstance(some, Collection) for some in lengths):
            raise RuleError.of(rule, f"it holds along {len(groups)} lines, and needs a list of lengths for each")
        if any(not isinstance(length, int | np.integer) or length < 1 for some in lengths for length in some):
            raise RuleError.of(rule, "the length of a run is a whole number from 1 up")
        automata = [running(some) for some in lengths]
        self.add(Chains(rule, groups, automata, self._switched(clues, len(groups), rule)))

    def scan(
        self,
        scope: Variables | Groups,
        start: Hashable,
        step: Callable[[Any, int], Hashable | None],
        result: Callable[[Any], Hashable],
        *,
        equals: Sequence[Hashable] | None = None,
        rule: str,
        clues: Clues = None,
    ) -> None:
        """Each group passes a check that reads it from one end to the other, such as what is seen along a line.

        The check begins in the state `start`, and each value leads to `step(state, value)`, which is None if the rule
        is broken. `result` of the last state must be true or, with `equals`, must equal `equals[k]` for the kth group.
        """
        groups = as_groups(self._own(scope, rule))
        if equals is not None:
            check_length(equals, len(groups), rule, "results")
        if start is None:
            raise RuleError.of(rule, "its first state cannot be None, which means that the rule is broken")

        def giving(wanted: Hashable) -> Automaton:
            return Automaton(start, step, lambda state: result(state) == wanted)

        automata = [Automaton(start, step, result)] * len(groups)
        if equals is not None:
            shared = cache(giving)  # lines with one automaton share their moves
            automata = [(shared if isinstance(wanted, int) else giving)(wanted) for wanted in equals]
        self.add(Chains(rule, groups, automata, self._switched(clues, len(groups), rule)))

    def sight(self, grid: Variables, cells: Cells, totals: ArrayLike, *, rule: str, clues: Clues = None) -> None:
        """From each of these cells, so many are seen in its row and its column, itself included.

        The variables are 0 or 1, and a view ends before the first 1. The value of the cell itself does not matter.
        """
        from .sight import Sight

        if self._own(grid, rule).values != (0, 1):
            raise RuleError.of(rule, "its variables must have the values 0 and 1")
        wanted = one_for_each(totals, (len(grid._numbers(cells)),), rule, "totals")
        switched = self._switched(clues, len(wanted), rule)
        if (wanted < 1).any():
            raise RuleError.of(rule, "a cell sees itself, so a total is at least 1")
        if len(wanted):
            self.add(Sight(rule, grid, cells, wanted, switched))

    def shape(
        self,
        cells: Variables,
        region: Collection[Cell],
        shapes: Iterable[Collection[Cell]],
        *,
        rule: str,
        clues: Clue | None = None,
    ) -> None:
        """The cells of the region that are 1 form exactly one of the shapes, and its other cells are 0."""
        inside, rows = sorted(region), []
        for shape in map(set, shapes):
            if not shape.issubset(inside):
                raise RuleError.of(rule, f"the shape {sorted(shape)} does not lie inside its region")
            rows.append([int(cell in shape) for cell in inside])
        self.table((cells[inside].reshape(1, len(inside)),), rows, rule=rule, clues=clues, name="shape")

    def pieces(
        self,
        grid: Variables,
        regions: Iterable[Collection[Cell]],
        shapes: Sequence[Collection[Cell]],
        *,
        alike_may_touch: bool = True,
        walls: Collection[tuple[Cell, Cell]] = (),
        rule: str,
        needs: Sequence[Need] = (),
    ) -> None:
        """In each region, the cells that are 1 form one of the shapes, turned and flipped at will, and the rest are 0.

        Without `alike_may_touch`, two such pieces that have the same shape do not share a side. No piece holds both
        cells of a pair in `walls`. `needs` has what a hint says of each region.
        """
        from .pieces import Pieces

        if self._own(grid, rule).values != (0, 1) or not np.array_equal(grid._grid(), grid._block.places):
            raise RuleError.of(rule, "it must be about a whole grid of variables with the values 0 and 1")
        if not all(map(len, shapes)) or len({orientations(shape)[0] for shape in shapes}) < len(shapes):
            raise RuleError.of(rule, "its shapes must have cells, and must differ however they are turned or flipped")
        groups = grid.groups(regions)
        if needs:
            check_length(needs, len(groups), rule, "needs")
        self.add(Pieces(rule, grid, groups, shapes, alike_may_touch, grid.groups(walls), needs))

    def connected(
        self, cells: Variables, *, value: int = 1, through_outside: bool = False, size: int | None = None, rule: str
    ) -> None:
        """The cells of a grid that have this value are connected by their sides, unless there are none.

        With `through_outside`, each group of them must instead reach the border of the grid. With `size`, there are
        so many of them, or none.
        """
        from .connection import connected_cells

        if value not in self._own(cells, rule).values:
            raise RuleError.of(rule, outside(value, cells.values))
        self.add(connected_cells(rule, cells, value, through_outside, size))

    def spanning(self, edges: Variables, ends: ArrayLike, n_points: int, *, rule: str) -> None:
        """The edges whose variables are 1 connect all the points. `ends[k]` has the two points, from 0, of edge k."""
        from .connection import spanning_edges

        if 1 not in self._own(edges, rule).values:
            raise RuleError.of(rule, outside(1, edges.values))
        self.add(spanning_edges(rule, edges, ends, n_points))

    def connected_vertices(self, vertices: Variables, ends: ArrayLike, *, rule: str) -> None:
        """The variables that are 1 are connected, unless there are none. `ends[k]` has the two numbers of edge k."""
        from .connection import connected_vertices

        if 1 not in self._own(vertices, rule).values:
            raise RuleError.of(rule, outside(1, vertices.values))
        self.add(connected_vertices(rule, vertices, ends))

    def islands(
        self, shaded: Variables, cells: Sequence[Cell], sizes: Sequence[int | None], *, rule: str, clues: Clues = None
    ) -> None:
        """Each connected group of unshaded cells holds one of `cells`, and has that cell's size unless that is None."""
        from .regions import Islands

        check_length(sizes, len(cells), rule, "sizes")
        self.add(Islands(rule, self._own(shaded, rule), cells, sizes, self._switched(clues, len(cells), rule)))

    def impossible(self, name: str, *, rule: str) -> None:
        """The puzzle has no answer, for a reason that a search would be slow to see. Its problem is then one item."""
        self._impossible = name, rule

    def add(self, rule: Rule) -> None:
        """State a rule of the lower level, which makes its own items and options."""
        if self._compiled is not None:
            raise RuleError.of(rule.words, "the model has been compiled, so nothing can be added to it")
        self._rules.append(rule)

    # Results

    def encoding(self, answer: Answer, engine: str = "auto") -> Encoding:
        """Compile the model. The encoding decodes a solution as these variables' answer, or a mapping of answers."""

        def decode(solution: Sequence[int]) -> Any:
            if isinstance(answer, Variables):
                return answer.answer(solution)
            return {key: variables.answer(solution) for key, variables in answer.items()}

        parts = answer.values() if isinstance(answer, Mapping) else [answer]
        if not all(isinstance(part, Variables) for part in parts):
            raise RuleError(f"the answer must be variables, or a mapping from keys to variables, not {answer!r}")
        if self._impossible is not None:
            name, words = self._impossible
            return Encoding(Problem([], primary=[name]), decode, describe=lambda item: words)
        if self._compiled is None:
            self._compiled = Compiled(self._rules)
        return Encoding(self._compiled.problem, decode, engine=engine, describe=self._compiled.describe)

    def switches(self) -> list[Clue]:
        """After `encoding`, in a switching model: each clue, once for each place where it demands a rule."""
        return [] if self._compiled is None else [clue for rule in self._rules for clue in rule.switches()]

    def worksheet(self, answer: Answer) -> Worksheet:
        """Compile the model, for forced marks and hints about these variables."""
        from .marking import worksheet

        self._impossible = None  # the search has to find that out, since a worksheet needs its variables
        encoding = self.encoding(answer)
        assert self._compiled is not None
        return worksheet(self._compiled, encoding, answer, self.switches())

    def _own(self, scope: Any, words: str) -> Any:
        if not isinstance(scope, Variables | Groups):
            raise RuleError.of(words, f"it must be about variables, not a {type(scope).__name__}")
        if scope._block not in self._rules:
            raise RuleError.of(words, "its variables belong to another model")
        return scope

    def _switched(self, clues: Clues, n_places: int, words: str) -> ClueList | None:
        """A clue, or None, for each place; or just None if the rule is always to hold."""
        if clues is None:
            return None
        self.has_clues = True
        if isinstance(clues, Clue):
            clues = [clues] * n_places
        check_length(clues, n_places, words, "clues")
        return list(clues) if self.switching else None


@lru_cache(256)
def _counter(value: int, wanted: int | None) -> Relation:
    """How many of its arguments have the value or, given a wanted number, whether that many have."""
    if wanted is None:
        return Relation(lambda *values: values.count(value))
    return Relation(lambda *values: values.count(value) == wanted)


def _checked_values(values: Iterable[int], words: str) -> tuple[int, ...]:
    try:
        domain = sorted(set(map(index, islice(values, _MOST_VALUES + 1))))
    except TypeError:
        domain = []
    if not 0 < len(domain) <= _MOST_VALUES or not 0 <= domain[0] <= domain[-1] < 2**31:
        raise RuleError(f"{words} need from 1 to {_MOST_VALUES:,} values, which are whole numbers from 0 up")
    return tuple(domain)
