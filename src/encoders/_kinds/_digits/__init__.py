"""What the puzzles that are filled with digits have in common. Cells are numbered from 0 in reading order."""
