"""Writes gallery.md and its pictures: each kind's own example, solved. Run `python docs/make_gallery.py`."""

import argparse
from pathlib import Path

import encoders

DOCS = Path(__file__).parent
LARGER = {"tiles": DOCS.parent / "examples" / "tiles.txt"}  # one that has a monster
INTRODUCTION = """# Gallery

This page shows a solved puzzle of each [kind](puzzles.md), with its rules. Each picture is what
`dlx puzzle KIND INPUT --svg FILE` draws for the example that `dlx kinds KIND` gives, except that the tiles come from
`examples/tiles.txt`. The page is written by `python docs/make_gallery.py`.
"""
VARIANTS = """## Variant sudokus

The kind `sudoku` also reads [variant rules](variant-sudokus.md). These puzzles are `examples/variant-sudoku-9x9.txt`,
with thermometers, arrows, cages and dots, and `examples/variant-sudoku.txt`.

![A solved 9x9 variant sudoku](gallery/variant-sudoku-9x9.svg)

![A solved 4x4 variant sudoku](gallery/variant-sudoku.svg)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dictionary", type=Path, help="the word list for bigrams, if not the system's")
    dictionary = parser.parse_args().dictionary
    (DOCS / "gallery").mkdir(exist_ok=True)
    sections = [INTRODUCTION]
    for name in encoders.kinds():
        kind = encoders.kind(name)
        flags = {flag.name: dictionary for flag in kind.flags if flag.name == "dictionary"}
        result = encoders.solve(kind, LARGER.get(name, kind.example), **flags)
        (DOCS / "gallery" / f"{name}.svg").write_text(result.pictures()[0].svg(), encoding="utf-8")
        sections.append(f"## {name}\n\n{kind.rules}\n\n![A solved {name} puzzle](gallery/{name}.svg)\n")
    for name in "variant-sudoku-9x9", "variant-sudoku":
        result = encoders.solve("sudoku", DOCS.parent / "examples" / f"{name}.txt")
        (DOCS / "gallery" / f"{name}.svg").write_text(result.pictures()[0].svg(), encoding="utf-8")
    sections.append(VARIANTS)
    (DOCS / "gallery.md").write_text("\n".join(sections), encoding="utf-8")


if __name__ == "__main__":
    main()
