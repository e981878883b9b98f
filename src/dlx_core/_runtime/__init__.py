"""What a question needs while it runs: its keywords, its budget, its engines and the race between them."""
