"""The flags that the sudokus share."""

from encoders.kit import Flag

BOX = Flag(
    "box", str, "The shape of the boxes. The default is the squarest that fits, lying flat.", metavar="ROWSxCOLS"
)
DIAGONALS = Flag("diagonals", bool, "No digit repeats on either long diagonal.", False)
