"""Puzzles whose answer is a loop or paths."""
