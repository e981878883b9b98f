"""The file that `--svg` names."""

import os

from encoders._result import stacked
from encoders.kit import Picture

from .._status import say
from .destination import Output


def picture_type(path: str | None) -> str:
    """PNG or PDF if the name asks for it and the library is there, and SVG for any other name."""
    if path is None or os.path.splitext(path)[1].lower() not in (".png", ".pdf"):
        return "svg"
    from encoders._print.files import file_type

    return file_type(path)


def warn_of_picture_name(output: str | None, is_svg: bool) -> None:
    """`-o` takes what would be printed, whatever the file is called. `is_svg` says whether that is SVG."""
    ending = os.path.splitext(output or "")[1].lower()
    if ending in (".png", ".pdf") or (ending == ".svg" and not is_svg):
        written = "SVG" if is_svg else "text"
        say(f"warning: -o writes {written} to {output}; for a picture of that type, use --svg {output}")


def write_pictures(out: Output, pictures: list[Picture], ending: str) -> None:
    """A PDF has a page for each picture. The other types show them one below the other."""
    if ending == "svg":
        out.write(stacked(pictures).svg())
        return
    from encoders._print.files import file_bytes
    from encoders.kit._svg import drawing_of

    out.write_bytes(file_bytes(list(map(drawing_of, pictures)), ending, ""))
