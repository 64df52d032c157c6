import os
import subprocess
import sys
from pathlib import Path

import pytest
from distributed import Client, LocalCluster
from hypothesis import settings

from ppsnu.interfaces.cli import main

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Commands keep their compiled code here, and not in the user's cache."""
    os.environ.setdefault("JAX_COMPILATION_CACHE_DIR", str(tmp_path_factory.mktemp("compiled")))


@pytest.fixture(scope="session")
def command():
    return str(Path(sys.executable).with_name("ppsnu"))


@pytest.fixture(scope="session")
def ppsnu(command):
    """Run the installed command, as a user does."""

    def run(*arguments, cwd=None):
        line = [command, *map(str, arguments)]
        return subprocess.run(line, cwd=cwd, capture_output=True, text=True, check=False)

    return run


@pytest.fixture
def in_process(tmp_path, monkeypatch):
    """Run a line of the manual in `tmp_path`, with options that make it smaller."""
    monkeypatch.chdir(tmp_path)
    return lambda line, smaller="": main([*line.split()[1:], *smaller.split()])


@pytest.fixture(scope="module")
def client():
    """A Dask cluster on this machine."""
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        yield client


@pytest.fixture(scope="session")
def data_files():
    """For tests that need the files which are not in the package."""
    if not os.getenv("PPSNU_DATA"):
        (pytest.fail if os.getenv("CI") else pytest.skip)(
            "set PPSNU_DATA to test on Planck's files"
        )
