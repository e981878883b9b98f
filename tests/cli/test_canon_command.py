"""`dlx canon`."""

from encoders.canon import Transformation

GRID, TWIN, OTHER = "1234341221434321", "4321214334121234", "1234341223414123"


def cells(line):
    return tuple(map(int, line.replace(".", "0")))


def test_a_bad_sudoku_does_not_stop_a_batch(dlx):
    done = dlx("canon", "-", stdin=f"{TWIN}\n1{'.' * 15}\n{OTHER}\n")
    assert (done.status, done.out.split()) == (1, [GRID, OTHER])
    assert done.err == "dlx: <stdin>:2: this puzzle has no canonical form, as it has several solutions\n"


def test_json_has_a_line_for_each_input(dlx):
    done = dlx("canon", "-", "--json", stdin=f'{{"id": 7, "puzzle": "{TWIN}"}}\n{{"puzzle": "2x2:9o"}}\n')
    good, bad = done.json
    assert (done.status, good["id"], good["canonical"], good["automorphisms"]) == (2, 7, GRID, 32)
    assert Transformation(**good["transformation"]).apply(cells(TWIN)) == cells(GRID)
    assert bad["status"] == "error" and "row 1, column 1" in bad["message"]


def test_equivalent(dlx):
    done = dlx("canon", "-", "--equivalent", TWIN, "--json", stdin=f"{GRID}\n{OTHER}\n")
    assert (done.status, [line["equivalent"] for line in done.json]) == (1, [True, False])
    assert Transformation(**done.json[0]["transformation"]).apply(cells(GRID)) == cells(TWIN)
    assert dlx("canon", GRID, "--equivalent", TWIN)[:2] == (0, "equivalent\n")


def test_distinct_keeps_the_first_line_of_each_class(dlx):
    done = dlx("canon", "-", "--distinct", stdin=f"{TWIN} first\n{GRID} second\n{OTHER} third\n")
    assert done[:2] == (0, f"{TWIN} first\n{OTHER} third\n")


def test_scrambling_is_seeded_and_keeps_the_form(dlx):
    one, again, two = (dlx("canon", "examples/sudokus.txt", "--scramble", "--seed", seed).out for seed in (1, 1, 2))
    assert one == again != two
    assert dlx("canon", "-", stdin=one) == dlx("canon", "examples/sudokus.txt")


def test_one_task_at_a_time(dlx):
    assert dlx("canon", GRID, "--distinct", "--scramble").status == 2
