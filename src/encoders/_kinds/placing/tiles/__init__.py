"""Reading, deduction and pictures for the tile jigsaw."""
