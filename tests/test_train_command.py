import subprocess
import time

import ppsnu as pn


def test_killed_training_resumes_to_a_working_emulator(command, ppsnu, tmp_path):
    arguments = ["train", "--runs", "18", "--points", "2", "--out", str(tmp_path)]
    process = subprocess.Popen([command, *arguments])
    while process.poll() is None and len(list(tmp_path.glob("kernels/*.npz"))) < 3:
        time.sleep(0.1)
    process.kill()
    assert process.wait() == -9
    finished = {path: path.stat().st_mtime_ns for path in tmp_path.glob("kernels/*.npz")}
    assert 3 <= len(finished) < 18

    run = ppsnu(*arguments)
    assert run.returncode == 0, run.stderr
    assert {path: path.stat().st_mtime_ns for path in finished} == finished

    # Eighteen runs make a rough emulator, and its record must say how rough.
    rough, shipped = pn.Emulator.load(tmp_path / "emulator.npz"), pn.Emulator.load()
    model = pn.Cosmology(ombh2=0.0224, omch2=0.12, theta_star_100=1.041, tau=0.054), pn.PowerLaw()
    assert abs(rough(*model).tt / shipped(*model).tt - 1).max() < 0.05
    rough_d2, shipped_d2 = (
        each.accuracy["near Planck"]["errors"]["d2"][0] for each in (rough, shipped)
    )
    assert rough.provenance["runs"] == 18 and rough_d2 > 10 * shipped_d2

    again = ppsnu(*arguments)
    assert again.returncode == 2 and "--overwrite" in again.stderr


def test_an_extension_is_added_to_the_shipped_emulator(ppsnu, tmp_path):
    run = ppsnu("train", "--free", "nnu", "--runs", 12, "--points", 4, "--out", tmp_path)
    assert run.returncode == 0, run.stderr
    rough, shipped = pn.Emulator.load(tmp_path / "emulator.npz"), pn.Emulator.load()
    cosmology = pn.Cosmology(ombh2=0.0224, omch2=0.12, theta_star_100=1.041, tau=0.054, nnu=3.2)
    difference = abs(rough(cosmology, pn.PowerLaw()).tt / shipped(cosmology, pn.PowerLaw()).tt - 1)
    assert 0 < difference.max() < 0.02 and rough.accuracy["nnu posterior"]["points"] == 4


def test_a_small_network_is_trained_and_measured(ppsnu, tmp_path):
    run = ppsnu("train", "--network", "--runs", 3, "--points", 2, "--epochs", 3, "--out", tmp_path)
    assert run.returncode == 0, run.stderr
    rough, shipped = pn.CosmoPower(tmp_path / "network.npz"), pn.CosmoPower()
    rough_d2, shipped_d2 = (
        each.accuracy["network against the test set"]["errors"]["d2 in TT"][0]
        for each in (rough, shipped)
    )
    assert rough.provenance["spectra"] == 150 and rough_d2 > 1000 * shipped_d2

    other = ppsnu("reconstruct", "--network", "--length", 1.2, "--out", tmp_path / "run")
    assert other.returncode == 2 and "knows only GP" in other.stderr
