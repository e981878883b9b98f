"""Checks the evidence of `certify` without dlx. If $DRAT_TRIM names that program, it checks each proof too."""

import os
import subprocess
from collections import defaultdict


def clauses_in(path):
    header, *lines = [line.split() for line in path.read_text().splitlines() if line[0] != "c"]
    assert int(header[3]) == len(lines) and all(line[-1] == "0" for line in lines)
    return [[*map(int, line[:-1])] for line in lines]


def refutes(clauses, proof):
    """Whether the proof ends with the empty clause, and each of its clauses follows by unit propagation."""
    containing, true, conflict = defaultdict(list), set(), False

    def propagate(true, literals):
        """Extends `true`, and says whether there is a conflict."""
        for literal in literals:
            if -literal in true:
                return True
            if literal not in true:
                true.add(literal)
                for clause in containing[-literal]:
                    if true.isdisjoint(clause):
                        left = [other for other in clause if -other not in true]
                        if not left:
                            return True
                        literals += left if len(left) == 1 else []
        return False

    lemmas = [[*map(int, line.split()[:-1])] for line in proof.splitlines() if line[0] != "d"]
    for k, clause in enumerate(map(set, clauses + lemmas)):
        if k >= len(clauses) and not propagate(set(true), [-literal for literal in clause]):
            return False
        for literal in clause:
            containing[literal].append(clause)
        left = [literal for literal in clause if -literal not in true]
        if conflict := not left or (len(left) == 1 and propagate(true, left)):
            break
    return conflict and proof.splitlines()[-1:] == ["0"]


def check_proof(folder):
    """Returns the formula's clauses."""
    formula, proof = folder / "formula.cnf", folder / "proof.drat"
    clauses = clauses_in(formula)
    assert refutes(clauses, proof.read_text())
    if program := os.environ.get("DRAT_TRIM"):
        said = subprocess.run([program, formula, proof], capture_output=True, text=True).stdout
        assert "s VERIFIED" in said, said
    return clauses
