"""Puzzles whose answer is a digit in each cell."""
