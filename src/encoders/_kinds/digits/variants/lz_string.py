"""Unpacks LZ-String's Base64 form.

The unpacked size can grow with the square of the packed one, and the libraries for this format cannot stop at a limit.
"""

from __future__ import annotations

from dlx_core import InputError

_ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
_BITS = {character: f"{value:06b}" for value, character in enumerate(_ALPHABET)}
_BYTE, _WIDE, _END = range(3)  # the codes that are not words: a new character of 8 or 16 bits follows, or nothing does


class TooLarge(InputError):
    """The text would pass the limit."""


def unpack(packed: str, limit: int) -> str:
    """The text, which may have at most `limit` characters. Raises `ValueError` for damaged data."""
    try:
        bits = "".join(map(_BITS.__getitem__, packed.rstrip("=")))[::-1]  # a number's lowest bit was written first
    except KeyError as error:
        raise ValueError(f"it has the character {error}") from None
    words, pieces = ["", "", ""], list[str]()
    end, size, last = len(bits), 0, ""  # the bits before `end` are still to be read, from the right
    while (start := end - len(words).bit_length()) >= 0:
        code, end = int(bits[start:end], 2), start
        if code == _END:
            return "".join(pieces)
        if code < _END:
            start = end - (8 if code == _BYTE else 16)
            if start < 0:
                break
            word, end = chr(int(bits[start:end], 2)), start
            words.append(word)
        elif code < len(words):
            word = words[code]
        elif code == len(words) and last:  # the word that is about to be defined
            word = last + last[0]
        else:
            raise ValueError("it is not packed by LZ-String")
        if last:
            words.append(last + word[0])
        pieces.append(last := word)
        size += len(word)
        if size > limit:
            raise TooLarge(f"this link unpacks to more than {limit:,} characters, which is the limit")
    raise ValueError("it ends too early")
