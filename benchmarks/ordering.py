"""Check the default ordering analysis against nautilus and CAMB, and try the other priors.

It prints Markdown, and takes about twelve minutes on two cores.
"""

from tempfile import TemporaryDirectory

import numpy as np

import ppsnu as pn
from ppsnu.data.storage import Arrays
from ppsnu.inference.ordering import HIERARCHY_DATA
from ppsnu.theory.jobs import run_all

NAMES = ["ombh2", "omch2", "theta_star_100", "tau", "logA", "ns", "delta_tilde", "A_planck"]


def ln_weight(point: dict[str, float]) -> Arrays:
    """ln L by CAMB less ln L by the emulator."""
    cosmology = pn.Cosmology(
        **{name: point[name] for name in NAMES[:4]},
        neutrino_masses=pn.masses_from_delta_tilde(point["delta_tilde"]),
    )
    spectrum = pn.PowerLaw(logA=point["logA"], ns=point["ns"])
    camb, emulator = (theory(cosmology, spectrum) for theory in (pn.Camb(), pn.Emulator.load()))
    data, A_planck = map(pn.dataset, HIERARCHY_DATA), point["A_planck"]
    return {
        "value": np.sum([d.loglike(camb, A_planck) - d.loglike(emulator, A_planck) for d in data])
    }


def print_reweighting(result: pn.Result, size: int = 200) -> None:
    shares = result.weights.ravel() / result.weights.sum()
    chosen = np.random.default_rng(0).choice(shares.size, size, p=shares)
    samples = {name: result.samples[name].ravel()[chosen] for name in [*NAMES, "H0", "mnu"]}
    points = [({name: samples[name][i] for name in NAMES},) for i in range(size)]
    with TemporaryDirectory() as folder:
        ln_weights = np.array([run["value"] for run in run_all(ln_weight, points, folder)])
    print(f"\nΔ ln L scatters by {ln_weights.std():.3f}. In brackets: the sampling error.")
    print("\n| parameter | shift of the mean [σ] |\n|---|---|")
    for name, values in samples.items():
        shift = (np.average(values, weights=np.exp(ln_weights)) - values.mean()) / values.std()
        print(f"| `{name}` | {shift:+.3f} ({result.parameters[name]['ess'] ** -0.5:.3f}) |")
    before, after = [
        np.average(samples["delta_tilde"] >= 0, weights=w) for w in (None, np.exp(ln_weights))
    ]
    print(f"\nThe odds change by {100 * (after / (1 - after) * (1 - before) / before - 1):+.1f}%.")


def main() -> None:
    variants = {
        "`delta-tilde`": {},
        "`delta-tilde`, by nautilus": {"sampler": "nautilus"},
        "`lightest`": {"mass_prior": "lightest"},
        "`log-lightest` from 1e-4 eV": {"mass_prior": "log-lightest", "lightest_min": 1e-4},
        "`sum`": {"mass_prior": "sum"},
        "`degenerate`": {"mass_prior": "degenerate"},
    }
    print("| prior | odds | 95% limit on the sum [eV] | on the lightest [eV] |\n|---|---|---|---|")
    results = []
    for name, options in variants.items():
        results.append(pn.hierarchy(progress=False, **options))
        found = results[-1].findings
        odds = "{value:.2f} ± {error:.2f}".format(**found["odds"]) if "odds" in found else ""
        limits = f"{found['mnu_upper_95']:.3f} | {found['m_lightest_upper_95']:.3f}"
        print(f"| {name} | {odds} | {limits} |", flush=True)
    print_reweighting(results[0])


if __name__ == "__main__":
    main()
