"""`--shard` and `dlx merge`."""

import gzip
import json
import os
from decimal import Decimal
from pathlib import Path

import pytest
from command import queens, spawn

import encoders
from dlx_core import InputError, Problem, merge
from encoders.kit import Encoding


@pytest.fixture
def shard(dlx):
    def output(name, *flags, n=8):
        return dlx("solve", "-", "--count", "--shard", name, *flags, stdin=queens(n)).out

    return output


@pytest.fixture
def three(shard):
    return [shard(f"{k}/3") for k in range(3)]


def saved(*texts):
    for k, text in enumerate(texts):
        Path(f"{k}.out").write_bytes(text if isinstance(text, bytes) else text.encode())
    return [f"{k}.out" for k in range(len(texts))]


def test_a_shard_prints_its_record_and_never_a_bare_number(dlx, three):
    assert [json.loads(text)["shard"] for text in three] == ["0/3", "1/3", "2/3"]
    assert dlx("merge", *saved(*three)) == (0, "92\n", "")
    assert dlx("merge", "--json", *saved(*three[::-1])).json == [{"status": "complete", "count": 92}]


def test_another_hash_seed_gives_the_same_shard(dlx):
    words = "solve", "-", "--count", "--shard", "1/2"
    elsewhere = spawn(*words, stdin=queens(12), env={**os.environ, "PYTHONHASHSEED": "5", "DLX_KERNEL": "off"})
    assert elsewhere.json == dlx(*words, stdin=queens(12)).json


@pytest.mark.parametrize(
    "untidy",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: gzip.compress(text.encode()),
        lambda text: b'Job {17} on "node\xe9\n\x1b[0m{"shard": 4}\n' + text.encode() + b"\0CPU time: {",
        lambda text: "".join(f"[12:00:01] 0: {line}" for line in text.splitlines()),
        lambda text: json.dumps([json.loads(line) for line in text.splitlines()], indent=2, sort_keys=True),
        lambda text: text.replace("/", "\\/"),
    ],
    ids=["windows", "utf-16", "gzip", "log", "prefixes", "indented", "escaped"],
)
def test_files_are_read_as_people_have_them(dlx, three, untidy):
    assert dlx("merge", *saved(untidy(three[0] + three[2])), "-", stdin=untidy(three[1])) == (0, "92\n", "")


def test_shards_that_do_not_make_up_the_whole_are_named(dlx, shard, three):
    first, second, third = three
    unfinished = shard("1/3", "--max-nodes", 0, n=12)
    for texts, message in [
        ([first, third], "shard 1/3 is missing"),
        ([second], "shards 0/3, 2/3 are missing"),
        ([shard("1/900")], "shards 0/900, 2/900 to 899/900 are missing"),
        ([first, second, third + second], "shard 1/3 (1.out:1, 2.out:2) is doubled"),
        ([first, unfinished, third], "shard 1/3 (1.out:1) is unfinished"),
        ([first, second[:-30], third], "shard 1/3 (1.out:1) is cut short or changed"),
        ([first, second.replace('"count": ', '"count": 1'), third], "shard 1/3 (1.out:1) is cut short or changed"),
        ([shard("0/3", n=7), second, third], "shard 0/3 (0.out:1) is from another problem, unlike shard 1/3 (1.out:1)"),
        ([*three, shard("3/4")], "shard 3/4 (3.out:1) is from another split, into another number of shards"),
        ([first, "", "92\n"], "shards 1/3, 2/3 are missing; there is no output of a shard in 1.out, 2.out"),
        ([shard("0/2", n=12), shard("1/2", "--engine", "links", n=12)], "shard 1/2 (1.out:1) is from another split"),
        (['\n{"shard": "3/3"}'], "0.out:2: there is no shard 3/3"),
    ]:
        done = dlx("merge", *saved(*texts))
        assert (done.status, done.out) == (2, "") and done.err.startswith(f"dlx: {message}"), done
    assert dlx("merge", *saved(first, unfinished + second[:-30] + "\n" + second, third)).out == "92\n"


def test_a_whole_record_may_follow_a_cut_one_on_its_line(three):
    first, second, third = three
    second = json.dumps({"id": 'a "{b}" \\ {', **json.loads(second)})
    for length in range(len(second)):
        assert merge(saved(first, second[:length] + second, third)) == 92


def test_a_shard_that_is_run_again_replaces_its_output_file(dlx, shard):
    for k in 0, 1, 1:
        shard(f"{k}/2", "--checkpoint", f"{k}.checkpoint", "-o", f"{k}.json")
    assert dlx("merge", "0.json", "1.json").out == "92\n"


def test_a_count_may_have_thousands_of_digits(dlx):
    Problem([[f"i{k}"] for k in range(5000) for _ in range(10)]).write("wide.dlx")
    texts = [dlx("solve", "wide.dlx", "--count", "--shard", f"{k}/2").out for k in range(2)]
    assert dlx("merge", *saved(*texts)).out == f"{Decimal(10**5000)}\n"


@pytest.mark.parametrize(
    ("words", "total"),
    [
        (["queens", "8"], 92),
        (["queens", "3"], 0),
        (["polyomino", "3x20", "--pieces", "pentominoes"], 8),
        (["polyomino", "3x20", "--pieces", "pentominoes", "--up-to-symmetry"], 2),
    ],
)
def test_the_shards_of_a_puzzle_add_up(dlx, words, total):
    runs = [dlx("puzzle", *words, "--count", "--shard", f"{k}/3") for k in range(3)]
    assert [run.status for run in runs] == [0, 0, 0]
    assert dlx("merge", *saved(*(run.out for run in runs))).out == f"{total}\n"


def test_fractions_of_classes_add_up():
    puzzle = "4x4 dominoes any"
    results = [encoders.solve("polyomino", puzzle, count=True, up_to_symmetry=True, shard=(k, 5)) for k in range(5)]
    assert any("fraction" in result.json() for result in results)
    assert merge(results) == merge(result.count for result in results) == 9  # of the 36 tilings


def test_a_puzzle_that_is_counted_by_listing_is_refused(monkeypatch):
    listed = Encoding(Problem(["a", "a"]), list, keep=lambda solution: 0 in solution)
    monkeypatch.setattr(type(encoders.kind("queens")), "census", lambda *_: [(1, listed)])
    assert encoders.solve("queens", "4", count=True).count == 1
    with pytest.raises(InputError, match="counted by listing"):
        encoders.solve("queens", "4", count=True, shard=(0, 2))


def test_an_unfinished_shard_of_a_puzzle_says_which_it_is(dlx):
    done = dlx("puzzle", "queens", "12", "--count", "--shard", "0/1", "--max-nodes", 5)
    assert done.status == 3 and "shard 0/1 (<stdin>:1) is unfinished" in dlx("merge", "-", stdin=done.out).err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("solve examples/options.dlx --shard 0/2", "--shard needs --count"),
        ("solve examples/options.dlx --count --shard 2/2", "numbered from 0 to 1"),
        ("solve examples/options.dlx --count --shard /2", "written I/N"),
        ("puzzle queens 8 --count --shard 0/2 --explain", "a shard cannot explain"),
        ("puzzle sudoku - --count --shard 0/2", "this is a batch"),
    ],
)
def test_what_cannot_be_a_shard_is_refused(dlx, words, message):
    done = dlx(*words.split(), stdin=("." * 81 + "\n") * 2)
    assert done.status == 2 and message in done.err


def test_the_total_is_not_written_over_a_shard(dlx, folder):
    dlx("solve", "examples/options.dlx", "--count", "--shard", "0/1", "-o", "only.json")
    done = dlx("merge", "only.json", "-o", "./only.json")
    assert (done.status, "would be lost" in done.err, dlx("merge", "only.json").out) == (2, True, "1\n")
