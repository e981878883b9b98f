"""Symmetry. Start with cases.py, and then planning.py."""
