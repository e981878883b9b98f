"""Decides which kind of evidence there is, and makes it."""

from __future__ import annotations

import json
import os
from hashlib import sha256
from typing import NamedTuple

from dlx_core._certify import proof
from dlx_core._certify.folder import FORMULA, PROOF, WEIGHTS, Folder, formula_title
from dlx_core._definition import Definition
from dlx_core._entries import Solution
from dlx_core._errors import GaveUp, InputError
from dlx_core._format import cnf, writing
from dlx_core._questions.methods import Questions
from dlx_core._questions.refutation import Refutation
from dlx_core._runtime.budget import Budget
from dlx_core.files import open_output


class Certificate(NamedTuple):
    """What `certify` found, and which evidence it wrote."""

    count: int  # type: ignore[assignment]  # 0, 1, or 2 for two or more
    method: str | None  # "weights" or "drat", or None if there are two solutions and so no evidence
    solutions: list[Solution]
    files: list[str]  # the paths of the evidence


def certify(problem: Questions, path: str | os.PathLike[str], budget: Budget) -> Certificate:
    definition, stats = problem._definition(), budget.stats
    title = formula_title(_digest(definition, budget))
    with Folder(os.fspath(path), title) as folder:
        try:
            with budget.watching():
                cnf.check_constraints(definition)
            proof.check_installed()
        except (InputError, ImportError):  # no proof can be written, so a long search would be in vain
            if (weights := _weights(problem, budget)) is None:
                raise
            solutions: list[Solution] = []
        else:
            with budget.question() as limits:
                solutions = problem._at_most("certify", 2, {**limits})
            if len(solutions) == 2:
                return Certificate(2, None, solutions, [])
            stats.complete, stats.done, stats.seconds_left = False, None, None  # the evidence is still to be made
            weights = None if solutions else _weights(problem, budget)
        if weights is not None:
            _write_weights(definition, weights, folder.draft(WEIGHTS))
            found = Certificate(0, "weights", [], folder.publish(WEIGHTS))
        else:
            blocking = _blocking_clause(definition, solutions[0]) if solutions else None
            with budget.watching():
                cnf.write(definition, folder.draft(FORMULA), title, blocking)
            proof.write(folder.draft(FORMULA), folder.draft(PROOF), len(definition.options), bool(solutions), budget)
            found = Certificate(len(solutions), "drat", solutions, folder.publish(FORMULA, PROOF))
    stats.complete, stats.done, stats.seconds_left, stats.seconds = True, 1.0, 0.0, budget.elapsed()
    budget.publish()
    return found


def _digest(problem: Definition, budget: Budget) -> str | None:
    """Identifies the problem by its DLX file, if it can be written as one within the limits."""
    digest = sha256()
    try:
        for number, line in enumerate(writing.lines(problem, ()), 1):
            digest.update(f"{line}\n".encode("utf-8", "surrogatepass"))
            if not number % 4096:
                budget.check()
    except (ValueError, GaveUp):  # the next check gives up again, once the folder has been cleared
        return None
    return digest.hexdigest()


def _weights(problem: Questions, budget: Budget) -> Refutation | None:
    with budget.side_question() as limits:
        return problem.refutation(**limits)


def _write_weights(problem: Definition, found: Refutation, path: str) -> None:
    words = writing.spelling_of(problem).item_words
    weights = {word: found.weights.get(item, 0) for word, item in zip(words, problem._names)}
    with open_output(path) as stream:
        stream.write(json.dumps({"modulus": found.modulus, "weights": weights}, indent=1).encode() + b"\n")


def _blocking_clause(problem: Definition, solution: Solution) -> list[int]:
    """A clause that is false for this solution, and for no other.

    Another solution lacks one of these options, or else has more. It cannot have one more option for an item that is
    covered a fixed number of times, so in most problems the clause names only the options of the solution.
    """
    model, chosen = problem._model, set(solution)
    clause = [-option - 1 for option in solution]
    loose = {item for item, (lower, upper) in model.bounds().items() if lower < upper}
    for option in range(model.n_options) if loose else ():
        primary = {item for item, _ in model.entries(option) if item < model.n_primary}
        if option not in chosen and primary and primary <= loose:
            clause.append(option + 1)
    return clause
