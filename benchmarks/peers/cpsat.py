"""Every puzzle by OR-Tools CP-SAT on one worker."""

from . import digits, paths, placing, tiles
from .model import Model

MODELS = {
    "slitherlink": paths.slitherlink,
    "masyu": paths.masyu,
    "simpleloop": paths.simpleloop,
    "yajilin": paths.yajilin,
    "numberlink": paths.numberlink,
    "sudoku": digits.sudoku,
    "jigsaw-sudoku": digits.jigsaw_sudoku,
    "killer-sudoku": digits.killer_sudoku,
    "kakuro": digits.kakuro,
    "blockparty": digits.blockparty,
    "shikaku": placing.shikaku,
    "starbattle": placing.starbattle,
    "tiles": tiles.tiles,
}
KINDS = tuple(MODELS)


def solve(kind: str, text: str, wanted: int = 2) -> list:
    """Up to `wanted` different answers."""
    built = MODELS[kind](text)
    answers: list = []
    for model in [built] if isinstance(built, Model) else built:
        answers += model.answers(wanted - len(answers))
        if len(answers) == wanted:
            break
    return answers
