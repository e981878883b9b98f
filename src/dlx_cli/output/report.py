"""Shows the results of puzzles: drawn, as JSON, or as an SVG."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from encoders import Result
from encoders._service import Block
from encoders.kit import Kind, Picture

from .._status import ANSWERED, BAD_INPUT, GAVE_UP, NEGATIVE, printable, say
from .destination import Output, file_output, results_to, to_json
from .pictures import picture_type, warn_of_picture_name, write_pictures

_STATUS = {"wrong": NEGATIVE, "solved": ANSWERED, "no-solution": NEGATIVE, "error": BAD_INPUT, "gave-up": GAVE_UP}
_MOST_PICTURES = 100  # in one SVG


class Report:
    """Writes each result as it comes, and collects the pictures for an SVG."""

    def __init__(self, out: Output, json: bool, svg: bool, text: bool = True) -> None:
        self.out = out
        self.batch = False
        self.counting = False
        self.pictures: list[Picture] = []
        self._json, self._svg, self._text = json, svg, text
        self._gap = ""

    def add(self, result: Result) -> None:
        out = self.out
        if result.count is not None or result.answer is not None or result.remarks or result.drawing:
            out.answered = True
        out.worsen(_exit_status(result))
        if self._json:
            out.write(to_json(result.json()) + "\n")
        elif self._text and (self.batch or result.status != "error"):
            out.write(self._line(result) or self._block(result))
        if result.message is not None:
            out.flush()
            say(result.message)
        if self._svg and (picture := result.picture()) is not None:
            if len(self.pictures) < _MOST_PICTURES:
                self.pictures.append(picture)
            else:
                self._svg = False
                say(f"warning: the picture shows only the first {_MOST_PICTURES} results")

    def add_block(self, block: Block) -> None:
        """Do what `add` would for each of the results."""
        from .blocks import brief_lines, json_lines  # NumPy is slow to import

        lines = None
        if not self._svg and (self._json or self._text):
            (first,) = block.results(1)
            lines = json_lines(block, first) if self._json else brief_lines(block, first, _verdict(first))
        if lines is None:
            for result in block.results():
                self.add(result)
        else:
            self.out.answered = True
            self.out.write(*lines)

    def _line(self, result: Result) -> str | None:
        """A result that needs no drawing. A batch of these keeps to one line a puzzle."""
        if result.clash is not None or result.drawing is not None:
            return None
        if result.remarks is not None:
            return f"{printable(result.id)}: " * self.batch + "".join(f"{printable(line)}\n" for line in result.remarks)
        if result.count is not None:
            return to_json(result.count) + "\n"
        if not self.batch:
            return None
        words = _verdict(result)
        if result.answer is None:
            has_brief_answers = type(result.kind).brief is not Kind.brief
            return f"{words[0]}\n" if self.counting or has_brief_answers else None
        brief = result.kind.brief(result.answer)
        if brief is None:
            return None
        if result.other_answer is not None:
            words.append(str(result.kind.brief(result.other_answer)))
        return " ".join([brief, *words]) + "\n"

    def _block(self, result: Result) -> str:
        out = self.out
        lines = []
        if self.batch:
            lines.append(f"# {printable(result.id)}")
        if result.answer is not None or result.clash or result.drawing is not None:
            lines.append("\n\n".join(picture.text(out.colour, out.ascii).rstrip("\n") for picture in result.pictures()))
        for name, value in (result.extras or {}).items() if result.remarks is None else ():
            if isinstance(value, list) and all(isinstance(word, str) and word.isalpha() for word in value):
                value = " ".join(value)
            if not isinstance(value, list | dict):  # the drawing shows those
                lines.append(f"{name}: {printable(value)}")
        lines += _verdict(result) if result.remarks is None else map(printable, result.remarks)
        if result.argument:
            lines += map(printable, result.argument)
        elif result.clash:
            lines += ["these cannot all hold:", *(f"  {printable(clue)}" for clue in result.clash)]
        elif result.clash is not None:
            lines.append("the rules cannot be met on this board, whatever the clues say")
        block = self._gap + "\n".join(lines) + "\n"
        self._gap = "\n"  # a blank line stands before each block but the first
        return block


def _exit_status(result: Result) -> int:
    if result.count is not None:
        return ANSWERED  # a count of 0 answers the question too
    if result.status == "solved" and result.unique is False:
        return NEGATIVE
    return _STATUS[result.status]


def _verdict(result: Result) -> list[str]:
    if result.status != "solved":
        return [result.status.replace("-", " ")]
    if result.unique is None:
        return []
    return ["unique" if result.unique else "not unique"]


@contextmanager
def reporting(output: str | None, json: bool, svg: str | None) -> Iterator[Report]:
    """A report; leaving the block ends the command. Both files are opened first, so a bad name wastes no search."""
    ending = picture_type(svg)
    warn_of_picture_name(output, is_svg=svg == "-")
    with results_to(output, drawing=not json and svg != "-") as out, ExitStack() as stack:
        canvas = out if svg in (None, "-") else stack.enter_context(file_output(str(svg)))
        report = Report(out, json, svg is not None, text=svg != "-")
        yield report
        if report.pictures:
            write_pictures(canvas, report.pictures, ending)
        if canvas is not out:
            canvas.status, canvas.answered = out.status, out.answered
