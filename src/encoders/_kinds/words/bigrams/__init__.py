"""The dictionary and the heuristics of bigram grids."""
