"""What the commands read besides puzzles: DLX files, answers, and the output of `dlx solve`."""
