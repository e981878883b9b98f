"""Small inputs that fail as people's files did: every case of the shared `reports/cases.jsonl`."""

import json
import os
import re
import time
from pathlib import Path

import pytest


def cases():
    """The cases, read when the tests are collected. Without the shared data, one stand-in lets `shared` say so."""
    shared = Path(os.environ.get("DLX_SHARED", Path(__file__).resolve().parents[3] / "shared"))
    listing = shared / "data/reports/cases.jsonl"
    if not listing.is_file():
        return [{"id": "missing"}]
    return list(map(json.loads, listing.read_text("utf-8").splitlines()))


@pytest.mark.parametrize("case", cases(), ids=lambda case: case["id"])
def test_report(dlx, shared, monkeypatch, case):
    monkeypatch.chdir(shared / "data/reports")
    start = time.monotonic()
    done = dlx(*case["args"])
    seconds = time.monotonic() - start

    allowed = case["status"] if isinstance(case["status"], list) else [case["status"]]
    assert done.status in allowed, done.err
    assert "Usage:" not in done.err
    assert re.search(case.get("stderr", ""), done.err)
    assert seconds <= case.get("seconds", seconds)
    if "records" in case:
        assert len(done.json) == len(case["records"])
        for record, wanted in zip(done.json, case["records"]):
            assert {key: record.get(key) for key in wanted} == wanted
