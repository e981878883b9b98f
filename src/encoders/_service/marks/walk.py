"""Solves a puzzle as a person might: one step at a time, and always the easiest.

A step is found in one of three ways. A *direct* step follows from the marks so far by looking at one rule after
another. Otherwise, a step supposes a mark and follows it in that way to a *contradiction*. If even that fails, it takes
a *search*. An answer is found first, but only so as not to try for marks that are wrong. No step rests on it.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import count
from typing import NamedTuple

from dlx_core._engines.deduction.cones import Cone, Deducer
from dlx_core._questions.conflict import minimal_conflict
from dlx_core._questions.forcing import learn_of, solution_with, true_atoms

from ...kit import Clue
from .sheet import Candidates, Mark, Sheet

# The efforts of what a person does. The deducer adds 1 for each exclusion.
STATEMENT = 10  # using a rule in one place
WHOLE_GRID = 24  # using a rule such as that of the loop; a long path or border adds to this
LAST_VALUE = 6  # seeing that a variable has one value left
CANDIDATE = 12  # crossing out a candidate, which is less welcome than writing a value
SUPPOSING = 2
SEARCHING = 150  # with a further STATEMENT for each clue and mark that the search has used
EASY_ENOUGH = 20  # nothing is supposed while there is a direct step with at most this effort
GENERATIONS = (3, 8, 1 << 30)  # suppositions are followed this far, in turn
SEARCHES = 6  # of the marks that only a search gives, so many are compared


class Step(NamedTuple):
    marks: list[Mark]
    effort: int
    way: str  # "direct", "contradiction" or "search"
    rules: list[str]  # in words; a search may use any rule, and names none
    clues: list[Clue]
    earlier: list[Mark]  # the marks that it uses
    needed: tuple[int, ...] = ()  # the items of which it uses that they must be covered


class Walk:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet, worksheet, model = sheet, sheet.worksheet, sheet.run.cache.model
        self.marks: list[Mark] = []  # so far
        # The assumptions are the sheet's own, and then the marks. Each has its source.
        assumptions = sheet.assumptions()
        self._assumed = array("i", [literal for literal, _ in assumptions])
        self._sources: list[tuple[Clue | Mark, ...]] = [(clue,) if clue else () for _, clue in assumptions]
        self._need, self._rule = cache(worksheet.need), cache(worksheet.rule)
        solution = solution_with(sheet.run, self._assumed)
        self.values = None if solution is None else sheet.values_in(true_atoms(model, solution))
        self._goals = {} if self.values is None else dict(self._all_goals(self.values))  # by mark: its surcharge

        numbers: dict[str | None, int] = {None: -1}
        self._statements = array(
            "i", [numbers.setdefault(worksheet.statement(k), len(numbers) - 1) for k in range(model.n_items)]
        )
        efforts = [STATEMENT if statement >= 0 else 0 for statement in self._statements]
        for item in range(model.n_primary):
            if not efforts[item] and self._need(item):
                efforts[item] = LAST_VALUE
        self._deducer = Deducer(model, sheet.run.cache.rules, self._statements, array("i", efforts), WHOLE_GRID)

    def _all_goals(self, values: list[int]) -> Iterator[tuple[Mark, int]]:
        for number, (variable, left, value) in enumerate(zip(self.sheet.variables, self.sheet.candidates(), values)):
            notation = variable.layer.notation
            yield Mark(number, value), CANDIDATE if notation.cells is not None and not value else 0
            if len(notation.words) > 2:
                yield from ((Mark(number, other, False), CANDIDATE) for other in sorted(left - {value}))

    def allows(self, marks: Iterable[Mark]) -> bool:
        """Whether some answer agrees with all these marks."""
        return self.sheet.allows(list(marks), self._assumed)

    def _allows(self, *literals: int) -> bool:
        return solution_with(self.sheet.run, [*self._assumed, *literals]) is not None

    def take_up(self, marks: list[Mark]) -> None:
        """Goes on from a person's marks, with which some answer must agree."""
        self._write(mark for mark in marks if self.sheet.literal(mark) >= 0)
        solution = solution_with(self.sheet.run, self._assumed)
        assert solution is not None
        self.values = self.sheet.values_in(true_atoms(self.sheet.run.cache.model, solution))
        settled, written = {mark.variable for mark in self.marks if mark.holds}, set(self.marks)
        goals = self._all_goals(self.values)
        self._goals = {mark: extra for mark, extra in goals if mark.variable not in settled and mark not in written}

    def open_values(self, marks: list[Mark]) -> Candidates:
        """What is left by these marks, and by the eliminations that nobody writes down since they are so plain."""
        left = self.sheet.candidates(marks)
        for number in {mark.variable for mark in marks if not mark.holds}:
            literals = self.sheet.variables[number].literals
            plain = {k for k in left[number] if self._deducer.only_by_exclusion(literals[k] ^ 1)}
            left[number] -= plain if len(left[number] - plain) > 1 else set()
        return left

    @property
    def is_finished(self) -> bool:
        """Whether every variable has its value. A placing that is not used needs no mark."""
        settled = {mark.variable for mark in self.marks if mark.holds}
        return all(
            number in settled or (variable.layer.notation.cells is not None and not value)
            for number, (variable, value) in enumerate(zip(self.sheet.variables, self.values or ()))
        )

    def steps(self, shortest: bool = True) -> Iterator[Step]:
        """Each is written down once the next is asked for. With `shortest`, a search names no more than it needs."""
        while self._goals and not self.is_finished:
            self.sheet.run.budget.check()
            if not self._deducer.assume(self._assumed):
                raise AssertionError("the deducer has refuted an answer")
            for step in self._next_steps(shortest):
                is_given = not (step.rules or step.earlier or step.way == "search")
                if not is_given:
                    yield step
                self._write(step.marks, tuple(step.clues) if is_given else None)

    def _write(self, marks: Iterable[Mark], given_by: tuple[Clue, ...] | None = None) -> None:
        for mark in marks:
            self.marks.append(mark)
            self._assumed.append(self.sheet.literal(mark))
            self._sources.append((mark,) if given_by is None else given_by)
            self._goals.pop(mark, None)
            for index in range(len(self.sheet.variables[mark.variable].literals) if mark.holds else 0):
                self._goals.pop(Mark(mark.variable, index, False), None)

    def _next_steps(self, shortest: bool) -> list[Step]:
        marks, surcharges = list(self._goals), array("i", self._goals.values())
        goals, reach = array("i", map(self.sheet.literal, marks)), array("i", [0]) * len(marks)
        effort, places = self._deducer.easiest_direct(goals, surcharges)
        for generations in GENERATIONS if effort > EASY_ENOUGH else ():
            most = effort - SUPPOSING - 1
            least, found = self._deducer.easiest_by_contradiction(goals, surcharges, most, generations, reach)
            if found:  # the first may make the others direct, so it is taken alone
                return self._grouped([marks[place] for place in found], least + SUPPOSING, "contradiction")[:1]
            if places:
                break
        if places:
            return self._grouped([marks[place] for place in places], effort, "direct")
        return self._by_search([mark for _, mark in sorted(zip(reach, marks), reverse=True)], shortest)

    def _grouped(self, marks: list[Mark], effort: int, way: str) -> list[Step]:
        """The marks that follow from the same rules in the same places make one step."""
        groups: dict[object, list[tuple[Mark, Cone]]] = {}
        for mark in marks:
            cone = self._deducer.cone(self.sheet.literal(mark))
            needs = frozenset(filter(None, map(self._need, cone.needing)))
            key = needs if needs and not cone.constraints else (needs, *self._used(cone.assumptions))
            groups.setdefault(key, []).append((mark, cone))
        steps = []
        for group in groups.values():
            cones = [cone for _, cone in group]
            used = self._used(place for cone in cones for place in cone.assumptions)
            step = _step([mark for mark, _ in group], effort, way, self._rules(cones), used)
            steps.append(step._replace(needed=tuple(item for cone in cones for item in cone.needing)))
        return steps

    def _used(self, places: Iterable[int]) -> list[Clue | Mark]:
        return list(dict.fromkeys(source for place in sorted(places) for source in self._sources[place]))

    def _rules(self, cones: list[Cone]) -> list[str]:
        needs = [self._need(item) for cone in cones for item in cone.needing]
        if all(not cone.excluding and all(self._statements[item] < 0 for item in cone.needing) for cone in cones):
            needs = needs if any(isinstance(source, Mark) for source in self._used(cones[0].assumptions)) else []
        said = set(filter(None, needs))
        named = {self._rule(item) for cone in cones for item in cone.needing if self._need(item) in said}
        others = [self._rule(item) for cone in cones for item in cone.excluding]
        others += [self.sheet.worksheet.constraints[number] for cone in cones for number in cone.constraints]
        return [words for words in dict.fromkeys([*needs, *(rule for rule in others if rule not in named)]) if words]

    def _by_search(self, marks: list[Mark], shortest: bool) -> list[Step]:
        """Goals that turn out not to be forced are dropped, so there may be no step."""
        run, found = self.sheet.run, []
        for mark in marks:
            if self._goals.get(mark) and self._deducer.only_by_exclusion(self.sheet.literal(mark)):
                del self._goals[mark]  # it is too plain to be written down
            if mark not in self._goals:
                continue
            run.budget.check()
            other = solution_with(run, [*self._assumed, self.sheet.literal(mark) ^ 1])
            if other is None:
                failed = set(learn_of(run).failed())
                found.append((self._used(k for k, literal in zip(count(), self._assumed) if literal in failed), mark))
                if len(found) == SEARCHES:
                    break
                continue
            values = self.sheet.values_in(true_atoms(run.cache.model, other))
            self._goals = {
                goal: n for goal, n in self._goals.items() if (values[goal.variable] == goal.choice) == goal.holds
            }
        if not found:
            return []
        used, mark = min(found, key=lambda pair: len(pair[0]))
        effort = SEARCHING + STATEMENT * len(used)
        return [_step([mark], effort, "search", [], self._fewest(used, mark) if shortest else used)]

    def _fewest(self, used: list[Clue | Mark], mark: Mark) -> list[Clue | Mark]:
        def conflict_among(some: list[Clue | Mark]) -> list[int] | None:
            wanted = set(some)
            kept = [(literal, its) for literal, its in zip(self._assumed, self._sources) if wanted.issuperset(its)]
            if (
                solution_with(self.sheet.run, [*(literal for literal, _ in kept), self.sheet.literal(mark) ^ 1])
                is not None
            ):
                return None
            failed = set(learn_of(self.sheet.run).failed())
            blamed = {source for literal, its in kept if literal in failed for source in its}
            return [place for place, source in enumerate(some) if source in blamed]

        return minimal_conflict(used, conflict_among)


def _step(marks: list[Mark], effort: int, way: str, rules: list[str], used: list[Clue | Mark]) -> Step:
    clues = [source for source in used if isinstance(source, Clue)]
    return Step(marks, effort, way, rules, clues, [source for source in used if isinstance(source, Mark)])
