"""Deductions that a person can follow, each with the few rules and assumptions that it rests on."""
