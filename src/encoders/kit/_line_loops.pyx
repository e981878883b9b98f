"""The loops of `LineTable`, over every character of a batch. That class makes sure that the indices are in range."""

from libc.stdint cimport uint8_t

import numpy as np

cdef enum:
    NO_OPTION = -1  # for a mark of an empty cell. A character that the table cannot read has a lower number.
    NO_SYMBOL = 255


def read(list lines, const int[:, ::1] options, const uint8_t[::1] marks):
    """Which lines can be read, and a row of options for each of those, in which an empty cell has -1.

    `options` is by cell and ASCII character. `marks` is by character too, and is the character if it marks an empty
    cell, and otherwise 0.
    """
    cdef Py_ssize_t cell, number, n_read = 0, length = options.shape[0]
    is_read, questions = np.zeros(len(lines), bool), np.empty((len(lines), length), np.int32)
    cdef uint8_t[::1] flags = is_read.view(np.uint8)
    cdef int[:, ::1] rows = questions
    cdef bytes line
    cdef const uint8_t* codes
    cdef int least
    cdef uint8_t mark, is_mixed
    for number in range(len(lines)):
        if len(lines[number]) != length or not lines[number].isascii():
            continue
        line = (<str>lines[number]).encode()
        codes, least, mark, is_mixed = line, 0, 0, False
        for cell in range(length):
            rows[n_read, cell] = options[cell, codes[cell]]
            least = min(least, rows[n_read, cell])
            mark = max(mark, marks[codes[cell]])
        for cell in range(length):
            is_mixed |= (marks[codes[cell]] != 0) & (codes[cell] != mark)
        flags[number] = least >= NO_OPTION and not is_mixed
        n_read += flags[number]
    return is_read, questions[:n_read]


def fill(const int[:, ::1] solutions, const int[::1] cells, const uint8_t[::1] symbols, Py_ssize_t length):
    """For each solution, which is padded with -1, the index of the symbol in each cell.

    `cells` and `symbols` are by option. An option that fills no cell has the cell -1.
    """
    cdef Py_ssize_t row, k
    cdef int option
    filled = np.full((solutions.shape[0], length), NO_SYMBOL, np.uint8)
    cdef uint8_t[:, ::1] rows = filled
    for row in range(solutions.shape[0]):
        for k in range(solutions.shape[1]):
            option = solutions[row, k]
            if option >= 0 and cells[option] >= 0:
                rows[row, cells[option]] = symbols[option]
    if filled.max(initial=0) == NO_SYMBOL:
        raise ValueError("a solution has none of a line table's options for some cell")
    return filled
