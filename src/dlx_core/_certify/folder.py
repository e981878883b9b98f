"""The folder that takes the evidence. It never holds half of some evidence, or evidence about an earlier problem."""

from __future__ import annotations

import errno
import os
import shutil
import warnings
from contextlib import suppress
from itertools import count
from tempfile import mkdtemp

from dlx_core._errors import InputError, ProblemWarning

WEIGHTS, FORMULA, PROOF = "weights.json", "formula.cnf", "proof.drat"

_TITLE = "written by dlx certify"
_DRAFTS = ".dlx-drafts-"  # starts the name of the folder in which a run writes its files


def formula_title(digest: str | None) -> str:
    """The first comment of a formula. A later run tells by it who wrote the file, and for which problem."""
    return f"{_TITLE} for the problem {digest}" if digest else _TITLE


class Folder:
    """Entering it clears the way. Files are then written as drafts, and take their names when all are complete."""

    def __init__(self, path: str, title: str) -> None:
        if path in ("", "-"):
            raise InputError(f"the evidence needs a folder, not {path!r}")
        self._path, self._title = path, title

    def __enter__(self) -> Folder:
        self._is_new = not os.path.lexists(self._path)
        if not self._is_new and not os.path.isdir(self._path):
            raise NotADirectoryError(errno.ENOTDIR, "is not a folder", self._path)
        os.makedirs(self._path, exist_ok=True)
        if not os.access(self._path, os.W_OK | os.X_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), self._path)
        self._clear()
        self._drafts = mkdtemp(prefix=_DRAFTS, dir=self._path)
        return self

    def __exit__(self, error_type: object, error: object, traceback: object) -> None:
        shutil.rmtree(self._drafts, ignore_errors=True)
        if isinstance(error, OSError) and str(error.filename).startswith(self._drafts + os.sep):
            error.filename = self._final(os.path.basename(error.filename))
        if self._is_new:
            with suppress(OSError):  # it stays if anything is in it
                os.rmdir(self._path)

    def draft(self, name: str) -> str:
        return os.path.join(self._drafts, name)

    def publish(self, *names: str) -> list[str]:
        """Puts these drafts in place of the earlier evidence, and returns their paths."""
        try:
            self._remove(PROOF, FORMULA)
            for name in names:
                os.replace(self.draft(name), self._final(name))
        except BaseException:
            self._remove(*reversed(names))
            raise
        return [self._final(name) for name in names]

    def _clear(self) -> None:
        """Removes earlier evidence, but for a proof about this same problem, which may have taken long to make."""
        for name in os.listdir(self._path):
            if name.startswith(_DRAFTS):  # left by a run that was killed
                shutil.rmtree(self._final(name), ignore_errors=True)
        has_formula = self._starts_with(FORMULA, f"c {_TITLE}")
        is_ours = {
            WEIGHTS: self._starts_with(WEIGHTS, '{\n "modulus": '),
            FORMULA: has_formula,
            PROOF: has_formula and self._starts_with(PROOF, ""),
        }
        for name, ours in is_ours.items():
            if not ours and os.path.lexists(self._final(name)):
                self._move_aside(name)
        self._remove(WEIGHTS)
        if not (is_ours[PROOF] and self._title != _TITLE and self._starts_with(FORMULA, f"c {self._title}\n")):
            self._remove(PROOF, FORMULA)

    def _starts_with(self, name: str, text: str) -> bool:
        if not os.path.isfile(self._final(name)):
            return False
        with open(self._final(name), "rb") as file:
            return file.read(len(text)) == text.encode()

    def _move_aside(self, name: str) -> None:
        paths = (self._final(f"kept{k}-{name}") for k in count(1))
        kept = next(path for path in paths if not os.path.lexists(path))
        os.rename(self._final(name), kept)
        warnings.warn(f"{self._final(name)} is not evidence that dlx wrote; it is now {kept}", ProblemWarning, 6)

    def _remove(self, *names: str) -> None:
        for name in names:
            with suppress(FileNotFoundError):
                os.unlink(self._final(name))

    def _final(self, name: str) -> str:
        return os.path.join(self._path, name)
