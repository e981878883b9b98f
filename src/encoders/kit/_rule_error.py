"""The error of the rules layer. It stands apart, so that code can catch it without importing NumPy."""

from __future__ import annotations

from dlx_core import InputError


class RuleError(InputError):
    """A mistake in the way that a rule is stated. The message names the rule."""

    @classmethod
    def of(cls, words: str, cause: str) -> RuleError:
        return cls(f"the rule {words!r}: {cause}")
