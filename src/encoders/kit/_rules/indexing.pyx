"""The loops over cells and groups that run for every puzzle. In NumPy, each would be a dozen calls on tiny arrays.

A cell is known by its *number*, `row * cols + col`. Every array here holds `Py_ssize_t`, and -1 in it stands for none.
"""

from libc.stdint cimport uint8_t

import numpy as np


cdef Py_ssize_t number_of(cell, Py_ssize_t rows, Py_ssize_t cols) except -1:
    cdef Py_ssize_t row, col
    row, col = cell
    if not (0 <= row < rows and 0 <= col < cols):
        raise IndexError(tuple(cell))
    return row * cols + col


def cell_numbers(cells, Py_ssize_t rows, Py_ssize_t cols):
    """The number of each (row, column). One that is outside the grid is the argument of an IndexError."""
    cdef list listed = list(cells)
    result = np.empty(len(listed), np.intp)
    cdef Py_ssize_t[::1] numbers = result
    cdef Py_ssize_t k
    for k in range(len(listed)):
        numbers[k] = number_of(listed[k], rows, cols)
    return result


def look_around(const Py_ssize_t[:, :] plan, const Py_ssize_t[:] cells, steps):
    """For each of these cells and each step (down, right) from it, the plan's entry there."""
    cdef Py_ssize_t rows = plan.shape[0], cols = plan.shape[1], k, column, down, right, row, col
    result = np.empty((len(cells), len(steps)), np.intp)
    cdef Py_ssize_t[:, ::1] found = result
    for column, (down, right) in enumerate(list(steps)):
        for k in range(len(cells)):
            row, col = cells[k] // cols + down, cells[k] % cols + right
            found[k, column] = plan[row, col] if 0 <= row < rows and 0 <= col < cols else -1
    return result


def lattice_edges(const uint8_t[:, ::1] is_point):
    """The edges between the points of a lattice: their places, and the numbers of their two ends.

    The edge to the right of the point p has the place 2p, and the edge down from it has the place 2p + 1.
    """
    cdef Py_ssize_t rows = is_point.shape[0], cols = is_point.shape[1], row, col, point, n = 0
    places_array, ends_array = np.empty(2 * rows * cols, np.intp), np.empty((2 * rows * cols, 2), np.intp)
    cdef Py_ssize_t[::1] places = places_array
    cdef Py_ssize_t[:, ::1] ends = ends_array
    for row in range(rows):
        for col in range(cols):
            point = row * cols + col
            if is_point[row, col] and col + 1 < cols and is_point[row, col + 1]:
                places[n], ends[n, 0], ends[n, 1] = 2 * point, point, point + 1
                n += 1
            if is_point[row, col] and row + 1 < rows and is_point[row + 1, col]:
                places[n], ends[n, 0], ends[n, 1] = 2 * point + 1, point, point + cols
                n += 1
    return places_array[:n], ends_array[:n]


def edges_near(Py_ssize_t rows, Py_ssize_t cols, const Py_ssize_t[:] points, half_steps):
    """For each of these points of a lattice, the places of the edges whose middles are these half steps away."""
    cdef Py_ssize_t k, column, down, right, y, x
    result = np.empty((len(points), len(half_steps)), np.intp)
    cdef Py_ssize_t[:, ::1] found = result
    for column, (down, right) in enumerate(list(half_steps)):
        for k in range(len(points)):
            y, x = 2 * (points[k] // cols) + down, 2 * (points[k] % cols) + right
            if 0 <= y < 2 * rows and 0 <= x < 2 * cols:
                found[k, column] = 2 * (y // 2 * cols + x // 2) + y % 2
            else:
                found[k, column] = -1
    return result


def spell_edges(const Py_ssize_t[:, :] ends, Py_ssize_t cols):
    """Edges of a lattice as `[[row, column], [row, column]]`."""
    cdef Py_ssize_t k
    return [
        [[ends[k, 0] // cols, ends[k, 0] % cols], [ends[k, 1] // cols, ends[k, 1] % cols]] for k in range(len(ends))
    ]


def flatten_groups(groups, Py_ssize_t size, Py_ssize_t cols):
    """The numbers of all members, one group after another, and where each group starts, with the end as the last.

    A member is a number below `size` or, unless `cols` is 0, a cell.
    """
    cdef list numbers = [], starts = [0]
    for group in groups:
        for member in group:
            if cols and isinstance(member, (tuple, list)):
                member = number_of(member, size // cols, cols)
            elif not 0 <= member < size:
                raise IndexError(member)
            numbers.append(member)
        starts.append(len(numbers))
    return np.fromiter(numbers, np.intp, len(numbers)), np.fromiter(starts, np.intp, len(starts))


def seat(const Py_ssize_t[:] places, const Py_ssize_t[:] starts, const uint8_t[::1] exists):
    """Sorts groups of variables into layers, so that an array with a row for each variable can list its groups.

    Each group goes into the first layer in which all its variables are still free. So a sudoku has three layers: its
    rows, its columns and its boxes. Returns the arrays `groups[place, layer]` and `seats[place, layer]`, which is the
    variable's position in that group, and the size of each group. Missing variables are left out. For a group that has
    one variable twice, it raises a ValueError whose argument is the group's number.
    """
    cdef Py_ssize_t size = len(exists) - 1, n_layers = 0, group, layer, k, place
    both = np.empty((2, size, 8), np.intp)
    both.fill(-1)
    sizes_array = np.zeros(len(starts) - 1, np.intp)
    cdef Py_ssize_t[:, ::1] groups = both[0], seats = both[1]
    cdef Py_ssize_t[::1] sizes = sizes_array
    for group in range(len(sizes)):
        layer = 0
        while layer < n_layers and not is_free(groups, layer, places, starts[group], starts[group + 1]):
            layer += 1
        if layer == groups.shape[1]:
            wider = np.full((2, size, 2 * layer), -1, np.intp)
            wider[:, :, :layer] = both
            both = wider
            groups, seats = both[0], both[1]
        n_layers = max(n_layers, layer + 1)
        for k in range(starts[group], starts[group + 1]):
            place = places[k]
            if place >= 0 and exists[place]:
                if groups[place, layer] == group:
                    raise ValueError(group)
                groups[place, layer], seats[place, layer] = group, sizes[group]
                sizes[group] += 1
    return both[0, :, :n_layers], both[1, :, :n_layers], sizes_array


cdef inline bint is_free(
    Py_ssize_t[:, ::1] groups, Py_ssize_t layer, const Py_ssize_t[:] places, Py_ssize_t start, Py_ssize_t end
) noexcept:
    cdef Py_ssize_t k
    for k in range(start, end):
        if places[k] >= 0 and groups[places[k], layer] >= 0:
            return False
    return True
