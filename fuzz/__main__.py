"""Fuzzes one of our parsers with atheris: `python fuzz TARGET [libFuzzer's flags, such as -max_total_time=600]`.

Bad input must raise InputError; anything else is a finding, and is saved as crash-*, timeout-* or oom-*. Name such a
file after the target to run it again. Atheris sees coverage in Python only. For the compiled reader of DLX files, build
with DLX_SANITIZE=1 CC=clang CFLAGS=-fsanitize=fuzzer-no-link, and preload atheris's asan_with_fuzzer.so.
"""

import sys
import warnings
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp

import atheris

with atheris.instrument_imports(include=["dlx_core", "dlx_cli", "encoders"], enable_loader_override=False):
    from targets import TARGETS

    from dlx_core import GaveUp, InputError

    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(f"{__doc__}\nThe targets: {' '.join(TARGETS)}")
    folder = Path(mkdtemp(prefix="dlx-fuzz-"))
    read, seeds = TARGETS[sys.argv[1]](folder)

    def attempt(data: bytes) -> None:
        with suppress(InputError, GaveUp):
            read(data)

    warnings.simplefilter("ignore")
    (corpus := folder / "corpus").mkdir()
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_bytes(seed)
        attempt(seed)  # so that what is imported late is instrumented too

flags = ["-timeout=20", "-max_len=4096", *sys.argv[2:]]
atheris.Setup([sys.argv[0], *flags, *[str(corpus)] * all(flag.startswith("-") for flag in flags)], attempt)
atheris.Fuzz()
