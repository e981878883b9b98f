"""Puzzles whose answer places pieces on a board."""
