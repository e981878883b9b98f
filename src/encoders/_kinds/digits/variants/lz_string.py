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
        bits, position = "".join(map(_BITS.__getitem__, packed.rstrip("="))), 0
    except KeyError as error:
        raise ValueError(f"it has the character {error}") from None

    def read(width: int) -> int:
        nonlocal position
        position += width
        if position > len(bits):
            raise ValueError("it ends too early")
        return int(bits[position - width : position][::-1], 2)

    words, pieces, size = ["", "", ""], list[str](), 0
    while (code := read(len(words).bit_length())) != _END:
        if code in (_BYTE, _WIDE):
            words.append(chr(read(8 if code == _BYTE else 16)))
            code = len(words) - 1
        if code < len(words):
            word = words[code]
        elif code == len(words) and pieces:  # the word that is about to be defined
            word = pieces[-1] + pieces[-1][0]
        else:
            raise ValueError("it is not packed by LZ-String")
        if pieces:
            words.append(pieces[-1] + word[0])
        pieces.append(word)
        size += len(word)
        if size > limit:
            raise TooLarge(f"this link unpacks to more than {limit:,} characters, which is the limit")
    return "".join(pieces)
