"""Recognises a link of f-puzzles or SudokuPad, without importing what reads it."""

import re


def is_variant_link(text: str) -> bool:
    """Whether the text is one line with an address at either site. Only some of those hold a puzzle."""
    start = r"""\s*["'<]?(?:https?://)?(?:[\w-]+\.)*(?:f-puzzles\.com|sudokupad\.\w+|crackingthecryptic\.com)[/?]"""
    return re.match(start, text[:200], re.IGNORECASE) is not None and "\n" not in text.strip()
