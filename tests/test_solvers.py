"""Models that the emulator lacks, sampled through a correction that is learnt from a solver."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from numpyro.distributions import Normal, Uniform

import ppsnu as pn
from ppsnu.physics.expansion_table import table_of
from ppsnu.theory.base import Theory
from ppsnu.theory.solver import TABLE_K, Solver

CURVED = {"omk": Uniform(-0.3, 0.3)}


@pytest.fixture(autouse=True)
def no_stored_runs(tmp_path, monkeypatch):
    monkeypatch.setattr("ppsnu.theory.stored_runs.user_cache_path", lambda _: tmp_path / "cache")


def desi(priors=CURVED, theory=None):
    return pn.Model(data="desi_dr2", priors=priors, theory=theory).sample(
        "importance", progress=False
    )


def assert_agree(ours, theirs, within=0.1):
    for name, wanted in theirs.parameters.items():
        found = ours.parameters[name]
        assert abs(found["mean"] - wanted["mean"]) < within * wanted["sd"], name
        assert found["sd"] == pytest.approx(wanted["sd"], rel=within), name


class Counting(pn.Camb):
    solved = 0

    def solve(self, cosmology, power, sharp):
        Counting.solved += 1
        return super().solve(cosmology, power, sharp)


def test_curvature_from_desi_is_the_published_one_and_is_paid_for_once(tmp_path):
    with ThreadPoolExecutor(2) as pool:
        result = desi(theory=Counting(executor=pool))
    solver = result.summary()["solver"]
    assert result.converged and solver["loglike_scatter"] < 0.1
    assert solver["runs"] == Counting.solved < 300 and solver["name"] == "Camb"
    for name, mean, sd in [("omk", 0.025, 0.041), ("omegam", 0.293, 0.012)]:  # DESI DR2, Table V
        assert abs(result.parameters[name]["mean"] - mean) < 0.3 * sd
        assert result.parameters[name]["sd"] == pytest.approx(sd, rel=0.15)

    for path in sorted((tmp_path / "cache").rglob("*.npz"))[:7]:  # as if it had been killed
        path.unlink()
    assert desi(theory=Counting()).summary() == result.summary()
    assert Counting.solved == solver["runs"] + 7

    result.save(tmp_path / "run")
    assert pn.load(tmp_path / "run").summary()["solver"] == solver


@pytest.mark.slow
def test_a_posterior_at_a_wall_is_that_of_camb_itself():
    model = pn.Model(data="desi_dr2", priors={"omk": Uniform(0.05, 0.3), "ombh2": 0.022, "H0": 68})
    result = model.sample(progress=False)
    omk, omch2 = np.meshgrid(np.arange(0.0504, 0.07, 0.0008), np.arange(0.085, 0.135, 0.001))
    grid = {"omk": omk.ravel(), "omch2": omch2.ravel()}
    weights = jax.nn.softmax(jax.vmap(model.log_posterior)(grid))
    assert result.converged
    for name, values in grid.items():
        found = result.parameters[name]
        assert abs(found["mean"] - weights @ values) < 0.1 * found["sd"]


class Noisy(pn.Camb):
    def solve(self, cosmology, power, sharp):
        spectra, values = super().solve(cosmology, power, sharp)
        values[1] *= 1 + 0.003 * np.sin(1e5 * cosmology.others["omk"])
        return spectra, values


class Fragile(pn.Camb):
    def solve(self, cosmology, power, sharp):
        if cosmology.others["omk"] > 0.05:
            raise ValueError("too open")
        return super().solve(cosmology, power, sharp)


@pytest.mark.slow
@pytest.mark.parametrize(
    "solver, problem", [(Noisy, "ln L scatters by"), (Fragile, r"Camb fails at \d+ of 100")]
)
def test_a_solver_that_cannot_be_matched_is_not_converged(solver, problem):
    with pytest.warns(UserWarning, match=f"Not converged.*{problem}"):
        result = desi(theory=solver())
    assert not result.summary()["converged"] and "NOT CONVERGED" in repr(result)


def test_a_solver_that_fails_everywhere_says_why():
    with pytest.raises(ValueError, match="too open"):
        desi({"omk": Uniform(0.1, 0.3)}, Fragile())


@pytest.mark.parametrize(
    "priors, theory, cause",
    [
        ({"omega_k": 0.01}, None, "Unknown parameter 'omega_k'"),
        ({"YHE": 0.25}, None, "Did you mean 'YHe'"),
        ({"fde_zc": 0.1}, None, "dark_energy_model"),
        ({"omk": 0.01}, pn.Emulator.load, "It needs CAMB"),
        ({"omk": 0.01}, pn.Class, "Unknown parameter 'omk'"),
        ({"zrei": 7.7}, None, "Give tau"),
        ({"sigma8": 0.8}, None, "It is derived"),
        ({"omk": 5}, None, "omk = 5 is outside"),
    ],
)
def test_a_bad_name_is_refused_before_any_run(priors, theory, cause):
    with pytest.raises(ValueError, match=cause):
        pn.Model(data="planck_tt", priors=priors, theory=theory and theory())


class Damped(Theory):
    """The emulator with a damping of its own, as a theory with gradients."""

    def declare(self, names):
        return {"damping": pn.Parameter(start=0.0)}

    def evaluate(self, cosmology, spectrum):
        names = ("ombh2", "omch2", "tau", "theta_star_100", "neutrino_masses")
        plain = pn.Cosmology(**{name: getattr(cosmology, name) for name in names})
        p = pn.Emulator.load().evaluate(plain, spectrum)[0].expanded()
        factor = jnp.exp(-cosmology.others["damping"] * (p.ell / 1000) ** 2)
        spectra = {"tt": factor * p.tt, "te": factor * p.te, "ee": factor * p.ee, "pp": p.pp}
        return p.with_spectra(None, spectra, bb=p.bb, ell=p.ell), {}


class DampedSolver(Solver):
    """The same as a solver, which reads P(k) from its table."""

    declare = Damped.declare

    @staticmethod
    @jax.jit
    def _solve(cosmology, power):
        p, _ = Damped().evaluate(
            cosmology, lambda k: jnp.exp(jnp.interp(jnp.log(k), np.log(TABLE_K), jnp.log(power[0])))
        )
        values = jnp.hstack([p.H0, p.rdrag, p.theta_star_100, table_of(p.background)])
        more = jnp.array([p.age, p.zrei, p.YHe, p.sigma8])
        return jnp.array([p.tt, p.te, p.ee, p.pp, p.bb]), jnp.r_[values, more]

    def solve(self, cosmology, power, sharp):
        return jax.device_get(self._solve(cosmology, power))


@pytest.mark.slow
def test_a_free_spectrum_and_a_new_parameter_give_the_exact_posterior():
    priors = {"damping": Normal(0.02, 0.02), "theta_star_100": Uniform(1.03, 1.05)}
    ours, exact, control = (
        pn.Model(pn.GP(), ["planck_ttteee", "lowl_tt"], priors | more, theory).sample(
            "importance", draws=10_000, progress=False
        )
        for theory, more in [(DampedSolver(), {}), (Damped(), {}), (Damped(), {"damping": 0.0})]
    )
    assert ours.converged and ours.summary()["solver"]["runs"] < 400
    assert_agree(ours, exact)
    assert abs(ours.evidence["value"] - exact.evidence["value"]) < 0.1
    band = exact.spectrum.band  # its outer edges are four standard deviations apart
    assert np.all(abs(ours.spectrum.band - band) < 0.05 * np.ptp(band, axis=0))
    with pytest.raises(AssertionError):
        assert_agree(ours, control)


@pytest.mark.slow
def test_a_posterior_beyond_the_box_goes_to_camb():
    model = pn.Model(data="planck_tt", priors={"tau": Normal(0.2, 0.01)})
    result = model.sample("importance", progress=False)
    assert result.converged and result.settings["theory"]["name"] == "Camb"
    assert result.parameters["tau"]["mean"] > 0.19
    assert abs(-2 * model.loglike(result.best) - result.chi2_best) < 0.5  # by CAMB itself


@pytest.mark.slow
def test_data_that_leave_the_cosmology_free_are_refused_after_one_round():
    with pytest.raises(ValueError, match="The data do not measure"):
        pn.reconstruct("lowl_tt_gauss", progress=False)


@pytest.mark.slow
def test_the_sample_command_finds_plancks_lensing_amplitude(in_process, client):
    line = "ppsnu sample --free Alens=0:3"
    assert (
        in_process(line, f"--solver camb --scheduler {client.scheduler.address} --draws 1000") == 0
    )
    summary = json.loads(Path("results/sample/summary.json").read_text())
    found = summary["parameters"]["Alens"]  # Planck 2018 VI has 1.180 ± 0.065
    assert abs(found["mean"] - 1.18) < 0.3 * 0.065 and abs(found["sd"] / 0.065 - 1) < 0.15
    assert summary["solver"]["runs"] <= 300 and Path("results/sample/triangle.png").exists()


@pytest.mark.slow
def test_the_ordering_through_camb_with_settings_of_ones_own(in_process, data_files):
    line = "ppsnu hierarchy --solver camb --setting halofit_version=mead"
    assert in_process(line, "--draws 1000") == 0
    result = pn.load("results/hierarchy")
    assert result.settings["theory"]["halofit_version"] == "mead"
    assert 6 < result.findings["odds"]["value"] < 8.5 and "profile" in result.findings
    assert result.summary()["solver"]["runs"] < 150


@pytest.mark.parametrize(
    "options, cause",
    [
        ("--free TCMB", "no usual prior"),
        ("--free Alens=3:0", "NAME=LOW:HIGH"),
        ("--spectrum Bumpy", "Did you mean 'Bump'"),
        ("--setting halofit=mead", "Unrecognized parameter: halofit"),
        ("--h 0.7", "--h needs --table"),
    ],
)
def test_the_sample_command_refuses(in_process, capsys, options, cause):
    assert in_process(f"ppsnu sample {options}") == 2
    assert cause in capsys.readouterr().err
