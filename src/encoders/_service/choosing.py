"""Chooses among the questions that `dlx puzzle` can ask."""

from __future__ import annotations

from dlx_core import InputError

from .solving import Answers, Cheapest, Count, Sample, Solving, Unique


def solving_question(
    limit: int | None,
    unique: bool,
    count: bool,
    sample: int | None,
    cheapest: int | None,
    explain: bool,
    forced: bool = False,
    redundant: bool = False,
) -> Solving:
    """Return the question that the keywords of `encoders.results`, or the flags of `dlx puzzle`, ask."""
    if [limit != 1, bool(unique), bool(count), sample is not None, cheapest is not None].count(True) > 1:
        raise InputError("ask only one of limit, unique, count, sample and cheapest")
    if (forced or redundant) and (forced == redundant or limit != 1 or count or sample or cheapest):
        raise InputError("ask only one of forced, redundant, limit, count, sample and cheapest")
    for number in limit, sample, cheapest:
        if number is not None and number < 1:
            raise InputError("ask for at least one answer")
    if forced:
        from .marks.forced import Forced

        return Forced(explain)
    if redundant:
        from .redundancy import Redundant

        return Redundant(explain)
    if unique:
        return Unique(explain)
    if count:
        return Count(explain)
    if sample is not None:
        return Sample(sample, explain)
    if cheapest is not None:
        return Cheapest(cheapest, explain)
    return Answers(limit, explain)
