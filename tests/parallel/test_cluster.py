"""A real scheduler and real worker processes, on the loopback address only."""

import json
import os
import socket
import subprocess
import sys
import time
import warnings
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from problems import cycles, dominoes, grid_edges, queens

from dlx_core import Constraint, GaveUp, InputError, Problem, Solver, Stats
from dlx_core._engines.settings import Settings

distributed = pytest.importorskip("distributed")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Processes:
    def __init__(self, folder, stack):
        self.folder, self.stack = folder, stack
        self.scheduler = self.start("scheduler", "--port", "0", "--scheduler-file", folder / "scheduler.json")
        self.client = stack.enter_context(
            distributed.Client(scheduler_file=folder / "scheduler.json", timeout=120, set_as_default=False)
        )
        self.address = self.client.scheduler.address

    def start(self, program, *words):
        command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *LOOPBACK, *words]
        paths = os.pathsep.join(str(Path(path).resolve()) for path in sys.path)
        with open(self.folder / "log", "ab") as log:
            process = subprocess.Popen(command, stderr=log, cwd=self.folder, env={**os.environ, "PYTHONPATH": paths})
        self.stack.callback(process.wait)
        self.stack.callback(process.kill)
        return process

    def worker(self):
        return self.start("worker", self.address, "--nthreads", "1", "--no-nanny", "--local-directory", self.folder)


@contextmanager
def processes(folder):
    with ExitStack() as stack:
        yield Processes(folder, stack)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with processes(tmp_path_factory.mktemp("cluster")) as started:
        started.worker(), started.worker()
        started.client.wait_for_workers(2, timeout=120)
        yield started


def questions_kept(client):
    kept = client.run(lambda dask_worker: [name for name in dask_worker.plugins if name.startswith("dlx-")])
    return [name for names in kept.values() for name in names]


def test_counts_with_a_client(cluster):
    stats = Stats()
    assert queens(13).count(cluster=cluster.client, engine="links", stats=stats) == 73712
    assert stats.complete and stats.counters["tasks"] > 1 and stats.counters["threads"] >= 2
    loops = cycles(grid_edges(5, 5))
    assert loops.count(cluster=cluster.client, engine="links", seed=3, forbidden=[0]) == loops.count(forbidden=[0])
    assert cluster.client.status == "running" and not questions_kept(cluster.client)


def test_counts_up_to_symmetry(cluster):
    assert queens(11).count(cluster=cluster.client, engine="links", up_to_symmetry=True) == 341


def test_counts_the_cases_of_a_symmetric_problem(cluster):
    solver, stats = Solver(queens(12), _settings=Settings(scouts=("symmetry",), scouts_from=0)), Stats()
    assert solver.count(cluster=cluster.client, stats=stats) == 14200
    assert stats.counters["cases"] > 1 and stats.counters["tasks"] >= 1


def test_counts_a_shard(cluster):
    problem, stats = queens(12), Stats()
    assert problem.count(shard=(1, 9), cluster=cluster.client, stats=stats).json() == problem.count(shard=(1, 9)).json()
    assert stats.counters["tasks"] > 1


def test_short_tasks_are_not_cancelled_when_the_pool_closes(cluster, monkeypatch):
    """Dask would log a traceback now and then, and a pool closes whenever a count takes up cases."""
    cancelled = []
    monkeypatch.setattr("dlx_core._runtime.parallel.cluster.GRACE_SECONDS", 60)
    monkeypatch.setattr("concurrent.futures.Future.cancel", lambda task: cancelled.append(task))
    assert queens(20).first(cluster=cluster.client, engine="links") is not None
    assert not cancelled and not questions_kept(cluster.client)


def test_counts_from_the_command_line(cluster, tmp_path):
    queens(10).write(tmp_path / "queens.dlx")
    words = ["solve", tmp_path / "queens.dlx", "--count", "--cluster", cluster.address]
    done = subprocess.run([sys.executable, "-m", "dlx_cli", *words], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "724\n", "")


def test_lists(cluster):
    problem = dominoes(4, 8)
    assert sorted(problem.solutions(cluster=cluster.address, engine="links")) == sorted(problem.solutions())
    assert dominoes(12, 12).verify(dominoes(12, 12).first(cluster=cluster.client, engine="links"))


def test_cheapest(cluster):
    board = queens(9)
    problem = Problem(board.options, secondary=board.secondary, costs=[k * k % 37 for k in range(81)])
    found = problem.cheapest(3, cluster=cluster.client)
    assert [*map(problem.cost, found)] == sorted(map(problem.cost, problem.solutions()))[:3]


def test_limits(cluster):
    with pytest.raises(GaveUp) as caught:
        queens(20).count(cluster=cluster.client, engine="links", max_nodes=5000)
    assert caught.value.stats.nodes == 5000
    with pytest.raises(GaveUp):
        queens(20).count(cluster=cluster.client, engine="links", timeout=0.2)
    assert not questions_kept(cluster.client)


def test_a_checkpoint_moves_between_threads_and_the_cluster(cluster, tmp_path):
    keywords = {"checkpoint": tmp_path / "c", "checkpoint_every": 0.01, "engine": "links"}
    for where in {"jobs": 2}, {"cluster": cluster.client}, {"jobs": 1}:
        with pytest.raises(GaveUp):
            queens(13).count(max_nodes=100_000, **where, **keywords)
    assert json.loads((tmp_path / "c").read_text())["nodes"] == 300_000
    assert queens(13).count(cluster=cluster.client, **keywords) == 73712


def test_each_worker_opens_the_problem_once(cluster, tmp_path):
    class Signing(Constraint):
        facts = ()

        def holds(self, true):
            return True

        def __setstate__(self, state):
            with open(state["book"], "a") as book:
                print(os.getpid(), file=book)

    rule, stats = Signing(), Stats()
    rule.book = str(tmp_path / "book")
    problem = Problem(dominoes(6, 8).options, constraints=[rule])
    assert problem.count(cluster=cluster.client, engine="links", stats=stats) == 167_089
    signatures = (tmp_path / "book").read_text().split()
    assert 0 < len(signatures) == len(set(signatures)) < stats.counters["tasks"]


def test_a_constraints_exception_reaches_the_caller(cluster):
    class Failing(Constraint):
        facts = ()

        def holds(self, true):
            raise ZeroDivisionError("mine")

    with pytest.raises(ZeroDivisionError, match="mine"):
        Problem([["a"]], constraints=[Failing()]).count(cluster=cluster.client, engine="links")


def test_two_runs_of_one_question_do_not_disturb_each_other(cluster):
    problem, keywords = dominoes(4, 9), {"cluster": cluster.client, "engine": "links"}
    listing = problem.solutions(**keywords)
    first = next(listing)
    assert problem.count(**keywords) == 6336
    assert len({first, *listing}) == 6336


def test_survives_the_loss_of_a_worker(cluster):
    victim = cluster.worker()
    cluster.client.wait_for_workers(3, timeout=120)

    def kill_midway(stats):
        if stats.count > 100_000:
            victim.kill()

    stats = Stats()
    assert queens(15).count(cluster=cluster.client, engine="links", progress=kill_midway, stats=stats) == 2_279_184
    assert victim.poll() is not None and stats.counters["threads"] == 3


@pytest.mark.parametrize("workers", [1, 2])
def test_survives_the_loss_of_a_worker_while_the_problem_is_sent(tmp_path, workers):
    """Its nanny starts another, which is the only one if there was only one."""

    def doom(dask_worker):
        def die(**message):
            (tmp_path / "died").touch()
            os._exit(1)

        dask_worker.handlers["plugin-add"] = die

    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": str(tmp_path)}
    with (
        distributed.LocalCluster(n_workers=workers, threads_per_worker=1, **loopback) as local,
        distributed.Client(local, set_as_default=False) as client,
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", ".* has no workers")
        client.run(doom, workers=[min(client.nthreads())])
        assert queens(10).count(cluster=client, engine="links", timeout=120) == 724
    assert (tmp_path / "died").exists()


def test_waits_for_a_worker_and_saves_when_the_scheduler_is_lost(tmp_path):
    keywords = {"checkpoint": tmp_path / "c", "engine": "links"}
    with processes(tmp_path) as own:
        workers = []

        def sabotage(stats):
            if not workers and warned:
                workers.append(own.worker())
            if stats.count:
                own.scheduler.kill()
                time.sleep(0.01)

        with pytest.warns(match="no workers") as warned, pytest.raises(ConnectionError, match="lost the cluster"):
            queens(14).count(cluster=own.address, progress=sabotage, **keywords)
    assert int(json.loads((tmp_path / "c").read_text())["count"]) > 0
    assert queens(14).count(**keywords) == 365_596


def test_an_unreachable_scheduler(monkeypatch):
    monkeypatch.setattr("dlx_core._runtime.parallel.cluster.CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf:  # ours, and it does not listen
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(ConnectionError, match="no Dask scheduler answered"):
            queens(4).count(cluster=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")


def test_bad_requests(monkeypatch):
    monkeypatch.setattr(distributed.Client, "__init__", None)  # none of these may get as far as connecting
    for address in "", "127.0.0.1", "tcp://127.0.0.1:port", "127.0.0.1:99999", ":8786":
        with pytest.raises(InputError, match="not the address of a scheduler"):
            queens(4).count(cluster=address)
    with pytest.raises(TypeError, match="Client"):
        queens(4).count(cluster=8786)
    with pytest.raises(InputError, match="cannot run on a cluster"):
        queens(4).count(cluster="", engine="memo")


def test_names_the_missing_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "dlx_core._runtime.parallel.cluster", raising=False)
    with pytest.raises(ImportError, match="the extra `cluster`: pip install"):
        queens(4).count(cluster="")
