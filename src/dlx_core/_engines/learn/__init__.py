"""Conflict-driven clause learning (CDCL). Start with formula.pxd, and then search.pyx."""
