"""CAMB runs on a Dask cluster on this machine."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from distributed import Client, LocalCluster
from numpy.testing import assert_array_equal

from ppsnu.interfaces.cli import main
from ppsnu.theory.jobs import run_all
from ppsnu.theory.runs import design, training_run


@pytest.fixture(scope="module")
def client():
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        yield client


def test_a_killed_worker_loses_nothing_and_changes_nothing(client, tmp_path):
    arguments, workers = [(each,) for each in design(12)[:5]], client.run(os.getpid)
    with ThreadPoolExecutor(1) as thread:
        executor = client.get_executor(pure=False)
        job = thread.submit(run_all, training_run, arguments, tmp_path / "dask", executor=executor)
        while not job.done() and not list(tmp_path.glob("dask/*.npz")):
            time.sleep(0.05)
        busy = next(address for address, tasks in client.processing().items() if tasks)
        os.kill(workers[busy], signal.SIGKILL)
        runs = job.result()

    for ours, theirs in zip(
        runs, run_all(training_run, arguments, tmp_path / "local"), strict=True
    ):
        assert_array_equal(ours["kernels"], theirs["kernels"])


def test_the_command_line_checks_a_result_on_the_cluster(client, tmp_path, capsys):
    line = [
        "reconstruct",
        "--nodes",
        "4",
        "--length",
        "3",
        "--draws",
        "400",
        "--out",
        str(tmp_path),
    ]
    line += ["--scheduler", client.scheduler.address]
    assert main(line) == 2 and "needs --check" in capsys.readouterr().err

    before = len(client.get_task_stream())
    assert main([*line, "--check", "5"]) == 0
    assert "Passed the check with Camb at 5 draws" in capsys.readouterr().out
    assert len(client.get_task_stream()) == before + 5
