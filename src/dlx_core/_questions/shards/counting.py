"""Counts one shard."""

from __future__ import annotations

from dlx_core._errors import InputError
from dlx_core._questions import enumeration
from dlx_core._questions.shards.planning import WHOLE, plan
from dlx_core._runtime.parallel import resuming
from dlx_core._runtime.parallel.checkpoint import Label, Saved
from dlx_core._runtime.parallel.fingerprint import fingerprint
from dlx_core._runtime.run import Run
from dlx_core._shard import Shard, shard_numbers


def count(run: Run, shard: object) -> Shard:
    """The run must have no seed, which would change what a path means."""
    index, shards = shard_numbers(shard)
    if run.arguments.engine in ("memo", "learn"):
        raise InputError(f"the {run.arguments.engine} engine cannot count a shard: use links or auto")
    with run:
        return _count(run, index, shards)


def _count(run: Run, index: int, shards: int) -> Shard:
    """A checkpoint holds the shard's work, so a count that is resumed needs no new plan."""
    arguments, cache = run.arguments, run.cache
    problem = fingerprint(cache.model, cache.rules, arguments.chosen, arguments.forbidden, "a shard")
    label = Label(problem, f"{index}/{shards}")
    saved = None if arguments.checkpoint is None else resuming.read(run, label)
    if saved is None:
        split, start = plan(run, index, shards)
        saved = Saved(label._replace(split=split), start, 0)
    if saved.label.split != WHOLE:
        run.keep_to("links")
    if arguments.checkpoint is not None:
        found = resuming.go_on(run, enumeration.search_count, saved)
    else:
        found = _without_checkpoint(run, saved)
    return Shard(found, index, shards, problem, saved.label.split)


def _without_checkpoint(run: Run, saved: Saved) -> int:
    start = saved.progress
    run.stats.count = start.found
    if not start.stacks:
        run.finish()
        return start.found
    if saved.label.split != WHOLE:
        run.team.go_on_from(start)
    return enumeration.search_count(run)
