"""The cheapest solutions: branch and bound, its Lagrangian bound, and the moves of large neighbourhood search."""
