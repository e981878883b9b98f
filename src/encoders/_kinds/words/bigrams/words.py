"""A dictionary, read from its file and indexed as arrays of numbered bigrams."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from dlx_core import InputError
from dlx_core.files import open_input
from encoders.kit import decode_text

SYSTEM_DICTIONARY = "/usr/share/dict/words"
MAX_BYTES = 64 << 20
MAX_LETTERS = 250  # in the alphabet


def read_words(
    dictionary: str | os.PathLike[str] | Iterable[str] | None, lengths: Iterable[int]
) -> dict[int, list[str]]:
    """The different lower-case words of a file or a collection that fill each of these numbers of cells."""
    if dictionary is None:
        dictionary = SYSTEM_DICTIONARY if os.path.exists(SYSTEM_DICTIONARY) else _web2()
    if isinstance(dictionary, str | os.PathLike):
        file = os.fspath(dictionary)
        entries = _entries(file)
    else:
        file = None
        entries = _composed("\n".join(dictionary)).split("\n")
    if not any(_lower_case_words(entries)):
        raise InputError("the dictionary has no lower-case words; it should have one word a line", file)
    letters = np.fromiter(map(len, entries), np.intp, len(entries))
    words = {}
    for length in lengths:
        fitting = [entries[k] for k in np.flatnonzero(letters == 2 * length).tolist()]
        if found := list(dict.fromkeys(_lower_case_words(fitting))):
            words[length] = found
    return words


def _lower_case_words(entries: Iterable[str]) -> Iterable[str]:
    return filter(str.isalpha, filter(str.islower, entries))


def _web2() -> list[str]:
    """Webster's Second International. It comes as a set, whose order would make answers depend on the hash seed."""
    from english_words import get_english_words_set

    return sorted(get_english_words_set(["web2"]))


def _composed(text: str) -> str:
    """The text with each accented letter as one character."""
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def _entries(file: str) -> list[str]:
    """The first column of each line: a list may give a score or a count after each word."""
    with open_input(file) as stream:
        data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(f"a dictionary may have at most {MAX_BYTES >> 20} MB", file)
    try:
        text = _composed(decode_text(data))
    except InputError as error:
        raise InputError(error.cause, file, error.line) from None
    if not any(mark in text for mark in ' \t,;"'):
        return text.split("\n")
    return re.findall(r'^[ \t"]*([^\s,;"]+)"?(?: +[0-9][0-9.]*)? *(?:[\t,;].*)?$', text, re.MULTILINE)


class Lexicon:
    """The words that fill a given number of cells, as text and as rows of bigram numbers."""

    def __init__(self, words: dict[int, list[str]]) -> None:
        self.words = words
        text = "".join("".join(found) for found in self.words.values())
        alphabet, letters = _renumber(np.frombuffer(text.encode("utf-32-le"), "<u4"))
        if len(alphabet) > MAX_LETTERS:
            raise InputError(f"the dictionary has {len(alphabet)} different letters; the limit is {MAX_LETTERS}")
        pairs, numbers = _renumber(letters[::2] * len(alphabet) + letters[1::2])
        self.bigrams = [chr(alphabet[pair // len(alphabet)]) + chr(alphabet[pair % len(alphabet)]) for pair in pairs]

        self.spellings: dict[int, NDArray[np.intp]] = {}  # length -> [position, word]
        start = 0
        for length, found in self.words.items():
            end = start + length * len(found)
            self.spellings[length] = np.ascontiguousarray(numbers[start:end].reshape(-1, length).T)
            start = end
        self.frequencies = {  # length -> [position, bigram] -> the words that have it there
            length: np.array([np.bincount(column, minlength=len(self.bigrams)) for column in spelling])
            for length, spelling in self.spellings.items()
        }


def _renumber(values: NDArray[np.integer]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The distinct values, and each value's place among them: `np.unique` for small numbers, without sorting."""
    values = values.astype(np.intp, copy=False)
    present = np.bincount(values) > 0
    return np.flatnonzero(present), (np.cumsum(present) - 1).take(values)
