"""The built-in kinds, by family. Each is the `KIND` of its module, which is imported only when it is asked for."""

from . import released_names

MODULES = {
    "slitherlink": "loops.slitherlink",
    "masyu": "loops.masyu",
    "simpleloop": "loops.simpleloop",
    "yajilin": "loops.yajilin",
    "numberlink": "loops.numberlink",
    "hashi": "loops.hashi",
    "slant": "loops.slant",
    "heyawake": "shading.heyawake",
    "nurikabe": "shading.nurikabe",
    "sudoku": "digits.sudoku",
    "jigsaw-sudoku": "digits.jigsaw_sudoku",
    "killer-sudoku": "digits.killer_sudoku",
    "kakuro": "digits.kakuro",
    "blockparty": "digits.blockparty",
    "skyscrapers": "digits.skyscrapers",
    "kenken": "digits.kenken",
    "shikaku": "regions.shikaku",
    "galaxies": "regions.galaxies",
    "akari": "placing.akari",
    "shakashaka": "placing.shakashaka",
    "fillomino": "regions.fillomino",
    "starbattle": "placing.starbattle",
    "queens": "placing.queens",
    "polyomino": "placing.polyomino.kind",
    "tiles": "placing.tiles.kind",
    "bigrams": "words.bigrams.kind",
}

FAMILIES = {
    "loops": "Loops and paths",
    "shading": "Shading",
    "regions": "Regions",
    "digits": "Digits",
    "placing": "Placing",
    "words": "Words",
}

# Other names that people use. A name from another package goes before these.
OTHER_NAMES = {
    "loopy": "slitherlink",
    "fences": "slitherlink",
    "mashu": "masyu",
    "pearl": "masyu",
    "simple-loop": "simpleloop",
    "yajirin": "yajilin",
    "arukone": "numberlink",
    "heyawacky": "heyawake",
    "rectangles": "shikaku",
    "filling": "fillomino",
    "jigsaw": "jigsaw-sudoku",
    "killer": "killer-sudoku",
    "cross-sums": "kakuro",
    "block-party": "blockparty",
    "bridges": "hashi",
    "hashiwokakero": "hashi",
    "gokigen": "slant",
    "towers": "skyscrapers",
    "keen": "kenken",
    "calcudoku": "kenken",
    "tentaisho": "galaxies",
    "lightup": "akari",
    "light-up": "akari",
    "star-battle": "starbattle",
    "n-queens": "queens",
    "pentominoes": "polyomino",
}

released_names.install()
