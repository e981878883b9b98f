"""The questions that can be asked about a problem, each answered by running engines."""
