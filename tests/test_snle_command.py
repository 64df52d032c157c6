import json
import subprocess
import time

import pytest

import ppsnu as pn
from ppsnu.interfaces.cli import main

EMBEDDED = ["planck_tt", "lowl_tt", "lowl_ee", "desi_dr2"]
SMALL = {"simulations": 1000, "rounds": 3, "members": 2, "draws": 4000}


def test_a_killed_run_resumes_to_the_same_answer(command, ppsnu, tmp_path):
    arguments = ["hierarchy", "--method", "snle", "--data", *EMBEDDED, "--out", str(tmp_path)]
    arguments += [f"--{name}={value}" for name, value in SMALL.items()]
    process = subprocess.Popen([command, *arguments, "--quiet"])
    while process.poll() is None and not (tmp_path / "ppsnu-checkpoint.npz").exists():
        time.sleep(0.05)
    process.kill()
    assert process.wait() == -9

    run = ppsnu(*arguments)
    assert run.returncode == 0, run.stderr
    assert "0/3" not in run.stderr and "by member" in run.stdout
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert pn.load(tmp_path).summary() == summary

    unbroken = pn.hierarchy_snle(EMBEDDED, **SMALL, progress=False).findings["odds"]
    assert summary["odds"]["by_round"] == pytest.approx(unbroken["by_round"], rel=1e-6)
    assert summary["odds"]["value"] == pytest.approx(unbroken["value"], rel=1e-6)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--validate", "--validate needs --method snle"),
        ("--solver camb", "--solver needs --method snle"),
        ("--method snle --free w0 wa", "--free needs the explicit method"),
        ("--method snle --check", "--check needs the explicit method"),
        ("--method snle --f-sky 0.5", "takes f_sky"),
        ("--free w0 nnu --data planck_tt", "not w0wa+nnu"),
        ("--free neff --data planck_tt", "Choose from w0, wa, nnu"),
        ("--data lowl_ee:2-10", "cannot be cut"),
        ("--data planck_tt:3000-4000", "No bin"),
    ],
)
def test_bad_input_is_named(arguments, cause, tmp_path, capsys):
    assert main(["hierarchy", *arguments.split(), "--out", str(tmp_path)]) == 2
    assert cause in capsys.readouterr().err
