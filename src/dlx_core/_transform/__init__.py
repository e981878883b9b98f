"""Changed copies of a model.

Each module has one function `with_...(model, ...)`. It leaves the given model as it is, and returns the copy, along
with whatever is needed to put a question to it. Nothing here runs an engine, so engines and questions can both use it.
"""
