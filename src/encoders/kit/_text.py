"""Bytes, as editors and spreadsheets save them, to clean text."""

from __future__ import annotations

import re

from dlx_core import InputError
from dlx_core.files import WIDE_ENCODINGS, text_encoding

from ._foreign import binary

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
_OTHER_BYTES = bytes(code for code in range(256) if not _CONTROL.match(chr(code)))

# Without a byte order mark, UTF-16 shows only in a plain character, and a text may start with another, such as U+3000.
_UNSURE = ("utf-8", "utf-16-le", "utf-16-be")
_FIRST_PLAIN_CHARACTER = re.compile(rb"(?:..)*?(\0[\n1-9]|[\n1-9]\0)", re.DOTALL)
_HEAD = 2000  # the bytes in which it is sought


def _encoding(data: bytes) -> str:
    if named := binary(data):
        raise InputError(named)
    encoding = text_encoding(data)
    if encoding in _UNSURE and (sample := _FIRST_PLAIN_CHARACTER.match(data, endpos=_HEAD)):
        return text_encoding(sample[1])
    return encoding


def check_start(head: bytes) -> None:
    """Refuse a binary file by its first bytes, which may end in the middle of a character."""
    decode_text(head.decode(_encoding(head), "ignore"))


def characters_of(data: bytes) -> str:
    """The text exactly as it is written, which `decode_text` goes on to tidy."""
    encoding = _encoding(data)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        if encoding in WIDE_ENCODINGS:
            raise InputError(f"this is not text: it starts like {encoding.upper()} but is damaged") from None
        return data.decode("cp1252", "replace")


def decode_text(data: str | bytes) -> str:
    """UTF-8, UTF-16, UTF-32 or Windows-1252 as text with plain newlines, spaces and hyphens."""
    if not isinstance(data, str | bytes | bytearray):
        raise TypeError(f"expected text or bytes, not {type(data).__name__}")
    text = data if isinstance(data, str) else characters_of(bytes(data))
    if "\r" in text:
        text = re.sub(r"\r*\n|\r", "\n", text)
    if not text.isascii():
        text = text.translate(_PLAIN)
    text = text.rstrip("\x1a")  # DOS's end-of-file mark
    may_have_control = not text.isascii() or text.encode().translate(None, _OTHER_BYTES)  # quicker than the search
    if may_have_control and (control := _CONTROL.search(text)):
        line = text.count("\n", 0, control.start()) + 1
        raise InputError(f"this is not a text file: it holds the control character {ord(control[0]):#04x}", line=line)
    return text
