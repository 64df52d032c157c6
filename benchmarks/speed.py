"""Time ppsnu beside CAMB and print a Markdown table. Run it on a quiet machine."""

import os
import resource
import subprocess
import sys
import time
import timeit
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import camb
import jax
import numpyro.distributions as dist

import ppsnu as pn
from ppsnu.inference.ordering import HIERARCHY_DATA, PAPER_PRIORS

Timing = tuple[str, float, float | None]  # what, seconds, peak memory in GB


def seconds(call: Callable[[], object], number: int = 1) -> float:
    """The median of five timings, after a call that compiles."""
    call()
    return median(timeit.repeat(call, number=number, repeat=5)) / number


def camb_run() -> float:
    camb.config.ThreadNum = 1
    parameters = camb.set_params(
        H0=67.4, ombh2=0.0224, omch2=0.12, tau=0.054, lmax=2509, lens_potential_accuracy=1
    )
    return seconds(lambda: camb.get_results(parameters))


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


def command(line: str) -> Timing:
    """A whole command in a new process, with nothing cached."""
    environment = {**os.environ, "JAX_ENABLE_COMPILATION_CACHE": "false"}
    with TemporaryDirectory() as folder:
        start = time.perf_counter()
        process = subprocess.Popen(
            [Path(sys.executable).with_name("ppsnu"), *line.split()],
            cwd=folder,
            env=environment,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        _, status, usage = os.wait4(process.pid, 0)
        taken = time.perf_counter() - start
    if status:
        sys.exit(f"ppsnu {line} failed")
    # A child's peak memory starts from its parent's, so only a higher one is its own.
    own = usage.ru_maxrss > 1.01 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    gigabytes = usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)
    return f"`ppsnu {line}`", taken, gigabytes if own else None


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
    print("| what | time | CAMB runs | peak memory |\n|---|---|---|---|")
    for what, taken, memory in [("one CAMB run", unit, None), *python_calls(), *timings]:
        time_text = f"{taken:.3g} s" if taken > 0.1 else f"{1e3 * taken:.3g} ms"
        runs = f"{taken / unit:.3g}" if taken > unit / 2 else f"1/{unit / taken:,.0f}"
        print(f"| {what} | {time_text} | {runs} | {f'{memory:.2f} GB' if memory else ''} |")


if __name__ == "__main__":
    main()
