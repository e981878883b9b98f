"""The commands. Each is a function whose parameters are its arguments and flags, and `_app` lists them."""
