"""All that the page can ask: by name, the shape of the request and the generator of the reply's lines."""

from collections.abc import Callable, Iterator
from typing import Any

from ..job import Job, Line
from ..messages import About, Blank, Generating, Message, Pasted, Playing, Printing
from . import choosing, playing, problems, recognising, setting, sharing, solving

QUESTIONS: dict[str, tuple[type[Message], Callable[[Job, Any], Iterator[Line]]]] = {
    "kinds": (Message, choosing.kinds),
    "gallery": (Message, choosing.gallery),
    "recognise": (Pasted, recognising.recognise),
    "generate": (Generating, choosing.generate),
    "read": (About, solving.read),
    "solve": (About, solving.solve),
    "count": (About, solving.count),
    "cheapest": (About, problems.cheapest),
    "blank": (Blank, setting.blank),
    "editor": (About, setting.editor),
    "forced": (About, setting.forced),
    "redundant": (About, setting.redundant),
    "grade": (About, setting.grade),
    "sheet": (About, playing.sheet),
    "work": (Playing, playing.work),
    "check": (Playing, playing.check),
    "hint": (Playing, playing.hint),
    "texts": (About, sharing.texts),
    "picture": (Printing, sharing.picture),
}
