MAX_SIDE: int

def minlex(
    grid: bytes, clues: bytes, height: int, width: int
) -> tuple[tuple[bool, tuple[int, ...], tuple[int, ...], tuple[int, ...]], int, int]: ...
