"""Evidence that a problem has no solution, or exactly one, which can be checked without dlx."""
