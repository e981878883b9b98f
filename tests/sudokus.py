"""Complete sudoku grids of any size."""


def cyclic(height, width):
    """The game ID of the grid whose rows are all rotations of the first. It has very many symmetries."""
    side = height * width
    digits = ((r % height * width + r // height + c) % side + 1 for r in range(side) for c in range(side))
    return f"{height}x{width}:" + "_".join(map(str, digits))
