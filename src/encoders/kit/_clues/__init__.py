"""Declarations of a kind's clues, from which its formats and pictures follow. See docs/clues.md."""
