"""Counts in *shards*: shares of one count, which machines take on without talking to each other."""
