"""`dlx canon`."""

import os
import signal
import threading
import time

from sudokus import cyclic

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


def test_large_grids_are_written_so_that_they_can_be_read(dlx):
    scrambled = dlx("canon", "-", "--scramble", stdin=cyclic(5, 6)).out
    assert dlx("canon", "-", "--equivalent", cyclic(5, 6), stdin=scrambled)[:2] == (0, "equivalent\n")
    rows = "".join(" ".join(str((r + c) % 37 + 1) for c in range(37)) + "\n" for r in range(37))
    assert dlx("canon", "-", "--box", "1x37", "--distinct", stdin=rows)[:2] == (0, f"37 37\n{rows}\n")


def test_a_timeout_is_for_each_sudoku(dlx):
    done = dlx("canon", "-", "--timeout", 0.1, stdin=f"{cyclic(8, 8)}\n{TWIN}\n")
    assert done == (3, f"{GRID}\n", "dlx: <stdin>:1: gave up after 0.1 s, in the search for the canonical form\n")


def test_ctrl_c_ends_the_search(dlx):
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts by ignoring it
    timer, start = threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)), time.process_time()
    timer.start()
    try:
        done = dlx("canon", "-", "--timeout", 20, stdin=cyclic(8, 8))
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, previous)
    assert done == (130, "", "dlx: interrupted\n") and time.process_time() - start < 0.8
