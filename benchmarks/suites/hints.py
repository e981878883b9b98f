"""Forced marks and hints on published puzzles that lack a few clues, and grades beside another generator's levels."""

import json
from argparse import ArgumentParser
from random import Random
from statistics import correlation, median

from ..harness import Bench, timed

LARGEST_SIDE = 10
CLUES_REMOVED = 3


def add_arguments(parser: ArgumentParser) -> None:
    kinds = ["sudoku", "slitherlink", "masyu", "kakuro", "heyawake", "nurikabe"]
    parser.add_argument("--kinds", nargs="+", default=kinds, metavar="KIND")


def loosened(name: str, text: str, question: str) -> str | None:
    """The status of "forced" or "hint", or None if the puzzle is too large or has too few clues."""
    import encoders

    kind = encoders.kind(name)
    puzzle = kind.parse(text)
    picture, switches = kind.render(puzzle), kind.switches(puzzle)
    cells = sorted({clue.cell for clue in switches[1]}) if switches else []
    if max(picture.rows, picture.cols) > LARGEST_SIDE or len(cells) <= CLUES_REMOVED:
        return None
    puzzle = kind.keep(puzzle, Random(0).sample(cells, len(cells) - CLUES_REMOVED))
    with timed():
        return (encoders.hint(kind, puzzle) if question == "hint" else encoders.solve(kind, puzzle, forced=True)).status


def difficulty(name: str, text: str) -> float:
    import encoders

    return encoders.grade(name, text).extras["difficulty"]


def _ranks(values: list[float]) -> list[float]:
    """Equal values share the mean of their ranks."""
    in_order = sorted(values)
    return [in_order.index(value) + in_order.count(value) / 2 for value in values]


def run(bench: Bench) -> None:
    data, rows = bench.args.shared / "data", []
    for name in bench.args.kinds:
        file = next(path for folder in ("puzzles", "genres") if (path := data / folder / f"{name}.jsonl").exists())
        texts = [json.loads(line)["puzzle"] for line in file.read_text().splitlines()]
        row: list[object] = []
        for question in "forced", "hint":
            runs = bench.each(loosened, [[name, text, question] for text in texts], [name, texts[0], question])
            times = [1000 * each.cpu for each in runs if not bench.finished(each, name) or each.value]
            row = [*(row or [name, len(times)]), *([median(times), max(times)] if times else ["-", "-"])]
        rows.append(row)
    header = ["kind", "puzzles", "forced, median", "worst", "hint, median", "worst"]
    bench.table("Forced marks and hints: CPU milliseconds", header, rows)

    graded, rows = [json.loads(line) for line in (data / "grades/graded.jsonl").read_text().splitlines()], []
    for name in dict.fromkeys(case["kind"] for case in graded):
        calls = [[name, case["puzzle"]] for case in graded if case["kind"] == name]
        runs, levels = (
            bench.each(difficulty, calls, calls[0]),
            [case["level"] for case in graded if case["kind"] == name],
        )
        if all(bench.finished(each, name) for each in runs):
            spearman = correlation(_ranks(levels), _ranks([each.value for each in runs]))
            rows.append([name, len(runs), spearman, max(each.cpu for each in runs)])
    bench.table("Grades", ["kind", "puzzles", "Spearman's correlation", "worst seconds"], rows)
