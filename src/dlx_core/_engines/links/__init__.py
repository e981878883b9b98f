"""Dancing links, the bitset kernel that finishes its small subproblems, and random probes of its tree."""
