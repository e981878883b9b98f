"""Runs the examples of one page of the manual, in a new folder that holds examples/: `python tests/manual.py PAGE`.

The `python` blocks of a page share a namespace. In a `console` block, each `$ command` is followed by its standard
output, in which `...` stands for any text. A command goes on after a backslash, and through a here-document.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import types
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BLOCK = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ([^\n]*<<-? *['\"]?(\w+)['\"]?[^\n]*\n.*?^\2$|(?:[^\n]*\\\n)*[^\n]*)\n", re.M | re.S)


def run_console(text):
    before, *pieces = COMMAND.split(text)
    assert not before.strip(), f"a console block must start with '$ ', not {before!r}"
    for command, expected in zip(pieces[::3], pieces[2::3]):
        done = subprocess.run(["bash", "-c", command], stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")
        expected, printed = (re.sub(r" +$", "", out, flags=re.M).rstrip("\n") for out in (expected, done.stdout))
        matches = re.fullmatch(
            ".*?".join(map(re.escape, re.split(r"(?<![.#\d])\.\.\.(?![.#\d])", expected))), printed, re.S
        )
        assert matches and (expected or done.returncode == 0), (
            f"$ {command}\nexpected:\n{expected}\nbut got, with status {done.returncode}:\n{printed}\n{done.stderr}"
        )


def run_page(page):
    text = page.read_text(encoding="utf-8")
    module = sys.modules["example"] = types.ModuleType("example")
    for block in BLOCK.finditer(text):
        code = re.sub(f"(?m)^{block[1]}", "", block[3])
        if block[2] == "python":
            exec(compile("\n" * text.count("\n", 0, block.start(3)) + code, page, "exec"), vars(module))
        elif block[2] == "console":
            run_console(code)


def main(page):
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        shutil.copytree(ROOT / "examples", "examples")
        spare = Path(folder, ".bin")  # for a checkout that is built but not installed
        spare.mkdir()
        (spare / "dlx").write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m dlx_cli "$@"\n')
        (spare / "dlx").chmod(0o755)
        os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), str(spare), os.environ["PATH"]])
        os.environ["PYTHONIOENCODING"] = "utf-8"
        sys.path[0] = folder
        run_page(page)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
