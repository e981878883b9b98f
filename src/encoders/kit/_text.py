"""Bytes, as editors and spreadsheets save them, to clean text."""

from __future__ import annotations

import codecs
import re

from dlx_core import InputError

from ._foreign import binary

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# What word processors put for spaces, hyphens, dots and quotes.
_PLAIN = {
    **dict.fromkeys(map(ord, "\u00a0\u2007\u2009\u202f\u3000"), " "),
    **dict.fromkeys(map(ord, "\u2010\u2011\u2012\u2013\u2014\u2212"), "-"),
    **dict.fromkeys(map(ord, "\ufeff\u200b"), ""),
    **dict.fromkeys(map(ord, "\u0085\u2028\u2029"), "\n"),
    **dict.fromkeys(map(ord, "\u201c\u201d"), '"'),
    **{code + 0xFEE0: chr(code) for code in range(0x21, 0x7F)},  # the full-width forms of East Asian keyboards
    0x2026: "...",
    0x00B7: ".",
}
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f]")


def _encoding(data: bytes) -> str | None:
    """UTF-16 or UTF-32, if the data starts like it."""
    if named := binary(data):
        raise InputError(named)
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    head = data[:200]
    if encoding is None and head.count(0) * 3 > len(head):
        encoding = "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
    return encoding


def check_start(head: bytes) -> None:
    """Refuse a binary file by its first bytes, which may end in the middle of a character."""
    decode_text(head.decode(_encoding(head) or "utf-8", "ignore"))


def _decode(data: bytes) -> str:
    encoding = _encoding(data)
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        if encoding is not None:
            raise InputError(f"this is not text: it starts like {encoding.upper()} but is damaged") from None
        return data.decode("cp1252", "replace")


def decode_text(data: str | bytes) -> str:
    """UTF-8, UTF-16, UTF-32 or Windows-1252 as text with plain newlines, spaces and hyphens."""
    if not isinstance(data, str | bytes | bytearray):
        raise TypeError(f"expected text or bytes, not {type(data).__name__}")
    text = data if isinstance(data, str) else _decode(data)
    if "\r" in text:
        text = re.sub(r"\r*\n|\r", "\n", text)
    if not text.isascii():
        text = text.translate(_PLAIN)
    text = text.rstrip("\x1a")  # DOS's end-of-file mark
    control = _CONTROL.search(text)
    if control:
        line = text.count("\n", 0, control.start()) + 1
        raise InputError(f"this is not a text file: it holds the control character {ord(control[0]):#04x}", line=line)
    return text
