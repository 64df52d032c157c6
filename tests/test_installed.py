"""What pip installs must work with neither the checkout nor a network."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[1]
OFFLINE_RUN = """
import sys

def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise RuntimeError("ppsnu reached for the network")

sys.addaudithook(refuse)
import ppsnu.interfaces.cli as cli

assert cli.__file__.startswith(sys.argv[1]), cli.__file__
sys.exit(cli.main("ppsnu reconstruct --out run".split()[1:]))
"""


def wheel(folder):
    # By way of the source archive, so that a file missing from either is noticed.
    subprocess.run([sys.executable, "-m", "uv", "build", "--out-dir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def git_url(_):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_main_job_runs_from_an_install(source, tmp_path):
    site = tmp_path / "site"
    install = [sys.executable, "-m", "uv", "pip", "install", "--no-deps", "--target", site]
    subprocess.run([*install, source(tmp_path)], check=True)

    environment = {**os.environ, "PYTHONPATH": str(site)}
    environment.pop("PPSNU_DATA", None)
    subprocess.run(
        [sys.executable, "-c", OFFLINE_RUN, site], cwd=tmp_path, env=environment, check=True
    )
    summary = json.loads((tmp_path / "run" / "summary.json").read_text())
    assert summary["chi2_best"] == pytest.approx(201.4, abs=0.7)
    assert (site / "ppsnu" / "emulator" / "emulator.npz").stat().st_size < 25e6
