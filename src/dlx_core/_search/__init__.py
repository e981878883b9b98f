"""The search strategies, and the choice between them. They know the hook's contract, but no particular constraint."""
