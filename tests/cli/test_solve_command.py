"""The commands on DLX files."""

import gzip
import json
from decimal import Decimal

import pytest
from command import KNUTH, NONE, TWINS, queens

COSTS = "a b\na |1\nb |2\na b |2\n"
SQUARE = "00 02 20 22 | 01 10 12 21\n00 01:1 10:1\n02 01:1 12:1\n20 10:1 21:1\n22 12:1 21:1\n"


@pytest.mark.parametrize(
    ("text", "flags", "status", "out"),
    [
        (KNUTH, "", 0, "c e\na d f\nb g\n"),
        (KNUTH, "--unique", 0, "c e\na d f\nb g\n| unique\n"),
        (TWINS, "--all", 0, "a\nb\n\na b\n"),
        (TWINS, "--all --limit 1", 0, "a\nb\n"),
        (TWINS, "--unique", 1, "a\nb\n\na b\n| not unique\n"),
        (TWINS, "--count", 0, "2\n"),
        (NONE, "--count", 0, "0\n"),
        (NONE, "", 1, "| no solution\n"),
        (NONE, "--all", 1, "| no solution\n"),
        (NONE, "--unique", 1, "| no solution\n"),
        (NONE, "--sample 2", 1, "| no solution\n"),
        (COSTS, "--cheapest 5", 0, "a b |2\n| cost: 2\n\na |1\nb |2\n| cost: 3\n"),
        ("0:1|a\n", "--all", 0, "| no options\n"),
    ],
)
def test_plain_output(dlx, text, flags, status, out):
    assert dlx("solve", "-", *flags.split(), stdin=text) == (status, out, "")


@pytest.mark.parametrize(
    ("text", "flags", "solutions", "last"),
    [
        (TWINS, "", [[0, 1]], {"status": "stopped", "count": 1}),
        (TWINS, "--all", [[0, 1], [2]], {"status": "complete", "count": 2}),
        (TWINS, "--limit 3", [[0, 1], [2]], {"status": "complete", "count": 2}),
        (TWINS, "--count", [], {"status": "complete", "count": 2}),
        (TWINS, "--unique", [[0, 1], [2]], {"status": "stopped", "count": 2, "unique": False}),
        (KNUTH, "--unique", [[0, 3, 4]], {"status": "complete", "count": 1, "unique": True}),
        (KNUTH, "--sample 2", [[0, 3, 4]] * 2, {"status": "stopped", "count": 2}),
        (NONE, "", [], {"status": "complete", "count": 0}),
    ],
)
def test_json_output(dlx, text, flags, solutions, last):
    done = dlx("solve", "-", "--json", *flags.split(), stdin=text)
    assert done.json == [*({"options": options} for options in solutions), last]
    assert {"nodes", "seconds"} <= json.loads(done.out.splitlines()[-1]).keys()


def test_cost_and_loop_are_reported(dlx):
    assert dlx("solve", "-", "--cheapest", 1, "--json", stdin=COSTS).json[0] == {"options": [2], "cost": 2}
    assert dlx("solve", "-", "--loop", "--json", stdin=SQUARE).json[0]["loop"] == ["00", "02", "22", "20"]
    assert dlx("solve", "-", "--loop", stdin=SQUARE).out.endswith("\n| loop: 00 02 22 20\n")


def test_giving_up_is_never_no_solution_nor_a_count(dlx):
    listing, count = (dlx("solve", "-", "--max-nodes", 3, flag, stdin=queens(12)) for flag in ("--all", "--count"))
    assert (listing[:2], count[:2]) == ((3, "| gave up\n"), (3, ""))
    assert count.err.startswith("dlx: gave up after")
    assert dlx("solve", "-", "--timeout", 0.01, "--count", "--json", stdin=queens(30)).json[0]["status"] == "gave-up"


def test_cheapest_so_far_is_not_proved(dlx):
    header, *options = queens(22).splitlines()
    text = "\n".join([header, *(f"{option} |{pow(3, k, 1009)}" for k, option in enumerate(options))])
    done = dlx("solve", "-", "--cheapest", 1, "--max-nodes", 3000, stdin=text)
    assert (done.status, done.out.count("| cost: ")) == (3, 1)
    assert "not proved" in done.out and "not proved" in done.err


def test_a_count_has_any_size(dlx):
    text = " ".join(f"i{k}" for k in range(4400)) + "\n" + "".join(f"i{k}\n" * 10 for k in range(4400))
    assert dlx("solve", "-", "--count", "--engine", "memo", "--stats", stdin=text).out == "1" + "0" * 4400 + "\n"
    line = dlx("solve", "-", "--count", "--engine", "memo", "--json", stdin=text).out
    assert json.loads(line, parse_int=Decimal)["count"] == 10**4400


def test_samples_depend_on_the_seed_alone(dlx):
    outs = [dlx("solve", "-", "--sample", 4, *seed, stdin=queens(8)).out for seed in ([], [], ["--seed", 5])]
    assert outs[0] == outs[1] != outs[2]


def test_warnings_and_stats_go_to_standard_error(dlx):
    done = dlx("solve", "-", "--stats", stdin="a | x\na\nx\n")
    assert done[:2] == (0, "a\n")
    assert done.err.startswith("dlx: warning: <stdin>:3:") and "\nnodes: " in done.err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("solve missing.dlx", "missing.dlx: cannot be read"),
        ("solve examples", "examples: cannot be read"),
        ("solve -", "<stdin>:2: "),
        ("solve - --count --all", "--all and --count are different questions"),
        ("solve - --checkpoint-every 1", "needs --checkpoint"),
        ("solve examples/options.dlx -o no/folder", "no/folder: No such file"),
        ("estimate -", "<stdin>:2: "),
    ],
)
def test_errors_are_one_line(dlx, words, message):
    done = dlx(*words.split(), stdin="a\n\x1b[2Jb\n")
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert message in done.err and "\x1b" not in done.err


@pytest.mark.parametrize("flags", ["--limit 0", "--jobs 0", "--timeout nan", "--timeout -1", "--engine x", "--svg x"])
def test_bad_flags_are_refused(dlx, flags):
    done = dlx("solve", "examples/options.dlx", *flags.split())
    assert done[:2] == (2, "") and flags.split()[0] in done.err


def test_output_file_is_replaced_only_by_an_answer(dlx, folder):
    kept = folder / "kept.txt"
    kept.write_text("precious")
    kept.chmod(0o640)
    before = sorted(folder.iterdir()), kept.stat().st_mode
    assert dlx("solve", "-", "-o", kept, stdin="a\nb\n").status == 2
    assert dlx("solve", "-", "-o", kept, "--max-nodes", 1, stdin=queens(9)).status == 3
    assert kept.read_text() == "precious"
    assert dlx("solve", "-", "-o", kept, "--count", stdin=TWINS) == (0, "", "")
    assert kept.read_text() == "2\n"
    assert (sorted(folder.iterdir()), kept.stat().st_mode) == before


def test_gzip_both_ways_and_any_byte_as_a_colour(dlx, folder):
    (folder / "in.gz").write_bytes(gzip.compress("é | x\né x:".encode() + b"\xff\n"))
    for _ in ("new", "replaced"):
        assert dlx("solve", "in.gz", "-o", "out.gz").status == 0
        assert gzip.decompress((folder / "out.gz").read_bytes()) == "é x:".encode() + b"\xff\n"


def test_estimate(dlx):
    (figures,) = dlx("estimate", "-", "--json", "--probes", 3000, stdin=queens(10)).json
    assert abs(figures["solutions"] - 724) <= 5 * figures["solutions_error"] < 724 * 5
    lines = dlx("estimate", "-", "--probes", 3000, stdin=queens(10)).out.splitlines()
    assert [line.split()[0] for line in lines if "+/-" in line] == ["nodes", "solutions", "time"]


def test_explain(dlx):
    assert dlx("explain", "-", stdin="a b c d\na b\nb c\nd\n") == (0, "a c\n", "")
    assert dlx("explain", "-", "--json", stdin=NONE).json == [{"status": "no-solution", "items": ["a", "c"]}]
    assert dlx("explain", "-", "--json", stdin=KNUTH).json == [{"status": "solved", "items": None}]


def test_export(dlx):
    from pysat.formula import CNF
    from pysat.solvers import Solver

    with Solver(bootstrap_with=CNF(from_string=dlx("export", "-", "--to", "cnf", stdin=queens(6)).out)) as solver:
        assert len(list(solver.enum_models())) == 4
    with Solver(bootstrap_with=CNF(from_string=dlx("export", "-", "--loop", stdin=SQUARE).out)) as solver:
        assert [model[:4] for model in solver.enum_models()] == [[1, 2, 3, 4]]


def test_a_matrix(dlx):
    def ask(*words, stdin="1 1 0\n0 0 1\n1 0 0\n0 1 1\n"):
        return dlx(*words, "-", "--format", "matrix", stdin=stdin)

    assert ask("solve", "--all") == (0, "0 1\n2\n\n0\n1 2\n", "")
    assert ask("solve", "--all", "--json").json[:2] == [{"options": [0, 1]}, {"options": [2, 3]}]
    assert ask("estimate", "--json").json[0]["solutions"] == 2
    assert ask("explain", stdin="a,b,c\n1,1,0\n0,1,1\n") == (0, "a c\n", "")
    assert "p cnf 4 " in ask("export").out
    assert ask("solve", "--loop")[:2] == (2, "")


@pytest.mark.parametrize("command", ["solve", "estimate", "explain", "export"])
@pytest.mark.parametrize(
    "puzzle", ["examples/sudoku.txt", "https://puzz.link/p?slither/3/3/g3g", "2x2:1b2d3_4f", "1...2...3......4"]
)
def test_a_puzzle_is_sent_to_dlx_puzzle(dlx, command, puzzle):
    done = dlx(command, puzzle)
    assert done[:2] == (2, "") and "`dlx puzzle" in done.err


def test_a_loop_without_edges_is_no_fault_where_an_item_has_no_option(dlx):
    assert dlx("solve", "-", "--loop", "--count", stdin="| clues that clash\nimpossible\n")[:2] == (0, "0\n")
    assert "no edges" in dlx("solve", "-", "--loop", "--count", stdin="a\na\n").err


@pytest.mark.parametrize("command", ["solve --count --engine links", "estimate --probes 1000000000"])
def test_the_time_that_is_reported_includes_reading(dlx, monkeypatch, command):
    clock = iter([0.0])  # reading seems to take 0.4 s
    monkeypatch.setattr("dlx_cli.input.problem.process_time", lambda: next(clock, 0.4))
    done = dlx(*command.split(), "-", "--timeout", 0.5, stdin=queens(30))
    assert done.status == 3
    assert float(done.err.partition("gave up after ")[2].split()[0]) >= 0.5


PROFITS = "0:1|a 0:1|b\na |-12\nb |9223372036854775807\nb |12\n"


@pytest.mark.parametrize("engine", ["auto", "links", "memo", "learn"])
def test_counts_by_cost_and_size(dlx, engine):
    asked = "solve", "-", "--count", "--engine", engine, "--by"
    by_cost = f"-12 1\n0 2\n12 1\n{2**63 - 13} 1\n{2**63 - 1} 1\n"
    assert dlx(*asked, "cost", stdin=PROFITS) == (0, by_cost, "")
    last = {"status": "complete", "count": 6, "counts": {"0": 1, "1": 3, "2": 2}}
    assert dlx(*asked, "size", "--json", stdin=PROFITS).json == [last]
    assert dlx(*asked, "size", stdin=NONE) == (0, "| no solution\n", "")
    assert dlx(*asked, "size", "--json", stdin=NONE).json == [{"status": "complete", "count": 0, "counts": {}}]


def test_an_unfinished_distribution_is_not_printed(dlx, monkeypatch):
    asked = "solve", "-", "--count", "--by", "size", "--max-nodes", "1000", "--engine", "links"
    assert dlx(*asked, stdin=queens(10))[:2] == (3, "")
    [last] = dlx(*asked, "--json", stdin=queens(10)).json
    assert last["status"] == "gave-up" and last["count"] > 0 and "counts" not in last
    monkeypatch.setenv("DLX_CACHE_MB", "1")
    binary = " ".join(f"0:1|x{k}" for k in range(50)) + "".join(f"\nx{k} |{2**k}" for k in range(50))
    status, out, err = dlx("solve", "-", "--count", "--by", "cost", stdin=binary)
    assert (status, out) == (3, "") and "raise DLX_CACHE_MB" in err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--by size", "--by needs --count"),
        ("--count --by colour", "'cost', 'size'"),
        ("--count --by size --checkpoint saved", "a count by size cannot use a checkpoint"),
        ("--count --by size --shard 0/2", "only a plain count can be split into shards"),
    ],
)
def test_flags_that_do_not_go_with_by(dlx, flags, message):
    status, out, err = dlx("solve", "-", *flags.split(), stdin=TWINS)
    assert (status, out) == (2, "") and message in err
