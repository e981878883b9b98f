"""Other solvers' models of the puzzles. They share no code with dlx, so they also serve as a second opinion."""
