"""The count of one shard, and its record in JSON. docs/long-runs.md describes the record."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from math import floor
from operator import index
from typing import Any

from dlx_core._errors import InputError

MOST_SHARDS = 100_000

_NAME = re.compile(r"\s*([0-9]{1,18})\s*/\s*([0-9]{1,18})\s*")
_FRACTION = re.compile(r"[0-9]{1,1000}(/[1-9][0-9]{0,999})?")


class Shard(int):
    """The number of solutions in shard `index` of `shards`, with what `merge` needs to check it.

    `problem` and `split` are hashes. A puzzle may give its solutions fractional weights, and then the shard's exact
    value is this integer plus its `fraction`.
    """

    index: int
    shards: int
    problem: str
    split: str
    fraction: Fraction

    def __new__(cls, value: int | Fraction, index: int, shards: int, problem: str, split: str) -> Shard:
        self = super().__new__(cls, floor(value))
        self.index, self.shards, self.problem, self.split = index, shards, problem, split
        self.fraction = Fraction(value % 1)
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Shard, (int(self) + self.fraction, self.index, self.shards, self.problem, self.split)

    def __repr__(self) -> str:
        return f"<shard {self.index}/{self.shards}: {Decimal(self)}>"  # str() refuses an int of over 4,300 digits

    def json(self) -> dict[str, Any]:
        """Plain data for `json.dumps`, which `merge` reads."""
        record: dict[str, Any] = {"count": int(self), "shard": f"{self.index}/{self.shards}"}
        if self.fraction:
            record["fraction"] = str(self.fraction)
        record.update(problem=self.problem, split=self.split)
        return {**record, "checksum": _checksum(record)}


def shard_numbers(shard: object) -> tuple[int, int]:
    """I and N, from "I/N" or (I, N)."""
    if isinstance(shard, str):
        if not (found := _NAME.fullmatch(shard)):
            raise InputError(f"a shard is written I/N, such as 0/12, and not {shard[:40]!r}")
        number, shards = map(int, found.groups())
    elif isinstance(shard, Sequence) and len(shard) == 2:
        number, shards = map(index, shard)
    else:
        raise TypeError('shard= takes a pair such as (0, 12), or a string such as "0/12"')
    if not 1 <= shards <= MOST_SHARDS:
        raise InputError(f"the number of shards must be from 1 to {MOST_SHARDS:,}")
    if not 0 <= number < shards:
        raise InputError(f"there is no shard {number}/{shards}: they are numbered from 0 to {shards - 1}")
    return number, shards


def from_record(record: Mapping[str, Any]) -> Shard | None:
    """The shard whose `json` that is, or None if it has been changed. The count may be a Decimal."""
    count, fraction = record.get("count"), record.get("fraction", "0")
    problem, split = record.get("problem"), record.get("split")
    if not (isinstance(count, int | Decimal) and isinstance(problem, str) and isinstance(split, str)):
        return None
    if not (isinstance(fraction, str) and _FRACTION.fullmatch(fraction)) or record.get("checksum") != _checksum(record):
        return None
    return Shard(int(count) + Fraction(fraction), *shard_numbers(record["shard"]), problem, split)


def weighted_sum(terms: Sequence[tuple[int | Fraction, Any]], index: int, shards: int) -> Shard:
    """The shard of a weighted sum of counts, from that shard of each."""
    problem = _hash(*(f"{weight}*{shard.problem}" for weight, shard in terms))
    split = _hash(*(shard.split for _, shard in terms)) if len(terms) != 1 else terms[0][1].split
    return Shard(sum(weight * int(shard) for weight, shard in terms), index, shards, problem, split)


def _checksum(record: Mapping[str, Any]) -> str:
    """It shows when a tool that has only floating point has rounded the count."""
    others = (record.get(key, "") for key in ("shard", "fraction", "problem", "split"))
    return _hash(Decimal(record["count"]), *others)[:16]


def _hash(*words: object) -> str:
    return hashlib.sha256(" ".join(map(str, words)).encode("utf-8", "surrogatepass")).hexdigest()
