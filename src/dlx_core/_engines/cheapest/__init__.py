"""Branch and bound for the cheapest solutions."""
