"""Seeded, quick Hypothesis settings, and the optional folder of problems with known answers."""

import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "dlx", derandomize=True, database=None, deadline=None, max_examples=100, suppress_health_check=list(HealthCheck)
)
settings.load_profile("dlx")


@pytest.fixture(scope="session")
def shared():
    """The folder that holds data/ and bench/. Tests that ask for it are skipped where it is missing."""
    folder = Path(os.environ.get("DLX_SHARED", Path(__file__).resolve().parents[2] / "shared"))
    if not (folder / "data").is_dir():
        pytest.skip("needs the shared problems; set DLX_SHARED to their folder")
    return folder
