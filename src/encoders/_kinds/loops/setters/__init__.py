"""How the puzzles of this family are generated. Each module has a base class of the kind with the same name."""
