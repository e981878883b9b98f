"""Variant sudokus: further rules, overlapping grids, and the links of f-puzzles and SudokuPad."""
