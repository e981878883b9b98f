"""Puzzles whose answer cuts a grid into regions."""
