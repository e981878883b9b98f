"""The strategy that memoises subproblems. Start with search.pyx."""
