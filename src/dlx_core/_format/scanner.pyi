from collections.abc import Sequence

from dlx_core._model import Draft

class Scanner(Draft):
    names: Sequence[str]
    palette: Sequence[str]
    n_primary: int
    bounds: dict[int, tuple[int, int]]
    verbatim: dict[int, str]
    directives: list[tuple[int, list[str]]]
    line: int
    item_line: int
    first_dropped: int
    def __init__(self, file: str) -> None: ...
    def scan(self, lines: bytes) -> None: ...
