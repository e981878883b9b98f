"""The same text comes back from each encoding, in each of the three readers."""

import io

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from dlx_cli.input.transcript import Transcript
from dlx_core import InputError, Problem
from dlx_core._format.text import CHUNK
from encoders.kit import decode_text

MARKED = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]
ASCII = st.characters(min_codepoint=32, max_codepoint=126) | st.just("\n")
ANY_TEXT = st.text(st.characters(exclude_categories=["Cc", "Cs"]) | ASCII, min_size=1)
ROWS = st.lists(st.text("0123456789.-x# ", min_size=1, max_size=20), min_size=1, max_size=9).map("\n".join)
WESTERN = st.text("abcxyz ", max_size=8), st.sampled_from("éüßñÅ×·–“”€\xa0")
# A title whose accented letters stand apart, as two in a row may happen to be UTF-8 too.
TITLE = st.lists(st.tuples(*WESTERN).map("".join), max_size=3).map(" a ".join)


def saved(text):
    """The text as UTF-8, and with each byte order mark."""
    return [text.encode(), *(f"\ufeff{text}".encode(encoding) for encoding in MARKED)]


@given(ANY_TEXT)
@example("3 3\n– – –\n")
def test_any_text_in_unicode(text):
    assert {decode_text(data) for data in saved(text)} == {decode_text(text)}


@given(TITLE, ROWS)
@example("", "8")
def test_puzzles_in_encodings_without_a_mark(title, rows):
    text = f"# Puzzle {title}\n{rows}\n" if title else f"{rows}\n"
    assert {decode_text(text.encode(encoding)) for encoding in [*MARKED, "cp1252"]} == {decode_text(text)}


@given(st.text(st.characters(categories=["L"]), min_size=1, max_size=5).filter(lambda name: name != "other"))
def test_dlx_files_and_the_output_of_solve(name):
    for data in saved(f"{name} other\n{name} other\n"):
        problem = Problem.read(io.BytesIO(data))
        assert list(problem.primary) == [name, "other"]
    for data in saved(f"{name} other\n| unique\n"):
        assert list(Transcript(io.BufferedReader(io.BytesIO(data)), problem).solutions()) == [[0]]


@given(st.binary(max_size=40).map(lambda data: data.translate(None, b"\0\r\n")), st.integers(128, 255))
def test_a_dlx_file_keeps_bytes_that_are_not_text(comment, colour):
    option = b"a x:" + bytes([colour])
    problem = Problem.read(io.BytesIO(b"| note " + comment + b"\na | x\n" + option + b"\n"))
    assert problem.option_text(0).encode("utf-8", "surrogateescape") == option


@pytest.mark.parametrize("encoding", MARKED)
def test_a_dlx_file_of_many_chunks(encoding):
    text = "\ufeffa é\n" + "a é\n" * (CHUNK // 2)
    assert len(Problem.read(io.BytesIO(text.encode(encoding))).options) == CHUNK // 2


def test_windows_1252_is_seen_at_the_end_of_a_long_file():
    assert decode_text(b"1 2 3\n" * 100_000 + b"caf\xe9\n").endswith("café\n")


def test_damaged_utf_16_is_refused():
    data = "a b\na b\n".encode("utf-16")[:-1]
    for read in decode_text, lambda data: Problem.read(io.BytesIO(data)):
        with pytest.raises(InputError, match="damaged"):
            read(data)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(
    "text",
    ["8", "1\xa02\n3\xa04\n", "\u30001\u30002\n", "…1…\n", "…1…", "\x0c\n1 2\n", "上の数独\n1 2\n", "○ ●\n● ○\n"],
)
def test_utf_16_without_a_mark_may_hold_any_character(text, encoding):
    assert decode_text(text.encode(encoding)) == decode_text(text)


def test_windows_1252_is_seen_in_the_last_byte():
    assert decode_text(b"1 2\n# caf\xe9") == "1 2\n# café"
