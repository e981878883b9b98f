"""The commands. Each is a function whose parameters are its arguments and flags, and `_app` lists them.

`dlx --help` imports them all, so a command imports what is slow only when it runs.
"""
