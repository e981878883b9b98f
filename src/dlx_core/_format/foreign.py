"""Tells what a file is, when it makes no sense as a DLX file. This only ever chooses a message."""

from __future__ import annotations

import re
from collections import Counter

from dlx_core._errors import InputError

_MATRIX = 'this looks like a matrix of 0 and 1, not a DLX file: give --format matrix (in Python, format="matrix")'
_PUZZLE = "this looks like a puzzle, not a DLX file: use `dlx puzzle KIND FILE` (`dlx kinds` lists the kinds)"
_PERHAPS = "; if this is a puzzle, use `dlx puzzle`"

_LINES, _WIDTH = 60, 1000  # of the text that the patterns see
_BINARY = {
    b"PK\x03\x04": "a workbook or a zip archive",
    b"\xd0\xcf\x11\xe0": "an Excel or Word file",
    b"\x93NUMPY": "a NumPy array file",
    b"\xfd7zXZ\x00": "packed with xz",
    b"\x28\xb5\x2f\xfd": "packed with zstd",
    b"BZh91AY&SY": "packed with bzip2",
}
# Each pattern is matched at the first line that is no comment.
_UNREAD = {
    r"<\s*[\w\s:;.,+-]+>\s*(?:\[[^]]*\]\s*)?[^<;]*;": "miniexact's syntax with < > and ;",
    r"p +xcc? +\d": "miniexact's DIMACS-like syntax",
    r"p +w?cnf +\d": "DIMACS CNF",
    r"p +(?:edge|col|sp|max|min) +\d+ +\d": "a DIMACS graph",
    r".*\w:\d+;\d+(?:\s|$)": "miniexact's syntax for bounds (a:2;3, which dlx writes as 2:3|a)",
    r"[^$\n]*\n(?:[^$\n]*\n)*[^$\n]* \$-?\d+ *(?:\n|$)": "miniexact's syntax for costs ($5, which dlx writes as |5)",
    r"%%MatrixMarket": "a Matrix Market file",
    r"\* *#variable=": "an OPB file",
    r"(?i:(?:\\.*\n)*m(?:in|ax)imi[sz]e)\n": "an LP file",
    r"(?:\*.*\n)*NAME\b.*\nROWS\n": "an MPS file",
    r"ID;P": "a SYLK (.slk) file",
    r"(?:<\?xml[^>]*>\s*)?<puzzle version": "a BurrTools file",
}
_PUZZLES = (
    r"(?:.*\n){0,3}.*(?:https?://|\.\w+/p(?:\.html)?\?)",  # a link
    r"\d[0-9a-z]*[:#][^\s|]{3,}(?:\n|$)",  # a game ID
    r"(?:.*\n){0,3}(?:.*[\s,;:\"])?(?:[\d.*_xX-]{81}|[\w.-]{256}|[\w.-]{625}|[0-4.]{16}|[0-6.]{36})(?![\w.*|-])",
    r"\d{1,4}$|\d+(?:x\d+){1,2}(?: [\w+-]+)*$",  # a size
    r"\d{1,3} \d{1,3}(?:\n\d[\d ]*){4,}$",  # a size, and then lists of numbers, as a nonogram has
    r"pzprv3|\[Puzzle\]|(?:<\?xml[^>]*>\s*)?<opensudoku|(?s:[\[{].*\"puzzle\")",
    r"(?:\[[\w-]+\]){2}",  # Knuth's polyomino files
    r"(?:.*\n){0,2}board\b(?s:.*)\npieces?\b",
)
_FRAME = r"[-+*.,/\u2500-\u257f][^\w\n]*(?:--|==|[\u2500-\u257f])[^\w\n]*\n"


def explained(cause: str, head: bytes) -> str:
    """The message for a file that starts like this, and that the scanner has refused for this cause."""
    if diagnosed := diagnosis(head):
        return diagnosed
    lines = _first_lines(head)
    return cause if len(lines) < 2 or _names_its_items(lines) else cause + _PERHAPS


def explained_path(cause: str, path: str) -> str:
    """The message for a path that names no file. It may be a link or a puzzle, as `dlx puzzle` takes them."""
    is_puzzle = any(re.match(pattern, path[:_WIDTH]) for pattern in _PUZZLES)
    return cause + _PERHAPS if is_puzzle else cause


def diagnosis(head: bytes) -> str | None:
    """What to tell someone who gave a file that starts like this; None if it seems to be meant as a DLX file."""
    if cause := unread_format(head):
        return cause
    if _is_matrix(head):
        return _MATRIX
    lines = _first_lines(head)
    text = _shortened(lines)
    if re.match(_FRAME, text):
        return _PUZZLE
    if _names_its_items(lines):
        return None
    if any(re.match(pattern, text) for pattern in _PUZZLES) or _is_grid(lines):
        return _PUZZLE
    if re.match(r'\{\s*"|\[\s*[\[{"]', text):
        return "this looks like JSON: dlx takes DLX files and matrices of 0 and 1, and `dlx puzzle` takes puzzles"
    return None


def unread_format(head: bytes) -> str | None:
    """A message that names the file's format, if it is one of those that dlx does not read."""
    for magic, name in _BINARY.items():
        if head.startswith(magic):
            return f"this is {name}, which dlx does not read: give it plain or gzipped text"
    text = _shortened(_first_lines(re.sub(rb"\A(?:c\b.*\n)+(?=p +\w+ +\d)", b"", head)))  # without DIMACS's comments
    for pattern, name in _UNREAD.items():
        if re.match(pattern, text):
            return f"this looks like {name}, which dlx does not read: it takes DLX files and matrices of 0 and 1"
    return None


def _first_lines(head: bytes) -> list[str]:
    """The first lines that are neither blank nor comments."""
    lines = map(str.strip, head.decode("utf-8", "replace").splitlines())
    return [line for line in lines if line and not re.match(r"\||(?:#|//) *\w\w", line)][:_LINES]


def _shortened(lines: list[str]) -> str:
    return "\n".join(line[:_WIDTH] for line in lines)


def _is_matrix(head: bytes) -> bool:
    from dlx_core._format.matrix import read_matrix

    text = head.decode("utf-8", "replace")
    if len(text) > 4000 and re.fullmatch(r"\[[][01\s,;]+|[01 ,;\t]+", text):  # the head may end inside a row
        return True
    try:
        matrix = read_matrix(text if len(text) <= 4000 else text.rpartition("\n")[0])
    except InputError:
        return False
    return len(matrix.columns) > 1 and (len(matrix.rows) > 1 or matrix.lines == [1])


def _names_its_items(lines: list[str]) -> bool:
    """Whether the first line could be the item line of most of the others."""
    declared = [word.rpartition("|")[2] for word in lines[0].split() if word != "|"] if lines else []
    used = [word.partition(":")[0] for line in lines[1:] for word in line.split() if not word.startswith("|")]
    distinct = set(declared)
    return len(distinct) == len(declared) and 2 * sum(word in distinct for word in used) > len(used)


def _is_grid(lines: list[str]) -> bool:
    """Whether many lines are equally long rows in which a cell repeats. In a DLX file no item repeats in a line."""
    rows = []
    for line in lines:
        cells = line.split()
        if len(cells) == 1:
            cells = re.split("[,;]", line)
        rows.append(list(line) if len(cells) == 1 else cells)
    widths = Counter(len(row) for row in rows if len(set(row)) < len(row))
    return max(widths.values(), default=0) >= max(2, len(rows) / 3)
