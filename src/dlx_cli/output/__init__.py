"""What the commands write: results, pictures and progress, to a terminal, a pipe or a file."""
