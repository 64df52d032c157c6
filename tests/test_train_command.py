import subprocess
import time
from dataclasses import replace
from pathlib import Path

import pytest

import ppsnu as pn
from ppsnu.training.accuracy import measure, standard_tests

pytestmark = pytest.mark.slow


def test_killed_training_resumes_on_a_cluster(
    command, data_files, client, in_process, tmp_path, capsys
):
    line, small = "ppsnu train --out A", "--runs 18 --points 2"
    process = subprocess.Popen([command, *line.split()[1:], *small.split()])
    while process.poll() is None and len(list(tmp_path.glob("A/kernels/*.npz"))) < 3:
        time.sleep(0.1)
    process.kill()
    assert process.wait() == -9
    finished = {path: path.stat().st_mtime_ns for path in tmp_path.glob("A/kernels/*.npz")}
    assert 3 <= len(finished) < 18

    cluster = f"{small} --out A --scheduler {client.scheduler.address}"
    assert in_process("ppsnu train --scheduler tcp://HOST:8786", cluster) == 0
    assert {path: path.stat().st_mtime_ns for path in finished} == finished

    # Eighteen runs make a rough emulator, and its record must say how rough.
    rough, shipped = pn.Emulator.load("A/emulator.npz"), pn.Emulator.load()
    model = pn.Cosmology(ombh2=0.0224, omch2=0.12, theta_star_100=1.041, tau=0.054), pn.PowerLaw()
    assert pn.dataset("planck_ttteee").distance(rough(*model), shipped(*model)) < 10
    assert abs(rough(*model).tt / shipped(*model).tt - 1).max() < 0.05
    same_points = measure(shipped, standard_tests(2, seed=0), Path("A/tests-2-0"), seed=0)
    rough_d2, shipped_d2 = (
        each["whole box"]["errors"]["d2, Planck"][0] for each in (rough.accuracy, same_points)
    )
    assert rough.provenance["runs"] == 18 and rough_d2 > 10 * shipped_d2

    assert in_process(line, small) == 2 and "--overwrite" in capsys.readouterr().err


def test_an_extension_is_added_to_an_emulator(in_process, data_files, tmp_path):
    shipped = pn.Emulator.load()
    (tmp_path / "A").mkdir()
    replace(shipped, extensions={}).save("A/emulator.npz")
    line = "ppsnu train --free w0 wa nnu --emulator A/emulator.npz --out B"
    assert in_process(line, "--runs 12 --points 4") == 0
    rough = pn.Emulator.load("B/emulator.npz")
    cosmology = pn.Cosmology(ombh2=0.0224, omch2=0.12, theta_star_100=1.041, tau=0.054, w0=-0.9)
    difference = abs(rough(cosmology, pn.PowerLaw()).tt / shipped(cosmology, pn.PowerLaw()).tt - 1)
    assert 0 < difference[28:].max() < 0.02 and rough.accuracy["w0wa+nnu posterior"]["points"] == 4


def test_the_shipped_emulator_is_the_default_base_of_an_extension(in_process, data_files):
    assert in_process("ppsnu train --free nnu --runs 12 --points 4 --out B") == 0
    rough, shipped = pn.Emulator.load("B/emulator.npz"), pn.Emulator.load()
    cosmology = pn.Cosmology(ombh2=0.0224, omch2=0.12, theta_star_100=1.041, tau=0.054, nnu=3.2)
    difference = abs(rough(cosmology, pn.PowerLaw()).tt / shipped(cosmology, pn.PowerLaw()).tt - 1)
    assert 0 < difference.max() < 0.02 and rough.accuracy["nnu posterior"]["points"] == 4


def test_a_small_network_is_trained_and_measured(in_process, tmp_path, capsys):
    assert in_process("ppsnu train --network --runs 3 --points 2 --epochs 3 --out .") == 0
    rough, shipped = pn.CosmoPower(tmp_path / "network.npz"), pn.CosmoPower()
    rough_d2, shipped_d2 = (
        each.accuracy["the network's box"]["errors"]["d2 in TT"][0] for each in (rough, shipped)
    )
    assert rough.provenance["spectra"] == 75 and rough_d2 > 1000 * shipped_d2

    assert in_process("ppsnu reconstruct --network --length 1.2") == 2
    assert "knows only GP" in capsys.readouterr().err
