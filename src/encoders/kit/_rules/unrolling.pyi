from collections.abc import Callable, Hashable
from typing import Any

from .rule import Ints

MOST_MOVES: int

class Steps:
    def __init__(self, step: Callable[[Any, int], Hashable | None], words: str) -> None: ...
    def unroll(
        self, start: Hashable, accepts: Callable[[Any], object], domains: list[list[int]], keep_broken: bool
    ) -> Ints: ...
