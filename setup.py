"""Lists the extensions: every .pyx under src. DLX_SANITIZE=1 builds them with bounds checks, ASan and UBSan."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

SANITIZE = os.environ.get("DLX_SANITIZE") == "1"
CHECKS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"] if SANITIZE else []
OPTIMISE = ["-O1", "-g1", "-fno-wrapv", "-fno-omit-frame-pointer"] if SANITIZE else ["-O3", "-g0"]


def extension(source: Path) -> Extension:
    return Extension(
        ".".join(source.relative_to("src").with_suffix("").parts),
        [source.as_posix()],
        include_dirs=[source.parent.as_posix()],
        depends=[header.as_posix() for header in sorted(source.parent.glob("*.h"))],
        # Fused multiply-add would make floating-point heuristics, and so the output, depend on the CPU.
        extra_compile_args=[] if sys.platform == "win32" else [*OPTIMISE, "-ffp-contract=off", *CHECKS],
        extra_link_args=CHECKS,
    )


if __name__ == "__main__":
    setup(
        ext_modules=cythonize(
            [extension(source) for source in sorted(Path("src").rglob("*.pyx"))],
            build_dir="build/sanitized" if SANITIZE else "build/cython",
            include_path=["src"],
            nthreads=os.cpu_count() if sys.platform == "linux" else 0,
            cache=os.environ.get("CYTHON_CACHE_DIR", False),
            compiler_directives={
                "language_level": 3,
                "boundscheck": SANITIZE,
                "wraparound": False,
                "cdivision": True,
                "auto_pickle": False,
            },
        ),
        options={"build_ext": {"parallel": os.cpu_count()}},
    )
