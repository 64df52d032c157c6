"""Time ppsnu beside CAMB and its peers, and print a Markdown table. Run it on a quiet machine.

Name some of the parts (commands, calls, peers, cobaya) to run only those.
"""

import logging
import sys
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from timing import Timing, camb_run, command, once, print_table, seconds

import ppsnu as pn

PLANCK = {"ombh2": 0.0224, "omch2": 0.12, "H0": 67.4, "tau": 0.054}
COMMANDS = [
    "--help",
    "reconstruct --draws 20000",
    "reconstruct --nodes 100",
    "reconstruct --data planck_ttteee lowl_tt_gauss --length 0.4 3 --sigma 0.01 0.5",
    "hierarchy --free w0 wa",
    "scan",
]


def commands() -> Iterator[Timing]:
    for line in ("reconstruct", "hierarchy"):
        with TemporaryDirectory() as folder:
            yield command(line, kept=Path(folder))
            yield "the same, a second time", *command(line, kept=Path(folder))[1:]
    yield from map(command, COMMANDS)
    for rows in (100, 1_000_000):
        with TemporaryDirectory() as folder:
            k = np.geomspace(1e-5, 5, rows)
            power = (
                2.1e-9 * (k / 0.05) ** -0.035 * (1 + 0.02 * np.cos(np.log(k) * min(60, rows / 25)))
            )
            np.savetxt(Path(folder) / "table.txt", np.c_[k, power])
            what, *rest = command("fit --table table.txt", kept=Path(folder))
            yield f"{what}, {rows:,} rows, {'smooth' if rows == 100 else 'sharp'}", *rest


def compiled(function: Callable[..., object], *arguments: object, number: int = 300) -> float:
    import jax

    fast, arguments = jax.jit(function), jax.device_put(arguments)
    return seconds(lambda: jax.block_until_ready(fast(*arguments)), number)


def gradient(spectrum: Any, data: str) -> float:
    import jax

    model = pn.Model(spectrum, [data, "lowl_tt_gauss"])
    return compiled(jax.value_and_grad(model.log_posterior), model.start())


def calls() -> Iterator[Timing]:
    from ppsnu.inference.coordinates import Coordinates

    yield (
        "`pn.forecast` for the Simons Observatory, with compiling",
        once(
            lambda: repr(pn.forecast(pn.Experiment.simons(), ["lowl_ee", "desi_dr2"], free=["mnu"]))
        ),
        None,
    )
    for nodes in (10, 1000):
        yield (
            f"log posterior and gradient, TT, {nodes:,} nodes",
            gradient(pn.GP(nodes), "planck_tt"),
            None,
        )
    wave = pn.LogOscillation(frequency=80)
    yield "log posterior and gradient, TTTEEE, fine tier", gradient(wave, "planck_ttteee"), None

    coordinates = Coordinates(pn.Model(pn.GP(), ["planck_tt", "lowl_tt_gauss"]))
    batched = coordinates.batched()
    batched(coordinates.start[None])
    for size in (1000, 100_000):
        rows = np.tile(coordinates.start, (size, 1))
        yield f"log posterior at {size:,} points", once(lambda rows=rows: batched(rows)), None

    emulator, spectrum, cosmology = pn.Emulator.load(), pn.GP(), pn.Cosmology(**PLANCK)
    yield "all spectra, under `jax.jit`", compiled(emulator, cosmology, spectrum), None
    yield "all spectra, plain call", seconds(lambda: emulator(cosmology, spectrum), 20), None


def bundled_networks(name: str) -> float:
    """The same likelihood on cosmopower-jax's power-law networks, all in single precision."""
    import jax
    import jax.numpy as jnp
    from cosmopower_jax.cosmopower_jax import CosmoPowerJAX

    sets: list[Any] = [pn.dataset(name), pn.dataset("lowl_tt_gauss")]
    ell = np.arange(2, 2509)
    to_d = 2.7255e6**2 * ell * (ell + 1) / (2 * np.pi)
    with jax.enable_x64(False):
        networks = {each: CosmoPowerJAX(f"cmb_{each}") for each in sets[0].windows}
        # Each window is kept to its own rows, and the whitening stays one small product.
        windows = [
            {n: jnp.asarray(w[w.any(1)] * to_d[: w.shape[1]]) for n, w in each.windows.items()}
            for each in sets
        ]
        scaled = [(jnp.asarray(each.whitening), jnp.asarray(each.values)) for each in sets]

        def loglike(x: Any) -> Any:
            spectra, total = {n: each.predict(x[:6]) for n, each in networks.items()}, 0.0
            for own, (whitening, values) in zip(windows, scaled, strict=True):
                bands = jnp.hstack([w @ spectra[n][: w.shape[1]] for n, w in own.items()])
                total -= jnp.sum((whitening @ (bands / x[6] ** 2 - values)) ** 2) / 2
            return total

        x = jnp.array([0.0224, 0.12, 0.674, 0.054, 0.965, 3.045, 1.0])
        assert -2 * loglike(x) < 2 * len(sets[0].values)
        return compiled(jax.value_and_grad(loglike), x)


def peers() -> Iterator[Timing]:
    for name, data in [("TT", "planck_tt"), ("TTTEEE", "planck_ttteee")]:
        yield f"log posterior and gradient, {name}, 20 nodes", gradient(pn.GP(), data), None
        yield "the same by cosmopower-jax, for a power law", bundled_networks(data), None
    yield (
        "one CLASS run, by `pn.Class`",
        once(lambda: pn.Class()(pn.Cosmology(**PLANCK), pn.GP())),
        None,
    )


def cobaya() -> Iterator[Timing]:
    from cobaya.model import get_model

    ours, camb = "ppsnu.interfaces.cobaya.Emulator", {"extra_args": {"lens_potential_accuracy": 1}}
    source = {
        "ppsnu.interfaces.cobaya.PrimordialSpectrum": {
            "spectrum": "Bump",
            "options": {"k0": 0.05, "width": 0.5},
        }
    }
    external, bump, free = {"external_primordial_pk": True}, {"amplitude": 0.05}, {"prior": [0, 2]}
    reader = {
        "external": lambda _self=None: 0.0,
        "requires": {"Cl": dict.fromkeys(("tt", "te", "ee"), 2508)},
    }
    cases = [
        ("the emulator, power law", {ours: None}, {}, 100, "omch2"),
        ("the emulator, external P(k)", source | {ours: external}, bump, 100, "omch2"),
        ("CAMB, external P(k)", source | {"camb": camb | external}, bump, 1, "omch2"),
        ("CAMB, fast step in P(k) alone", source | {"camb": camb | external}, bump, 1, "ns"),
    ]
    for what, theory, extra, number, moved in cases:
        values = PLANCK | {"logA": 3.045, "ns": 0.965} | extra
        info = {
            "theory": theory,
            "likelihood": {"reader": reader},
            "params": values | {moved: free},
        }
        model, steps = get_model(info, debug=logging.ERROR, stop_at_error=True), count()

        def step(model: Any = model, start: float = values[moved], steps: Any = steps) -> object:
            model.logposterior([start + 1e-7 * next(steps)])
            return model.provider.get_Cl()

        yield f"one point in Cobaya: {what}", seconds(step, number), None


def main() -> None:
    parts = {each.__name__: each for each in (commands, calls, peers, cobaya)}
    unit = camb_run()
    # Commands go first, while this process is small.
    print_table((each for name in sys.argv[1:] or parts for each in parts[name]()), unit)


if __name__ == "__main__":
    main()
