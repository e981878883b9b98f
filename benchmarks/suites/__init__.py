"""One module a suite, found by listing this folder.

A suite has a docstring, `add_arguments(parser)` and `run(bench)`, where `bench` is a `harness.Bench`. What it measures
is a module-level function with arguments and a result that JSON can carry. That runs in a process of its own, and
should import its solver itself, so that a missing peer spoils only its own column.
"""
