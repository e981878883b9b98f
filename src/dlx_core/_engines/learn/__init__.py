"""Conflict-driven search: the formula, its propagation, conflict analysis, the branching order, and the search."""
