"""Finds the independent parts of a problem."""
