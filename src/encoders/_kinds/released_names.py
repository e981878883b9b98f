"""Lets stored pickles open. A pickle names the module of each class, and a release had these classes elsewhere."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# From a module of a release, to the module that now holds its classes. Both are relative to this package.
_MOVED = {
    "slitherlink": ".loops.slitherlink",
    "masyu": ".loops.masyu",
    "simpleloop": ".loops.simpleloop",
    "yajilin": ".loops.yajilin",
    "numberlink": ".loops.numberlink",
    "_board": "..kit._board",
    "_lattice": "..kit._rules.graphs",
    "sudoku": ".digits.sudoku",
    "jigsaw_sudoku": ".digits.jigsaw_sudoku",
    "killer_sudoku": ".digits.killer_sudoku",
    "kakuro": ".digits.kakuro",
    "blockparty": ".digits.blockparty",
    "_digits": ".digits",
    "_digits.puzzle": ".digits.puzzle",
    "shikaku": ".regions.shikaku",
    "starbattle": ".placing.starbattle",
    "queens": ".placing.queens",
    "polyomino": ".placing.polyomino.kind",
    "_polyomino": ".placing.polyomino",
    "_polyomino.shapes": ".placing.polyomino.shapes",
    "tiles": ".placing.tiles.kind",
    "bigrams": ".words.bigrams.kind",
    "_bigrams": ".words.bigrams",
    "_bigrams.words": ".words.bigrams.words",
}
_RENAMED = {"_PointNames": "PointNames", "_name": "knuth_name"}


class _Forwarder:
    """An import hook, which makes each old module as one that hands on the new module's classes."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        moved = _MOVED.get(name.removeprefix(f"{__package__}.")) if name.startswith(f"{__package__}.") else None
        return moved and ModuleSpec(name, self, loader_state=moved, is_package=True)  # type: ignore[arg-type, return-value]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        new = import_module(module.__spec__.loader_state, __package__)
        module.__getattr__ = lambda name: getattr(new, _RENAMED.get(name) or name)


def install() -> None:
    """Add the hook after Python's own, so that it is asked only for modules that do not exist."""
    sys.meta_path.append(_Forwarder())
