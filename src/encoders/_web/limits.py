"""What the server allows a request. docs/web.md states these numbers."""

MOST_BYTES = 4 << 20  # of a request's body
MOST_CHARACTERS = 1_000_000  # of a text, also one that is unpacked from a dropped file
MOST_CELLS = 40_000  # in a picture
LONGEST_SIDE = 100  # of a grid in the editor
SECONDS = 60.0  # for one request, unless the user starts the server with another limit
AT_ONCE = 6  # requests at work
WAITING = 2.0  # seconds for which a further request waits for one of those to end
