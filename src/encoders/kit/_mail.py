"""A link as a mail program leaves it: broken into lines, and perhaps quoted."""

from __future__ import annotations

import re

_START = re.compile(r"""[\s>]*["'<]?https?://""", re.IGNORECASE)


def unwrapped(text: str) -> str:
    """The link on one line, without the marks of quotation. Any other text, such as several links, stays as it is."""
    if not _START.match(text) or text.count("://") > 1:
        return text
    return "".join(line.lstrip("> \t").rstrip() for line in text.split("\n"))
