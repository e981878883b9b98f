"""Writes a problem as DIMACS CNF. Each further variable is a function of the options, so a solution has one model."""

from __future__ import annotations

import warnings
from array import array
from collections.abc import Sequence
from shutil import copyfileobj
from tempfile import SpooledTemporaryFile

from dlx_core._definition import Definition
from dlx_core._errors import InputError, ProblemWarning
from dlx_core._formula import FALSE, MOST_CLAUSES, Formula, too_large
from dlx_core._model import Model
from dlx_core.constraints._inheritance import has_clauses
from dlx_core.files import File, open_output
from dlx_core.polling import Watcher, poll


def export(problem: Definition, file: File) -> None:
    check_constraints(problem)
    if problem.costs is not None:
        warnings.warn(
            "CNF has no costs, so they are left out; the solutions are the same", ProblemWarning, stacklevel=3
        )
    write(problem, file)


def check_constraints(problem: Definition) -> None:
    """Refuses a constraint that has no clauses, or that would clearly have too many, without writing any."""
    expected = 0
    for constraint in problem.constraints:
        name = type(constraint).__name__
        if not has_clauses(constraint):
            raise InputError(f"the constraint {name} cannot be exported as CNF: it has no write_clauses() for its rule")
        expected += constraint._expected_clauses()
        if expected > MOST_CLAUSES:
            raise too_large(name)


def write(problem: Definition, file: File, title: str | None = None, last: Sequence[int] | None = None) -> None:
    """Call `check_constraints` first. `title` is a first comment, and `last` a further clause."""
    model = problem._model
    comments = [title] if title else []
    comments.append(f"variable k + 1 is option k, for the {model.n_options} options; one model a solution")
    if problem.costs is not None:
        comments.append("costs are left out")
    if last is not None:
        comments.append("the last clause blocks a solution")
    with SpooledTemporaryFile(1 << 26) as body:  # the header comes first, and has the totals
        formula = Formula(model.n_options, body.write)
        facts = _encode_items(model, formula, every_fact=bool(problem.constraints))
        if problem.constraints:
            _encode_supports(model, formula, facts)
            _encode_constraints(problem, formula, facts)
        if last is not None:
            body.write(" ".join(map(str, [*last, "0\n"])).encode())
        totals = f"p cnf {formula._variables} {formula._clauses + (last is not None)}\n"
        body.seek(0)
        with open_output(file) as stream:
            stream.write(("".join(f"c {line}\n" for line in comments) + totals).encode())
            copyfileobj(body, stream)


def _encode_items(model: Model, formula: Formula, every_fact: bool) -> dict[tuple[int, int], int]:
    """Returns the literals that say that an item has a colour. Without `every_fact`, only those that were needed."""
    uses: list[dict[int, list[int]]] = [{} for _ in range(model.n_items)]  # by item and colour
    dropped, bounds = set(model.dropped()), model.bounds()
    for option in range(model.n_options):
        poll()
        if option in dropped:
            formula.add(-option - 1)
            continue
        for item, colour in model.entries(option):
            uses[item].setdefault(colour, []).append(option + 1)
    facts: dict[tuple[int, int], int] = {}
    for item, by_colour in enumerate(uses):
        plain = by_colour.pop(-1, [])
        if item < model.n_primary:
            formula.between(plain, *bounds.get(item, (1, 1)))
        elif every_fact or len(plain) + len(by_colour) > 1:
            facts.update(((item, colour), formula.any(options)) for colour, options in by_colour.items())
            formula._at_most_one(plain + [facts[item, colour] for colour in by_colour])
    return facts


def _encode_supports(model: Model, formula: Formula, facts: dict[tuple[int, int], int]) -> None:
    """Adds clauses that follow from those of the items, but let unit propagation settle facts much sooner.

    If a primary item must be covered, and all its options colour some item, then that has one of their colours.
    """
    optional = {item for item, (lower, _) in model.bounds().items() if not lower}
    for primary in range(model.n_primary):
        poll()
        options = model.options_of(primary)
        if primary in optional or not options:
            continue
        supports: dict[int, dict[int, list[int]]] = {x: {} for x, colour in model.entries(options[0]) if colour >= 0}
        for option in options:
            if not supports:
                break
            poll()
            colours = dict(model.entries(option))
            supports = {item: by_colour for item, by_colour in supports.items() if colours.get(item, -1) >= 0}
            for item, by_colour in supports.items():
                by_colour.setdefault(colours[item], []).append(option + 1)
        for item, by_colour in supports.items():
            formula.add(*(facts[item, colour] for colour in by_colour))
            for colour, literals in by_colour.items():
                formula.add(-facts[item, colour], *literals)


def _encode_constraints(problem: Definition, formula: Formula, facts: dict[tuple[int, int], int]) -> None:
    items, colours = (array("i", [fact[k] for fact in facts]) for k in (0, 1))
    by_column = dict(zip(problem._model.columns(items, colours), facts.values()))
    most = formula._clauses + MOST_CLAUSES

    def check_size() -> None:
        if formula._clauses > most:
            raise too_large(type(constraint).__name__)

    with Watcher(check_size):
        for constraint, columns in problem._rules:
            constraint.write_clauses(formula, [by_column.get(column, FALSE) for column in columns])
