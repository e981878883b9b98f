"""Geometry, formats and symmetry of polyomino puzzles."""
