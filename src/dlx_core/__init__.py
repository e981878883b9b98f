"""An exact-cover engine with colours, bounds, costs and constraints. Start with `Problem`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from dlx_core._entries import Coloured
from dlx_core._errors import GaveUp, InputError, ProblemWarning
from dlx_core._formula import Formula
from dlx_core._problem import Problem
from dlx_core._solver import Solver
from dlx_core._stats import Stats
from dlx_core.constraints._base import Constraint
from dlx_core.constraints._connected import Connected
from dlx_core.constraints._loop import NoCycle, SingleLoop
from dlx_core.constraints._regions import Regions
from dlx_core.constraints._unequal import UnequalRegions
from dlx_core.constraints.hook import Propagator

if TYPE_CHECKING:
    from dlx_core._builder import Builder
    from dlx_core._certify.evidence import Certificate
    from dlx_core._checker import BrokenPromise, check_constraint
    from dlx_core._merging import merge
    from dlx_core._questions.estimation import Estimate
    from dlx_core._questions.forcing import Forced
    from dlx_core._questions.refutation import Refutation
    from dlx_core._shard import Shard

__all__ = [
    "BrokenPromise",
    "Builder",
    "Certificate",
    "Coloured",
    "Connected",
    "Constraint",
    "Estimate",
    "Forced",
    "Formula",
    "GaveUp",
    "InputError",
    "NoCycle",
    "Problem",
    "ProblemWarning",
    "Propagator",
    "Refutation",
    "Regions",
    "Shard",
    "SingleLoop",
    "Solver",
    "Stats",
    "UnequalRegions",
    "check_constraint",
    "merge",
]


# These are imported when they are first used. `Builder`, for one, needs NumPy, which is slow to import.
_LAZY_MODULES = {
    "BrokenPromise": "_checker",
    "Builder": "_builder",
    "Certificate": "_certify.evidence",
    "Estimate": "_questions.estimation",
    "Forced": "_questions.forcing",
    "Refutation": "_questions.refutation",
    "Shard": "_shard",
    "check_constraint": "_checker",
    "merge": "_merging",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY_MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_LAZY_MODULES[name]}"), name)
