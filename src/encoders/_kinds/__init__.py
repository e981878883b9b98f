"""The built-in kinds, by family. Each is the `KIND` of its module, which is imported only when it is asked for."""

from . import released_names

MODULES = {
    "slitherlink": "loops.slitherlink",
    "masyu": "loops.masyu",
    "simpleloop": "loops.simpleloop",
    "yajilin": "loops.yajilin",
    "numberlink": "loops.numberlink",
    "heyawake": "shading.heyawake",
    "sudoku": "digits.sudoku",
    "jigsaw-sudoku": "digits.jigsaw_sudoku",
    "killer-sudoku": "digits.killer_sudoku",
    "kakuro": "digits.kakuro",
    "blockparty": "digits.blockparty",
    "shikaku": "regions.shikaku",
    "starbattle": "placing.starbattle",
    "queens": "placing.queens",
    "polyomino": "placing.polyomino.kind",
    "tiles": "placing.tiles.kind",
    "bigrams": "words.bigrams.kind",
}

released_names.install()
