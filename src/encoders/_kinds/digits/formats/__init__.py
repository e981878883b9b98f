"""The many ways in which sudokus are written down."""
