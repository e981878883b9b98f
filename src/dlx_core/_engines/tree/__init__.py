"""Counts a problem whose items are linked like a tree, by eliminating one item after another."""
