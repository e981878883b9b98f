"""The web page. `static/` is the page itself, and `questions/` has all that it can ask the server.

The server keeps no state: each request holds its whole puzzle. A reply is a series of JSON objects, one a line, which
the page merges as they come. So a picture can be shown before the search that follows it has ended.
"""
