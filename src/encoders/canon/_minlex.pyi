from collections.abc import Callable

def minlex(
    grid: bytes, clues: bytes, height: int, width: int, poll: Callable[[], None]
) -> tuple[tuple[bool, tuple[int, ...], tuple[int, ...], tuple[int, ...]], int, int]: ...
