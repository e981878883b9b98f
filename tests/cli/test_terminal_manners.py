"""What only a real process shows: signals, pipes, terminals, full disks and start-up."""

import json
import os
import select
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from command import DLX, KNUTH, queens, spawn

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX")
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


@pytest.fixture(autouse=True)
def endless(folder):
    (folder / "endless.dlx").write_text(queens(20))


@contextmanager
def running(*words, **streams):
    def heed_ctrl_c():  # a shell makes its background jobs ignore it
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen([*DLX, *words], preexec_fn=heed_ctrl_c, **(streams or PIPES)) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@posix
def test_ctrl_c_reports_exactly_what_was_printed():
    with running("solve", "endless.dlx", "--all", "--json") as process:
        first = process.stdout.readline()
        process.send_signal(signal.SIGINT)
        *solutions, last = map(json.loads, [first, *process.stdout])
        assert (process.wait(), last["status"], last["count"]) == (130, "interrupted", len(solutions))
        assert process.stderr.read().startswith("dlx: interrupted after")


@posix
def test_ctrl_c_stops_a_batch_on_threads(folder):
    (folder / "sizes").write_text("4\n20\n20\n")
    with running("puzzle", "queens", "sizes", "--count", "--jobs", "2") as process:
        assert process.stdout.readline() == "2\n"
        process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=60)
        assert (process.returncode, out, err.count("\n")) == (130, "", 1)


@posix
def test_sigterm_saves_a_checkpoint(folder):
    primary, secondary = os.openpty()  # progress shows that the search is under way
    words = "solve", "endless.dlx", "--count", "--json", "--checkpoint", "saved", "--checkpoint-every", "1000"
    with running(*words, stdout=subprocess.PIPE, stderr=secondary, env={**os.environ, "TERM": "xterm"}) as process:
        read_until(primary, b"solutions")
        process.terminate()
        stopped = json.loads(process.communicate(timeout=60)[0])
    os.close(primary), os.close(secondary)
    assert (process.returncode, stopped["status"]) == (130, "interrupted")
    assert spawn(*words, "--max-nodes", "1").json[0]["count"] >= stopped["count"] > 0


@posix
def test_an_interrupted_run_keeps_both_the_old_file_and_its_results(folder):
    (folder / "out").write_text("precious")
    with running("solve", "endless.dlx", "--all", "-o", "out") as process:
        wait_for(lambda: any(path.stat().st_size for path in folder.glob(".*")))
        process.send_signal(signal.SIGINT)
        assert "partial1-out" in process.communicate(timeout=60)[1]
    assert (folder / "out").read_text() == "precious"
    assert (folder / "partial1-out").read_text().endswith("| interrupted\n")


@posix
@pytest.mark.parametrize("words", ["solve endless.dlx --all", "puzzle queens 20 --all", "encode queens 150"])
def test_a_reader_that_leaves_ends_the_run_quietly(words):
    with running(*words.split()) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(60), process.stderr.read()) == (0, "")


@posix
def test_the_verdict_survives_a_reader_that_left():
    reading, writing = os.pipe()
    os.close(reading)
    try:
        for words in (["puzzle", "queens", "6"], ["solve", "endless.dlx"]):
            assert spawn(*words, "--unique", stdout=writing) == (1, None, "")
    finally:
        os.close(writing)


def read_until(terminal, text):
    seen = b""
    while text not in seen:
        assert select.select([terminal], [], [], 60)[0], seen
        seen += os.read(terminal, 4096)
    return seen


@posix
def test_a_terminal_shows_progress_and_then_clears_it():
    primary, secondary = os.openpty()
    streams = {"stdout": secondary, "stderr": secondary, "env": {**os.environ, "TERM": "xterm"}}
    with running("solve", "endless.dlx", "--count", "--engine", "links", **streams) as process:
        assert b" s: " in read_until(primary, b"% of the tree")
        process.send_signal(signal.SIGINT)
        assert b" \rdlx: interrupted" in read_until(primary, b"\n")
    os.close(primary), os.close(secondary)


@linux
def test_a_full_disk_is_one_line(folder):
    import resource

    with open("/dev/full", "w") as full:
        assert spawn("solve", "-", stdin=KNUTH, stdout=full) == (2, None, "dlx: <stdout>: No space left on device\n")
    (folder / "out").write_text("precious")
    done = spawn(
        "solve",
        "endless.dlx",
        "--all",
        "-o",
        "out",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999)),
        env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"},
    )
    assert done == (2, "", "dlx: out: File too large\n")
    assert (folder / "out").read_text() == "precious"
    assert sorted(path.name for path in folder.iterdir()) == ["endless.dlx", "examples", "out"]


@linux
def test_running_out_of_memory_is_one_line(folder):
    import resource

    (folder / "large.dlx").write_text("a b c d\n" + "a b c d\n" * 5_000_000)
    done = spawn("solve", "large.dlx", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (200 << 20,) * 2))
    assert done == (3, "", "dlx: gave up: out of memory\n")


def test_drawings_fall_back_to_ascii():
    done = spawn("puzzle", "masyu", "examples/masyu.txt", env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert done.status == 0 and done.out.isascii() and "+-" in done.out and "\\u" not in done.out


def test_solve_imports_nothing_slow():
    done = spawn("solve", "-", stdin=KNUTH, env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.split("|")[-1].strip() for line in done.err.splitlines()}
    assert done.status == 0 and "dlx_core" in imported
    assert not imported & {"numpy", "encoders", "rich.console", "dask", "distributed"}
