"""The rules layer: variables and rules, which compile to items and options. See docs/rules.md."""

from .geometry import SIDES, mask, placings
from .graphs import Graph, Lattice
from .groups import Groups
from .kind import GridKind, RuleKind
from .lines import Lines
from .model import Model
from .relations import Relation, not_both
from .rule import ANY, Rule
from .variables import Shading, Variables, side_by_side

__all__ = [
    "ANY",
    "SIDES",
    "Graph",
    "GridKind",
    "Groups",
    "Lattice",
    "Lines",
    "Model",
    "Relation",
    "Rule",
    "RuleKind",
    "Shading",
    "Variables",
    "mask",
    "not_both",
    "placings",
    "side_by_side",
]
