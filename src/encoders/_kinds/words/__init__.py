"""Puzzles whose answer is made of words."""
