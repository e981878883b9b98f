"""Records what a release promises to keep: its public names, its encodings, and the files that its users stored.

To pin a release, install it in an environment of its own and run `python tests/recording.py COMMIT SHARED_FOLDER` with
that Python. This writes `tests/release/COMMIT`, which is never changed afterwards.
"""

import hashlib
import inspect
import io
import json
import pickle
import re
import sys
import tempfile
import warnings
from importlib import import_module
from operator import attrgetter
from pathlib import Path

from command import spawn
from problems import cycles, dominoes, grid_edges, queens

import encoders
from dlx_core import Builder, Constraint, GaveUp, InputError, NoCycle, Problem, Stats
from encoders import canon

EXAMPLES = Path(__file__).parents[1] / "examples"
MODULES = [
    "dlx_cli",
    "dlx_core",
    "dlx_core.files",
    "encoders",
    "encoders.canon",
    "encoders.kit",
    "encoders.kit.puzzlink",
    "encoders.kit.tatham",
]
WORDS = "care mend came rend dome some line lime mine ream reed deed seed me re ca am do so li ne"

# The public surface


def public_names(module):
    if hasattr(module, "__all__"):
        return module.__all__
    defined = (name for name, value in vars(module).items() if getattr(value, "__module__", None) == module.__name__)
    return [name for name in (*defined, *filter(str.isupper, vars(module))) if name[0] != "_" and len(name) > 1]


def parameters(function):
    """For each parameter its name, its kind and, if it has one, its default."""
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):
        return None
    return [
        [name, parameter.kind.name, *([] if parameter.default is parameter.empty else [repr(parameter.default)])]
        for name, parameter in signature.parameters.items()
        if not name.startswith("_")
    ]


def python_surface():
    """From each dotted public name to its parameters, or to None if it is not called."""
    surface = {}
    for module in map(import_module, MODULES):
        for name in public_names(module):
            value = getattr(module, name)
            surface[f"{module.__name__}:{name}"] = parameters(value)
            if inspect.isclass(value):
                for base in value.__mro__:
                    if base.__module__.startswith(("dlx_core", "encoders")):
                        for member in sorted(vars(base)):
                            if not member.startswith("_"):
                                surface[f"{module.__name__}:{name}.{member}"] = parameters(getattr(value, member))
    return surface


def named(name):
    """What a name of `python_surface` stands for."""
    module, _, path = name.partition(":")
    return attrgetter(path)(import_module(module))


def flags_in(help_text):
    """The flags that a help text lists."""
    listed = re.findall(r"^  (-[-\w]+(?:, -[-\w]+)?)", help_text, re.MULTILINE)
    return sorted(flag for flags in listed for flag in flags.split(", "))


def command_surface():
    commands = re.findall(r"^  (\w+)", spawn("--help").out.partition("Commands:")[2], re.MULTILINE)
    lines = ["", *commands, *(f"puzzle {name}" for name in encoders.kinds() if encoders.kind(name).flags)]
    return {line: flags_in(spawn(*line.split(), "--help").out) for line in lines}


def kind_surface(kind):
    return {
        "flags": {flag.name: [flag.type.__name__, flag.default] for flag in kind.flags},
        "reads": [known.name for known in kind.formats],
        "writes": [known.name for known in kind.formats if known.write],
    }


# Encodings


def blank(rows, cols):
    return f"{rows} {cols}\n" + ("- " * cols + "\n") * rows


def example(name):
    return (EXAMPLES / f"{name}.txt").read_text()


def without_clues(text):
    """A grid with its first block emptied; any regions stay."""
    header, *rows = text.splitlines()
    height, width = map(int, header.split()[:2])
    return blank(height, width) + "".join(f"{row}\n" for row in rows[height:])


def puzzles():
    """Each puzzle to encode: its kind, its text, its flags and the part."""
    for name in encoders.kinds():
        if name != "bigrams":
            yield name, encoders.kind(name).example, {}, 1
    for name in "slitherlink", "masyu", "simpleloop", "yajilin":
        for text in example(name), blank(1, 1), blank(2, 2), blank(3, 5), blank(6, 4), blank(32, 33):
            yield name, text, {}, 1
    for name, size in ("slitherlink", (12, 9)), ("masyu", (10, 12)), ("sudoku", (6, 6)), ("sudoku", (12, 12)):
        yield name, encoders.kind(name).write(encoders.generate(name, *size, seed=1)), {}, 1
    yield "slitherlink", "4 0 -\n- ? 3\n", {}, 1
    yield "slitherlink", "3 3\n3 - 3\n- 0 -\n1 2 1\n", {}, 1
    yield "masyu", "4 4\nw - b -\n- w w -\nb - - w\n- - - b\n", {}, 1
    yield "simpleloop", "3 4\nx - - -\n- - x -\n- - - -\n", {}, 1
    yield "yajilin", "5 5\n1e - - - -\n- - x - -\n- - - - 0w\n- 2n - - -\n0s - - - 1n\n", {}, 1
    for text in (
        example("numberlink"),
        "1 2\n1 1\n",
        "3 4\n1 - - 2\n- 7 - -\n1 - 7 2\n",
        "2 40\n5" + " -" * 39 + "\n" + "- " * 39 + "5",
    ):
        yield "numberlink", text, {}, 1
    for flags in {}, {"diagonals": True}:
        for text in example("sudoku"), blank(4, 4), blank(9, 9), blank(16, 16):
            yield "sudoku", text, flags, 1
        for name in "jigsaw-sudoku", "killer-sudoku":
            yield name, example(name), flags, 1
        yield "jigsaw-sudoku", without_clues(example("jigsaw-sudoku")), flags, 1
        yield "killer-sudoku", "4 4\n3 - - -\n- - 7 -\n- - - -\n- - - -\na a - -\n- - b b\n- - - -\n- - - -\n", flags, 1
    for box in "3x2", "1x6":
        yield "sudoku", blank(6, 6), {"box": box}, 1
        yield "killer-sudoku", example("killer-sudoku"), {"box": box}, 1
    yield "sudoku", "3x2:a1b2zd6", {}, 1
    yield "sudoku", "1..#\n....\n..2.\n#...\n00..\n00..\n..11\n..1.\n", {"format": "knuth-general"}, 1
    yield "kakuro", example("kakuro"), {}, 1
    yield "kakuro", "3 3\n- - -\n- 0 0\n- 0 0\n", {}, 1
    yield "kakuro", "3 4\n- 4, - 17,\n,15 0 0 0\n- 0 0 0\n", {}, 1
    yield "blockparty", without_clues(example("blockparty")), {}, 1
    yield "blockparty", "2 3\n- - -\n- 2 -\na a b\nc c c\n", {}, 1
    for text in example("shikaku"), "2 3\n? - -\n- - 2\n", "3 3\n- - -\n- 9 -\n- - -\n":
        yield "shikaku", text, {}, 1
    regions = "".join(" ".join(str(r // 3 * 3 + c // 3) for c in range(9)) + "\n" for r in range(9))
    yield "starbattle", example("starbattle"), {}, 1
    yield "starbattle", "4 4 1\na a b b\na # b b\nc c d d\nc c d d\n", {}, 1
    for stars in 1, 2:
        yield "starbattle", "9 9\n" + regions, {"stars": stars}, 1
    for text in "1", "5", "30", "Q - - - -\n- - - - -\n- x - - -\n- - - - x\n- - - - -\n":
        yield "queens", text, {}, 1
    for text in (
        example("pentominoes-ring"),
        example("slothouber-graatsma"),
        "3x20 pentominoes",
        "3x3x3 soma",
        "4x4 dominoes any",
        "4x7 tetrominoes one-sided",
        "3x4 L3 x1-4 + I2 any + O4 optional",
        "[0-2][0-3] 04s\n2:6|D 00 01\n0:4|L 0[01] 10\n",
    ):
        for flags in {}, {"up_to_symmetry": True}:
            yield "polyomino", text, flags, 1
    yield "polyomino", "4x5", {"pieces": "L4 any"}, 1
    yield "tiles", example("tiles"), {}, 1
    for part in 1, 2:
        yield "tiles", "".join(f"Tile {k}:\n...\n.#.\n...\n\n" for k in range(1, 5)), {}, part
    for size, flags in ("2x2", {"max_blanks": 0}), ("3x3", {}), ("2x3", {"min_blanks": 0, "max_blanks": 1}):
        yield "bigrams", size, {"dictionary": WORDS, **flags}, 1


def command_words(kind, text, flags, folder):
    """The kind, the input and the flags, as they follow a command. The files that they name are put in `folder`."""
    (folder / "puzzle.txt").write_text(text, encoding="utf-8")
    words = [kind, str(folder / "puzzle.txt")]
    for name, value in flags.items():
        if name == "dictionary":
            (folder / "words.txt").write_text(value.replace(" ", "\n"))
            value = folder / "words.txt"
        words.append("--" + name.replace("_", "-"))
        if value is not True:
            words.append(str(value))
    return words


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def problem_digest(problem):
    stream = io.BytesIO()
    problem.write(stream)
    return digest(stream.getvalue().decode())


def succeeded(*words, status=0, **keywords):
    done = spawn(*words, **keywords)
    assert done.status == status, (words, done)
    return done


def encodings(folder):
    for kind, text, flags, part in puzzles():
        written = succeeded("encode", *command_words(kind, text, flags, folder), "--part", str(part)).out
        yield {"kind": kind, "text": text, "flags": flags, "part": part, "digest": digest(written)}


def published_puzzles(shared):
    """Eight puzzles of each kind, from the smallest to the largest. Only their names and digests are recorded."""
    for file in sorted((shared / "data/puzzles").glob("*.jsonl")):
        if file.stem != "formats":
            cases = [json.loads(line) for line in file.read_text().splitlines()]
            for place in sorted({k * (len(cases) - 1) // 7 for k in range(8)}):
                yield encoders.kind(file.stem), cases[place]


def published_digest(kind, case):
    return problem_digest(kind.part(kind.parse(case["puzzle"]))[0].problem)


# What users stored


class NoTwoAdjacent(Constraint):
    """A user's constraint. Pickles name this module, and checkpoints hash what the class holds."""

    def __init__(self, facts):
        self.facts = facts

    def holds(self, true):
        return not any(k + 1 in true for k in true)


def problems():
    builder = Builder()
    cells, pairs = builder.secondary("cell", 9), builder.primary("pair", 8)
    patterns = [[Builder.PLAIN, a, b] for a in range(3) for b in range(3) if a != b]
    builder.stamp(list(zip(pairs, cells[:-1], cells[1:])), patterns)
    edges = grid_edges(3, 3)
    lamps = [{("lamp", k): None, k: state} for k in range(12) for state in ("on", "off")]
    return {
        "queens": queens(9),
        "dominoes": dominoes(6, 6),
        "loop": cycles(grid_edges(5, 5)),
        "no-cycle": Problem(
            [{k: None, edge: on} for k, edge in enumerate(edges) for on in (0, 1)],
            secondary=edges,
            constraints=[NoCycle({edge: edge for edge in edges})],
        ),
        "bounds-costs-labels": Problem(
            [["a", "b"], ["a"], ["b"]] * 5, bounds={"a": (1, None), "b": (2, 4)}, costs=range(15), labels="abc" * 5
        ),
        "built": builder.build(),
        "read": Problem.parse("| a comment\n2:5|a 1:4|b | x\n" + "a   x:1\nb x:2\na b\na\nb\n" * 3),
        "own-constraint": Problem(
            lamps, secondary=range(12), constraints=[NoTwoAdjacent([(k, "on") for k in range(12)])]
        ),
    }


def problem_summary(problem):
    names = "options", "primary", "secondary", "costs", "labels"
    parts = [list(getattr(problem, name) or ()) for name in names]
    first = problem.first(engine="links")
    return {
        "content": digest(repr([*parts, dict(problem.bounds), problem.option_text(0)])),
        "count": problem.count(),
        "description": repr(problem.describe(first)),
    }


def results():
    for name in encoders.kinds():
        if name == "bigrams":
            yield encoders.solve(name, "2x2", dictionary=WORDS.split(), max_blanks=0, unique=True)
        else:
            yield encoders.solve(name, encoders.kind(name).example, unique=True)
    yield encoders.solve("slitherlink", "3 0 -\n- - -\n- 2 -\n", explain=True)
    yield encoders.solve("queens", "6", count=True)
    yield encoders.solve("polyomino", "4x4 dominoes any", up_to_symmetry=True)
    yield from encoders.results("sudoku", example("sudokus") + "1" * 80, unique=True)


def result_summary(result):
    summary = {"json": result.json(), "pictures": len(result.pictures())}
    if result.puzzle is not None:
        summary["problem"] = problem_digest(result.kind.part(result.puzzle)[0].problem)
    return json.loads(json.dumps(summary))


def other_values():
    try:
        queens(8).is_unique(max_nodes=5)
    except GaveUp as error:
        gave_up = error
    return {
        "gave up": gave_up,
        "input error": InputError("a cause", "a file", 3),
        "estimate": queens(6).estimate(),
        "canonical": canon.canonical(encoders.sudoku.example),
        "picture": encoders.solve("masyu", example("masyu")).picture(),
    }


def puzzle_problems():
    """Their constraints name the points of a lattice through a class of `encoders`."""
    kinds = map(encoders.kind, ["slitherlink", "masyu", "simpleloop", "yajilin", "numberlink"])
    return {kind.name: kind.encode(kind.parse(kind.example)).problem for kind in kinds}


def puzzle_counts():
    """Counts to leave half done: the kind, the text and the flags."""
    yield "queens", "9", {}
    yield "polyomino", "4x15 pentominoes", {"up_to_symmetry": True}
    yield "slitherlink", "4 4\n- - - -\n- 2 - -\n- - - -\n- - - 1\n", {}
    yield "masyu", "5 6\n- - - - - -\n- w - - - -\n- - - - - -\n- - - b - -\n- - - - - -\n", {}
    yield "sudoku", "6 6\n1 2 3 4 5 6\n4 5 6 1 2 3\n" + ("- " * 6 + "\n") * 4, {}
    yield "numberlink", "4 5\n1 - - - -\n- - 2 - -\n- - - - 1\n2 - - - -\n", {}
    yield "kakuro", "3 3\n- - -\n- 0 0\n- 0 0\n", {}


def half_done(path):
    record = json.loads(path.read_text())
    assert int(record["count"]) and record["stacks"], record
    path.unlink()
    return record


def checkpoints(folder):
    path = folder / "count.checkpoint"
    for name, problem in problems().items():
        stats = Stats()
        count = problem.count(engine="links", forbidden=[2], stats=stats)
        try:
            problem.count(engine="links", forbidden=[2], max_nodes=stats.nodes * 2 // 3, checkpoint=path)
        except GaveUp:
            yield {"problem": name, "count": count, "checkpoint": half_done(path)}
    for kind, text, flags in puzzle_counts():
        words = ["puzzle", *command_words(kind, text, flags, folder), "--count", "--engine", "links", "--jobs", "1"]
        whole = succeeded(*words, "--stats")
        nodes = int(re.search(r"nodes: (\d+)", whole.err)[1])
        succeeded(*words, "--max-nodes", str(nodes // 2), "--checkpoint", str(path), status=3)
        yield {"kind": kind, "text": text, "flags": flags, "count": int(whole.out), "checkpoint": half_done(path)}


def solver_output(folder):
    for name in encoders.kinds():
        text, flags = encoders.kind(name).example, {}
        if name == "bigrams":
            text, flags = "2x2", {"dictionary": WORDS, "max_blanks": 0}
        words = command_words(name, text, flags, folder)
        problem = succeeded("encode", *words).out
        outputs = [succeeded("solve", "-", *style, stdin=problem).out for style in ([], ["--json"])]
        decoded = succeeded("decode", *words, "--json", stdin=outputs[0]).json
        yield {"kind": name, "text": text, "flags": flags, "outputs": outputs, "decoded": decoded}


def generated():
    for name, size in ("slitherlink", 7), ("masyu", 8), ("sudoku", 9), ("sudoku", 6):
        for seed, symmetry in (1, "none"), (2, "rotate"):
            text = encoders.kind(name).write(encoders.generate(name, size, seed=seed, symmetry=symmetry))
            yield {"kind": name, "size": size, "seed": seed, "symmetry": symmetry, "text": text}


def record(release, shared, scratch):
    def write_lines(name, records):
        (release / f"{name}.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))

    def write_pickle(name, value):
        (release / f"{name}.pickle").write_bytes(pickle.dumps(value))

    release.mkdir()
    write_lines("names", ({"name": name, "parameters": value} for name, value in python_surface().items()))
    write_lines("commands", ({"command": line, "flags": flags} for line, flags in command_surface().items()))
    write_lines("kinds", ({"kind": name, **kind_surface(encoders.kind(name))} for name in encoders.kinds()))
    write_lines("encodings", encodings(scratch))
    write_lines(
        "published",
        ({"id": case["id"], "digest": published_digest(kind, case)} for kind, case in published_puzzles(shared)),
    )
    write_lines("checkpoints", checkpoints(scratch))
    write_lines("solver-output", solver_output(scratch))
    write_lines("generated", generated())
    write_pickle("problems", problems())
    write_lines("problems", ({"name": name, **problem_summary(problem)} for name, problem in problems().items()))
    found = list(results())
    write_pickle("results", found)
    write_lines("results", map(result_summary, found))
    write_pickle("others", other_values())
    write_pickle("puzzle-problems", puzzle_problems())


if __name__ == "__main__":
    import recording  # pickles must name this module, not __main__

    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as scratch:
        recording.record(Path(__file__).parent / "release" / sys.argv[1], Path(sys.argv[2]), Path(scratch))
