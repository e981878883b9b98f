"""The benchmark's simulated schedule really searches everything, and its books add up."""

import sys
from importlib import import_module

import pytest
from manual import ROOT
from problems import queens


@pytest.mark.skipif(sys.platform == "win32", reason="the benchmark needs POSIX")
def test_the_parts_hold_every_solution(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    result = import_module("benchmarks.harness.schedule").simulate(queens(12), 8, 0.0002)
    assert result["count"] == 14200 and result["turns"] >= 8
    assert result["busy"] <= 8 * result["makespan"]
