from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import encoders
from dlx_core import InputError
from encoders._kinds.words.bigrams import kind as bigrams
from encoders._kinds.words.bigrams import words as word_lists

KIND = encoders.kind("bigrams")
WORDS = ["".join(cells) for n in (1, 2, 3) for cells in product(["ab", "ba", "cé"], repeat=n)]


def grids(rows, cols, words, fewest, most):
    """Every choice of rows whose columns are words too."""

    def fits(line):
        return fewest <= line.count("__") <= (len(line) // 2 if most is None else most)

    lines = []
    for word in words:
        for places in combinations(range(cols), len(word) // 2):
            lines.append([word[2 * places.index(c) :][:2] if c in places else "__" for c in range(cols)])
    for grid in product(filter(fits, lines), repeat=rows):
        spelt = {"".join(line).replace("_", "") for line in (*grid, *zip(*grid))}
        if len(spelt) == rows + cols and spelt <= set(words) and all(map(fits, zip(*grid))):
            yield list(grid)


@settings(max_examples=30)
@given(
    st.sampled_from([(2, 2, 0, 0), (2, 3, 0, None), (3, 2, 0, 1), (2, 3, 1, None), (3, 3, 1, None), (1, 3, 0, 2)]),
    st.sets(st.sampled_from(WORDS), max_size=14),
    st.sampled_from([(10**6, 10**6), (10**6, 30), (0, 30)]),
)
def test_answers_are_those_of_brute_force(case, missing, limits):
    """Whole, after attempts, and split by patterns."""
    rows, cols, fewest, most = case
    words = [word for word in WORDS if word not in missing]
    puzzle = KIND.parse(f"{rows}x{cols}", dictionary=words, min_blanks=fewest, max_blanks=most)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(bigrams, "MAX_OPTIONS", limits[0])
        patch.setattr(bigrams, "OPTIONS_PER_ATTEMPT", limits[1])
        answers = [result.answer for result in encoders.results(KIND, puzzle, limit=None) if result.answer]
        assert encoders.solve(KIND, puzzle, count=True).count == len(answers)
    assert sorted(answers) == sorted(grids(rows, cols, words, fewest, most))
    assert all(KIND.check(puzzle, answer) is None for answer in answers[:10])


def test_a_small_dictionary_is_searched_completely_on_a_large_grid():
    assert encoders.solve(KIND, "8x8", dictionary=["absolute", "baseball", "computer"]).status == "no-solution"


@pytest.mark.parametrize(
    "saved",
    [
        b"care\nParis\ncare\nit's\ncaf\xc3\xa9\n",
        "My words\r\n\r\ncare \r\nice cream\r\ncafe\u0301\r\n".encode("utf-16"),
        b'Word;Score\n"care";50\ncaf\xe9;20\n',
        b"care 120\ncaf\xc3\xa9\t7",
    ],
)
def test_only_lower_case_words_count(tmp_path, saved):
    (tmp_path / "words").write_bytes(saved)
    assert KIND.parse("3", dictionary=tmp_path / "words").lexicon.words == {2: ["care", "café"]}


def test_the_default_is_the_systems_list_or_else_web2(tmp_path, monkeypatch):
    monkeypatch.setattr(word_lists, "SYSTEM_DICTIONARY", str(tmp_path / "words"))
    words = KIND.parse("3x3").lexicon.words[2]
    assert len(words) > 4000 and "care" in words and "abba" not in words  # web2 has only "Abba"
    assert words == sorted(words)  # and so the same under any hash seed
    (tmp_path / "words").write_text("mend\ncare\n")
    assert KIND.parse("3x3").lexicon.words == {2: ["mend", "care"]}


@pytest.mark.parametrize(
    ("size", "flags", "cause"),
    [
        ("17x3", {}, "1 to 16"),
        ("1x4", {}, "at most 0 blanks"),
        ("4x4", {"min_blanks": 3}, "at least 3"),
        ("4x4", {"min_blanks": -1}, "negative"),
        ("4x4", {"dictionary": ["CARE"]}, "no lower-case words"),
    ],
)
def test_bad_input(size, flags, cause):
    with pytest.raises(InputError, match=cause):
        KIND.parse(size, **{"dictionary": WORDS, **flags})


def test_wrong_answers():
    puzzle = KIND.parse("2x2", dictionary=["care", "mend", "came", "rend", "rere"], max_blanks=0)
    assert KIND.check(puzzle, [["ca", "re"], ["me", "nd"]]) is None
    assert "not in the dictionary" in KIND.check(puzzle, [["ca", "re"], ["me", "ad"]])
    assert "both spell" in KIND.check(puzzle, [["ca", "re"], ["re", "nd"]])
    assert "1 blanks" in KIND.check(puzzle, [["ca", "re"], ["me", "__"]])
    assert "row 1, column 1" in KIND.check(puzzle, [["car", "e"], ["me", "nd"]])
