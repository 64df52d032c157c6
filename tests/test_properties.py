"""What must hold at every point, tried at seeded random ones."""

from dataclasses import replace

import camb
import jax
import jax.numpy as jnp
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import ppsnu as pn
from ppsnu.emulator.response import VARIABLES
from ppsnu.physics.neutrinos import delta_tilde_from_masses
from ppsnu.samplers.chains import Whitening
from ppsnu.samplers.optimiser import LaplaceApproximation
from ppsnu.theory.camb import camb_parameters
from ppsnu.training.runs import BOX, cosmology_at, omega_lambda

seeds = st.integers(0, 2**32 - 1)
in_the_box = st.tuples(*[st.floats(0, 1)] * 7).map(lambda unit: cosmology_at(np.array(unit), BOX))


@given(st.floats(0, 0.8), st.sampled_from(["normal", "inverted"]))
def test_the_mass_maps_agree(lightest, ordering):
    masses = pn.masses_from_lightest(lightest, ordering)
    assert_allclose(pn.masses_from_sum(masses.sum(), ordering), masses, atol=1e-12)
    assume(lightest > 1e-9)  # at zero, delta_tilde cannot tell the orderings apart
    assert_allclose(pn.masses_from_delta_tilde(delta_tilde_from_masses(masses)), masses, atol=1e-11)


@given(in_the_box)
def test_the_expansion_is_cambs_to_the_edges_of_the_box(cosmology):
    assume(
        omega_lambda(cosmology) > 0.101
        and cosmology.mnu <= 2.4
        and np.ptp(cosmology.neutrino_masses) <= 0.06
    )
    theirs = camb.get_background(camb_parameters(cosmology, l_sample_boost=1))
    ours = pn.Emulator.load()(cosmology, pn.PowerLaw())
    assert abs(ours.H0 - theirs.Params.H0) < 0.02
    assert_allclose(ours.rdrag, theirs.get_derived_params()["rdrag"], rtol=5e-5)

    z, background = np.array([0.1, 0.9, 2.33, 1090]), pn.Background(cosmology, theirs.Params.H0)
    assert_allclose(background.H(z), theirs.hubble_parameter(z), rtol=1e-4)
    assert_allclose(background.D_M(z), theirs.comoving_radial_distance(z), rtol=1e-4)


@given(st.floats(64, 70), st.permutations([0.0, 0.01, 0.05]), seeds)
def test_neither_the_angle_nor_the_order_of_masses_changes_a_prediction(H0, masses, seed):
    rest, emulator = {"ombh2": 0.0224, "omch2": 0.12, "tau": 0.06}, pn.Emulator.load()
    spectrum = pn.GP(z=np.random.default_rng(seed).normal(size=20))
    by_hubble = pn.Cosmology(**rest, H0=H0, neutrino_masses=masses)
    angle = emulator.evaluate(by_hubble, spectrum)[1]["theta_star_100"]
    by_angle = pn.Cosmology(**rest, theta_star_100=angle, neutrino_masses=sorted(masses))
    one, other = emulator(by_hubble, spectrum), emulator(by_angle, spectrum)
    assert_allclose([one.tt, one.ee, one.pp], [other.tt, other.ee, other.pp], rtol=1e-8)
    assert np.all(one.te**2 < one.tt * one.ee)


@given(seeds, st.floats(0.1, 3))
def test_unlensed_spectra_are_linear_in_the_primordial_one(seed, factor):
    rng, response = np.random.default_rng(seed), pn.Emulator.load().smooth.ee
    x = rng.uniform(-0.9, 0.9, len(VARIABLES))
    one, other = rng.uniform(0.5, 2, (2, response.kernels.shape[2]))
    assert_allclose(
        response(x, one + factor * other), response(x, one) + factor * response(x, other)
    )


@pytest.fixture(scope="module")
def posterior():
    model = pn.Model(pn.GP(), ["planck_ttteee", "lowl_tt_gauss"])
    return jax.tree.map(np.asarray, model.start()), jax.jit(jax.value_and_grad(model.log_posterior))


@given(st.sampled_from(["ombh2", "omch2", "H0", "tau", "A_planck", "z"]), st.floats())
def test_a_traced_posterior_is_never_nan(posterior, name, value):
    start, value_and_gradient = posterior
    density, gradient = value_and_gradient(start | {name: np.full_like(start[name], value)})
    assert density < np.inf
    assert all(np.isfinite(each).all() for each in gradient.values())


@given(seeds, st.floats(0.1, 30))
def test_whitening_stays_in_bounds_and_knows_its_jacobian(seed, distance):
    rng = np.random.default_rng(seed)
    root = rng.normal(size=(4, 4))
    low, high = -rng.choice([0, 1, 5, np.inf], 4), rng.choice([0.5, 5, np.inf], 4)
    whitening = Whitening(LaplaceApproximation(np.zeros(4), root @ root.T, low, high))
    direction = rng.normal(size=4)
    x, _ = whitening(distance * direction)
    assert np.all((low <= x) & (x <= high))

    # Far beyond an edge JAX's slope is a difference of numbers near one, so it needs an atol.
    jacobian, ln_jacobian = jax.jacfwd(whitening, has_aux=True)(jnp.asarray(direction / 2))
    assert_allclose(
        np.linalg.det(jacobian) / np.linalg.det(whitening.factor),
        np.exp(ln_jacobian),
        rtol=1e-6,
        atol=1e-12,
    )


def test_single_precision_input_gives_the_double_precision_answer():
    single = {
        "ombh2": np.float32(0.0224),
        "omch2": jnp.float32(0.12),
        "H0": 67,
        "tau": np.float32(0.05),
    }
    z = np.random.default_rng(0).normal(size=40).astype(np.float32)
    emulator, gp = pn.Emulator.load(), pn.GP(nodes=40, z=z)
    double = pn.Cosmology(**{name: float(value) for name, value in single.items()})
    expected = emulator(double, replace(gp, z=z.astype(float))).tt
    assert_allclose(emulator(pn.Cosmology(**single), gp).tt, expected, rtol=1e-12)
