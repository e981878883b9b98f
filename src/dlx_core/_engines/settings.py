"""Every setting of the engines, in one table. They change speed, never answers; tests vary them to prove it."""

from __future__ import annotations

import os
from typing import NamedTuple

from dlx_core._engines.links.search import KERNELS
from dlx_core._errors import InputError


class Settings(NamedTuple):
    kernel: str | None = None  # links: the bitset kernel, or "off"; by default $DLX_KERNEL, or else the fastest
    slice: int = 2_000_000  # work, in estimated nanoseconds, between looks at the clock and at signals
    lane_work: int = 500_000_000  # in bulk: the entries that one question's lanes may sweep, at 80 a nanosecond
    scouts: tuple[str, ...] = ("parts", "sums", "symmetry", "tree")  # auto: the kinds of structure that it looks for
    scouts_from: int = 5_000_000  # auto: the least work before it looks for structure; 0 also lifts all shares
    restart_conflicts: int = 50  # learn: the unit of the restart schedule
    first_reduction: int = 2000  # learn: conflicts before learned clauses are first thinned out
    tables: bool = True  # learn: compile suitable items into table constraints
    audit: bool = False  # learn: record every learned clause, for Learn.audit
    restart_dead_ends: int = 500  # restart: the unit of its schedule
    restart_from: int = 5_000_000  # restart: the further work, after the head start of links, before it joins a race
    effect_chunks: int = 4_000_000  # restart: the allowance for the effects of options, in chunks of 16 bytes
    cache: int | None = None  # memo: the cap on its cache in bytes; by default $DLX_CACHE_MB megabytes, or 1000

    def cache_bytes(self) -> int:
        if self.cache is not None:
            return self.cache
        text = os.environ.get("DLX_CACHE_MB", "").strip() or "1000"
        if not (text.isascii() and text.isdigit() and len(text) < 10 and int(text)):
            raise InputError(f"DLX_CACHE_MB must be a whole number of megabytes from 1 to 999999999, not {text!r}")
        return int(text) * 10**6

    def kernel_number(self) -> int | None:
        name = self.kernel or os.environ.get("DLX_KERNEL") or KERNELS[-1]
        if name != "off" and name not in KERNELS:
            raise InputError(f"the kernel {name!r} is not available: this machine has {', '.join(KERNELS)} and off")
        return None if name == "off" else KERNELS.index(name)
