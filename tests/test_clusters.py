"""CAMB runs on a Dask cluster on this machine."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from numpy.testing import assert_array_equal

from ppsnu.training.jobs import run_all
from ppsnu.training.runs import design, training_run

pytestmark = pytest.mark.slow


def test_a_killed_worker_loses_nothing_and_changes_nothing(client, tmp_path):
    arguments, workers = [(each,) for each in design(12)], client.run(os.getpid)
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


def test_the_command_line_checks_a_result_on_the_cluster(client, in_process, capsys):
    address = f"--scheduler {client.scheduler.address}"
    assert (
        in_process("ppsnu hierarchy", address) == 2 and "needs --check" in capsys.readouterr().err
    )
    before, data = len(client.get_task_stream()), "--data planck_tt lowl_tt lowl_ee_lite desi_dr2"
    line = "ppsnu hierarchy --check 500 --scheduler tcp://HOST:8786"
    assert in_process(line, f"{address} {data} --mass-prior sum --check 20") == 0
    assert "Passed the check with Camb at 20 draws" in capsys.readouterr().out
    assert len(client.get_task_stream()) == before + 20
