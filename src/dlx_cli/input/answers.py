"""Reads the answers that `dlx check` is given."""

from typing import Any

from dlx_core import InputError
from encoders._source.written import json_values, load_text


def read_answers(name: str) -> list[Any]:
    """Return the JSON values that stand one after another in a file, in standard input, or in the name itself."""
    text, file = load_text(name, "<answer>")
    answers = [value for _, value in json_values(text, file)]
    if not answers:
        raise InputError("there is no answer: the input is empty", file)
    return answers
