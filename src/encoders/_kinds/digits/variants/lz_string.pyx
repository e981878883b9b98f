"""Unpacks LZ-String's Base64 form.

The unpacked size can grow with the square of the packed one, and the libraries for this format cannot stop at a limit.
"""

from cpython.unicode cimport PyUnicode_2BYTE_KIND, PyUnicode_FromKindAndData
from libc.stdint cimport uint8_t, uint16_t, uint64_t

import re

import numpy as np

from dlx_core import InputError

cdef enum:  # the codes that are not words: a new character of 8 or 16 bits follows, or nothing does
    BYTE = 0
    WIDE = 1
    END = 2

_STRANGE = re.compile("[^A-Za-z0-9+/]")
_ALPHABET = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
_VALUES = bytes.maketrans(_ALPHABET, bytes(int(f"{value:06b}"[::-1], 2) for value in range(64)))


class TooLarge(InputError):
    """The text would pass the limit."""


cdef struct Bits:
    const uint8_t* sixes  # each has six bits, of which the lowest is the first
    const uint8_t* end
    uint64_t held  # bits that are read but not yet taken
    int n_held


cdef inline Py_ssize_t take(Bits* bits, int width) except -1:
    """The next number, whose lowest bit was written first."""
    while bits.n_held < width:
        if bits.sixes == bits.end:
            raise ValueError("it ends too early")
        bits.held |= <uint64_t>bits.sixes[0] << bits.n_held
        bits.sixes += 1
        bits.n_held += 6
    cdef Py_ssize_t number = bits.held & ((<uint64_t>1 << width) - 1)
    bits.held >>= width
    bits.n_held -= width
    return number


def unpack(str packed, Py_ssize_t limit):
    """The text, which may have at most `limit` characters. Raises `ValueError` for damaged data."""
    packed = packed.rstrip("=")
    if not packed.isascii() or packed.encode().translate(None, _ALPHABET):
        raise ValueError(f"it has the character {_STRANGE.search(packed)[0]!r}")
    cdef bytes sixes = packed.encode().translate(_VALUES)
    cdef Bits bits = Bits(sixes, <const uint8_t*>sixes + len(sixes), 0, 0)
    # A word is a start and a length in the text. Each takes at least three bits to define.
    cdef Py_ssize_t[:, ::1] words = np.empty((2 * len(sixes) + 5, 2), np.intp)
    cdef uint16_t[::1] text = np.empty(min(limit, 16 * len(sixes)) + 1, np.uint16)
    cdef Py_ssize_t code, start, length, k, n_words = END + 1, size = 0, last_length = 0
    cdef int width = 2
    while True:
        while n_words >> width:
            width += 1
        code = take(&bits, width)
        if code == END:
            return PyUnicode_FromKindAndData(PyUnicode_2BYTE_KIND, &text[0], size)
        if code < END:
            text[size] = <uint16_t>take(&bits, 8 if code == BYTE else 16)
            code, words[n_words, 0], words[n_words, 1] = n_words, size, 1
            n_words += 1
        if last_length:  # the last word and the first character of this one, which may be that very word
            words[n_words, 0], words[n_words, 1] = size - last_length, last_length + 1
            n_words += 1
        if code >= n_words:
            raise ValueError("it is not packed by LZ-String")
        start, length = words[code, 0], words[code, 1]
        if size + length > limit:
            raise TooLarge(f"this link unpacks to more than {limit:,} characters, which is the limit")
        if size + length >= text.shape[0]:
            text = np.resize(text, 2 * (size + length))
        for k in range(length):
            text[size + k] = text[start + k]
        size, last_length = size + length, length
