"""Text from a file never commands a terminal, and reaches a pipe unchanged."""

import os
import subprocess
from contextlib import suppress

import pytest
from command import DLX

NAME = "a\x1b[2J\x07\x7f\u009b".encode()
SHOWN = rb"a\x1b[2J\x07\x7f\x9b"
LOOP = b"| dlx: loop edges\n| dlx: + x:1 %s v\n| dlx: + y:1 %s v\np | x y\np x:1 y:1\n" % (NAME, NAME)


def on_a_terminal(*words):
    """All that the command shows, on both its outputs."""
    primary, secondary = os.openpty()
    environment = {**os.environ, "PYTHONIOENCODING": "utf-8"}
    subprocess.run([*DLX, *words], stdout=secondary, stderr=secondary, env=environment, timeout=120)
    os.close(secondary)
    shown = b""
    with suppress(OSError):  # this is how Linux says that there is no more
        while more := os.read(primary, 4096):
            shown += more
    os.close(primary)
    return shown.replace(b"\r\n", b"\n")


@pytest.mark.parametrize(
    ("command", "text", "shown"),
    [
        ("solve", b"%s\n%s\n" % (NAME, NAME), SHOWN),
        ("solve", b"a | x\na x:\x9b\n", rb"a x:\x9b"),
        ("solve", LOOP, b"| loop: " + SHOWN),
        ("solve", NAME + b"\n", b"no option covers"),
        ("solve", b"b\n" + NAME, b"not declared"),
        ("explain", NAME + b"\n", b"\n" + SHOWN),
        ("canon --distinct", "1234341221434321 b\u009b2J\n".encode(), rb"b\x9b2J"),
    ],
    ids=["item", "colour", "vertex", "warning", "error", "explanation", "sudoku's name"],
)
def test_a_terminal_gets_no_control_codes(folder, command, text, shown):
    (folder / "input").write_bytes(text)
    output = on_a_terminal(*command.split(), "input")
    assert shown in output and output.decode().replace("\n", "").isprintable()


def test_a_pipe_gets_the_names_as_they_are(dlx):
    assert dlx("solve", "-", stdin=b"%s\n%s\n" % (NAME, NAME)).out == NAME.decode() + "\n"
    assert dlx("explain", "-", stdin=NAME).out == NAME.decode() + "\n"
