"""Puzzles whose answer shades some cells."""
