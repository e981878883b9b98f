"""The questions about a partly solved puzzle: what is forced, the next hint, and the grade."""
