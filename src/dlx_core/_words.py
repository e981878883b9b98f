"""Spells values as words: the names that a DLX file can hold, and the comments below a solution."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Mapping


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


def comment_lines(description: Mapping[str, object]) -> list[str]:
    """A line such as `| cost: 3` or `| loop: 0,0 0,1 1,1 1,0` for each entry of `Problem.describe`."""
    lines = []
    for name, value in description.items():
        words = " ".join(map(_word, value)) if isinstance(value, list | tuple) else value
        lines.append(f"| {name}: {words}")
    return lines


def _word(value: object) -> str:
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
