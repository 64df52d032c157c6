"""Files from every released format must open whole. Add a folder to stored/; never edit one."""

import json
import shutil
from pathlib import Path

import numpy as np
import numpyro.distributions as dist
import pytest
from numpy.testing import assert_allclose

import ppsnu as pn
from ppsnu.data.storage import read, write

STORED = Path(__file__).parent / "stored"
RESULTS = sorted(STORED.glob("result-*"))


@pytest.mark.parametrize("folder", RESULTS, ids=lambda folder: folder.name)
def test_a_stored_result_gives_the_summary_that_was_written_with_it(folder):
    written, result = json.loads((folder / "summary.json").read_text()), pn.load(folder)
    summary = result.summary()
    assert summary["settings"] == written["settings"]
    assert summary["chi2_best"] == written["chi2_best"]
    assert summary["parameters"].keys() == written["parameters"].keys()
    for name, parameter in written["parameters"].items():
        ours = [summary["parameters"][name][key] for key in parameter]
        assert_allclose(np.array(ours, float), np.array([*parameter.values()], float), rtol=1e-9)
    for key, values in written.get("spectrum", {}).items():
        assert_allclose(summary["spectrum"][key], values, rtol=1e-9)
    assert summary.keys() >= written.keys()
    assert summary.get("validation", {}).keys() == written.get("validation", {}).keys()
    assert result.to_getdist().numrows == result.log_posterior.size


def test_an_emulator_of_format_1_has_the_smooth_tier_alone(tmp_path):
    header, arrays = read(Path(pn.__file__).parent / "theory" / "emulator.npz", "emulator")
    header = {name: header[name] for name in ("box", "provenance", "accuracy")} | {"format": 1}
    kept = {n: a for n, a in arrays.items() if not n.startswith(("fine.", "w0wa.", "nnu."))}
    kept["check_value"] = arrays["check_value"][: 3 + 3 * len(arrays["smooth.nodes"]) + 32]
    write(tmp_path / "emulator.npz", "emulator", header, kept)

    old = pn.Emulator.load(tmp_path / "emulator.npz")
    cosmology = pn.Cosmology(ombh2=0.0224, omch2=0.12, H0=67.4, tau=0.054)
    assert_allclose(old(cosmology, pn.GP()).tt, pn.Emulator.load()(cosmology, pn.GP()).tt)
    with pytest.raises(ValueError, match="finer than the emulator resolves"):
        old(cosmology, pn.LogOscillation(amplitude=0.05, frequency=30, phase=0))


@pytest.mark.filterwarnings("ignore:Not converged")
def test_a_stored_checkpoint_resumes(tmp_path):
    path = shutil.copy(STORED / "checkpoint-1.npz", tmp_path)
    model = pn.Model(data="planck_tt", priors={"tau": dist.Uniform(0.04, 0.07)})
    result = model.sample("emcee", draws=10, warmup=0, walkers=16, checkpoint=path, progress=False)
    assert_allclose(result.samples["tau"], read(path, "checkpoint")[1]["history"][..., 4].T)
