"""Spells any hashable values as distinct words that a DLX file can hold."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable


def distinct_words(values: Iterable[Hashable], banned: str = "") -> list[str]:
    """A string that is already a word stays. In the others `_` replaces what is banned, and `~2` settles a clash."""
    unfit = re.compile(f"[\\0 \\t-\\r\\ud800-\\udfff{re.escape(banned)}]|^$")
    values = list(values)
    taken = {value for value in values if isinstance(value, str) and not unfit.search(value)}
    kept = frozenset(taken)
    clashes: dict[str, int] = {}
    words = []
    for value in values:
        if isinstance(value, str) and value in kept:
            words.append(str.__str__(value))  # an enumeration of strings would print its own name otherwise
            continue
        word = stem = unfit.sub("_", _plain(value))
        while word in taken:
            clashes[stem] = clashes.get(stem, 1) + 1
            word = f"{stem}~{clashes[stem]}"
        taken.add(word)
        words.append(word)
    return words


def _plain(value: object) -> str:
    if isinstance(value, tuple):
        return ",".join(map(_plain, value))
    if isinstance(value, frozenset):  # its order depends on the hash seed
        return ",".join(sorted(map(_plain, value)))
    return str(value)
