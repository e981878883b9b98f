"""Makes new puzzles. A kind's draft is mended until it has one answer, and then loses the clues that it can."""

from .generator import Generator

__all__ = ["Generator"]
