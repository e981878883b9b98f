"""Progress in a log that is no terminal."""

import re
from types import SimpleNamespace

import pytest

from dlx_cli._flags import SearchFlags
from dlx_cli.output import progress
from dlx_core import Stats


def log_of(monkeypatch, capsys, seconds, **flags):
    """The lines for a count that takes that long."""
    stats = Stats()
    monkeypatch.setattr(progress, "perf_counter", lambda: stats.seconds)
    report = progress.Progress(SimpleNamespace(flush=lambda: None), SearchFlags(count=True, **flags))
    for now in range(0, seconds, 1 + seconds // 10_000):
        stats.seconds, stats.nodes, stats.done, stats.seconds_left = now, now + 1, now / seconds, seconds - now
        report(stats)
    report.clear()
    return capsys.readouterr().err.splitlines(keepends=True)


def test_a_short_run_logs_nothing_and_a_week_logs_little(monkeypatch, capsys):
    assert log_of(monkeypatch, capsys, 9) == []
    assert log_of(monkeypatch, capsys, 200)[0] == (
        "dlx: 10 s: 0 solutions in 11 nodes, about 5.0% of the tree, about 3 minutes left\n"
    )
    assert 168 <= len(log_of(monkeypatch, capsys, 7 * 86400)) < 200


@pytest.mark.parametrize(("every", "lines"), [(0, 0), (2, 49), (60, 1)])
def test_the_flag_sets_the_gap(monkeypatch, capsys, every, lines):
    assert len(log_of(monkeypatch, capsys, 100, progress_every=every)) == lines


def test_a_real_count_logs_whole_lines(dlx):
    done = dlx("puzzle", "queens", "19", "--count", "--engine", "links", "--progress-every", 0.05, "--timeout", 0.6)
    assert "\r" not in done.err
    assert re.search(r"(?m)^dlx: \d+ s: .* of the tree, about \d+ \w+ left$", done.err)
