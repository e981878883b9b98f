"""Makes links of f-puzzles for the tests."""

import json
from string import ascii_lowercase, ascii_uppercase, digits

ALPHABET = ascii_uppercase + ascii_lowercase + digits + "+/"


def base64(numbers):
    """Pairs of a number and its width in bits, as LZ-String writes them."""
    bits = "".join(f"{number:0{width}b}"[::-1] for number, width in numbers)
    return "".join(ALPHABET[int(bits[k : k + 6].ljust(6, "0"), 2)] for k in range(0, len(bits), 6))


def pack(text):
    """LZ-String's form of ASCII text, which here has a word for each character and no longer ones."""
    numbers, codes, n_words = [], {}, 3
    for position, character in enumerate(text):
        if character in codes:
            numbers.append((codes[character], n_words.bit_length()))
        else:
            numbers += [(0, n_words.bit_length()), (ord(character), 8)]
            codes[character] = n_words
            n_words += 1
        n_words += position > 0
    return base64([*numbers, (2, n_words.bit_length())])


def link(size=4, cells=(), **keys):
    """`cells` maps a (row, column) to that cell's object."""
    grid = [[dict(cells).get((r, c), {}) for c in range(size)] for r in range(size)]
    return "https://f-puzzles.com/?load=" + pack(json.dumps({"size": size, "grid": grid, **keys}))
