"""What is fuzzed. A target takes a scratch folder, and gives a function of bytes and some inputs to start from."""

import gzip
import io
import json
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import islice, product
from pathlib import Path

import encoders
from dlx_cli.input.transcript import Transcript
from dlx_core import GaveUp, InputError, Problem

Target = tuple[Callable[[bytes], None], list[bytes]]
EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
LIMITS = {"max_nodes": 200, "timeout": 1}
MORE_SEEDS = {
    "slitherlink": ["3x2t0:a2a3b", ".2.\n3.1\n", "Title\r\n2;2\r\n3;\r\n;3\r\n"],
    "masyu": ["3x3:BcWd", "1..\n..0\n...\n"],
    "sudoku": ["2x2:1b2d3_4f", "[Puzzle]\n" + "1..|...|...\n" + "...|...|...\n" * 8],
    "polyomino": ["[0-1][0-1]\nA 00 01\nB 00 10\n", "2x2x2 soma"],
    "queens": ["4 4\n- q - -\n- - - -\n- - - -\n- - - -\n"],
}


def _written(problem: Problem) -> bytes:
    problem.write(stream := io.BytesIO())
    return stream.getvalue()


def dlx_file(folder: Path) -> Target:
    def read(data: bytes) -> None:
        problem = Problem.read(io.BytesIO(data))
        try:
            text = _written(problem)
            assert _written(Problem.read(io.BytesIO(text))) == text
        except InputError as error:
            raise AssertionError("what was read cannot be written and read again") from error
        for engine in ("links", "learn"):
            assert all(map(problem.verify, problem.solutions(3, engine=engine, **LIMITS)))

    loop = _written(encoders.slitherlink.part(encoders.slitherlink.parse("1 2\n3 -\n"))[0].problem)
    graph = b"| dlx: loop\n00 02 | 01\n00 01:1\n02 01:1\n"
    rich = b"| comment\n2:3|a b 2|c | x y\na b x:red |5\na c y\na c x:red |7\n"
    return read, [loop, graph, rich, gzip.compress(rich), *(path.read_bytes() for path in EXAMPLES.glob("*.dlx"))]


def _flags(name: str, folder: Path) -> dict:
    if name != "bigrams":
        return {}
    (folder / "words").write_text("\n".join("".join(word) for n in (2, 4, 6) for word in product("ab", repeat=n)))
    return {"dictionary": folder / "words"}


def puzzle(name: str, folder: Path) -> Target:
    """Whatever is accepted can be drawn, and its answers obey the rules."""
    kind, flags = encoders.kind(name), _flags(name, folder)

    def read(data: bytes) -> None:
        for result in islice(encoders.results(kind, data, **LIMITS, **flags), 3):
            json.dumps(result.json())
            assert result.answer is None or kind.check(result.puzzle, result.answer) is None
            for picture in result.pictures():
                picture.text()

    texts = [kind.example, json.dumps({"id": 1, "puzzle": kind.example}), *MORE_SEEDS.get(name, ())]
    for path in sorted(EXAMPLES.glob("*.txt")):
        with suppress(InputError):
            next(encoders.results(kind, path, **LIMITS, **flags))
            texts.append(path.read_text(encoding="utf-8"))
    return read, [text.encode() for text in texts]


def answer(folder: Path) -> Target:
    """The first byte chooses a kind, and the rest is JSON for its rule check."""
    results = [encoders.solve(name, encoders.kind(name).example, **_flags(name, folder)) for name in encoders.kinds()]

    def read(data: bytes) -> None:
        try:
            value = json.loads(data[1:])
        except (ValueError, RecursionError):
            return
        result = results[data[0] % len(results)]
        result.kind.check(result.puzzle, value)

    return read, [bytes([k]) + json.dumps(result.answer).encode() for k, result in enumerate(results)]


def transcript(folder: Path) -> Target:
    """What `dlx decode` reads."""
    problem = Problem.parse("a b\na\nb\na b\n")

    def read(data: bytes) -> None:
        assert all(map(problem.verify, Transcript(io.BufferedReader(io.BytesIO(data)), problem).solutions()))

    return read, [b"a\nb\n\na b\n| not unique\n", b'{"options": [2]}\n{"status": "stopped", "count": 1}\n', b"12\n"]


def checkpoint(folder: Path) -> Target:
    """A checkpoint is refused, or it gives the right count."""
    problem, path = Problem([[("row", r), ("column", c)] for r in range(6) for c in range(6)]), folder / "checkpoint"
    with suppress(GaveUp):
        problem.count(checkpoint=path, max_nodes=100)

    def read(data: bytes) -> None:
        path.write_bytes(data)
        assert problem.count(checkpoint=path) == 720

    return read, [path.read_bytes()]


TARGETS: dict[str, Callable[[Path], Target]] = {
    "dlx": dlx_file,
    "answer": answer,
    "transcript": transcript,
    "checkpoint": checkpoint,
    **{name: partial(puzzle, name) for name in encoders.kinds()},
}
