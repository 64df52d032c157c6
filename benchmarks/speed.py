"""Time ppsnu beside CAMB and print a Markdown table. Run it on a quiet machine."""

import time
from collections.abc import Callable, Iterator

import jax
import numpyro.distributions as dist
from timing import Timing, camb_run, command, print_table, seconds

import ppsnu as pn
from ppsnu.inference.ordering import HIERARCHY_DATA, PAPER_PRIORS


def python_calls() -> Iterator[Timing]:
    def compiled(function: Callable[..., object], *arguments: object) -> float:
        fast, arguments = jax.jit(function), jax.device_put(arguments)
        return seconds(lambda: jax.block_until_ready(fast(*arguments)), number=500)

    for data, nodes in [("planck_tt", 20), ("planck_tt", 1000), ("planck_ttteee", 20)]:
        model = pn.Model(pn.GP(nodes), [data, "lowl_tt_gauss"])
        taken = compiled(jax.value_and_grad(model.log_posterior), model.start())
        yield f"log posterior and gradient, `{data}`, {nodes} nodes", taken, None

    emulator, spectrum = pn.Emulator.load(), pn.GP()
    cosmology = pn.Cosmology(ombh2=0.0224, omch2=0.12, H0=67.4, tau=0.054)
    yield "all spectra, under `jax.jit`", compiled(emulator, cosmology, spectrum), None
    yield "all spectra, plain call", seconds(lambda: emulator(cosmology, spectrum), 50), None

    start = time.perf_counter()
    priors = {**PAPER_PRIORS, "delta_tilde": dist.Uniform(-3, 3)}
    result = pn.Model(data=HIERARCHY_DATA, priors=priors).sample("nautilus", progress=False)
    error = result.sampler["ln_evidence_error"]
    yield (
        f"nautilus on the data of `hierarchy`, ln Z to ±{error:.3f}",
        time.perf_counter() - start,
        None,
    )


COMMANDS = [
    "--help",
    "reconstruct",
    "reconstruct --nodes 100",
    "reconstruct --data planck_ttteee lowl_tt_gauss",
    "hierarchy",
]


def main() -> None:
    timings = [command(line) for line in COMMANDS]  # first, while this process is small
    unit = camb_run()
    print_table([*python_calls(), *timings], unit)


if __name__ == "__main__":
    main()
