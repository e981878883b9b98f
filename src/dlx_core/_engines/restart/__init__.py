"""Backtracking in a random order that starts again when it is stuck. Start with sets.pxd, and then search.pyx."""
