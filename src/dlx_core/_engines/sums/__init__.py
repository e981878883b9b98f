"""Refutation by sums: weights on the items that no choice of options can meet. Start with weights.pyx."""
