"""One request in, its results out. The Python functions and the command line both call `serve`.

The service is given a kind and a text, never a name or a path, so it loads no puzzle and no code. A request can still
reach outside itself through the kind's flags of type `Path`, and through the keywords `checkpoint` and `cluster`.

A new question is a subclass of `Question`. It gets batches, limits, threads and cancellation from the service.
"""

from .bulk import Block, Outcome
from .cancellation import Cancelled
from .choosing import solving_question
from .request import Case, Question, Request
from .serving import Reply, serve

__all__ = ["Block", "Cancelled", "Case", "Outcome", "Question", "Reply", "Request", "serve", "solving_question"]
