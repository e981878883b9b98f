"""The sums of weights that refined counts are made of, and how the engines add them up."""
