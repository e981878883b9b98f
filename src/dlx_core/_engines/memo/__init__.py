"""The engine that memoises subproblems (frontier-based search). Start with plan.pxd, and then search.pyx."""
