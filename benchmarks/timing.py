"""What the benchmarks share: clocks, the unit of one CAMB run, and the table."""

import os
import resource
import subprocess
import sys
import time
import timeit
from collections.abc import Callable, Iterable
from itertools import chain
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

Timing = tuple[str, float, float | None]  # what, seconds, peak memory in GB


def seconds(call: Callable[[], object], number: int = 1) -> float:
    """The median of five timings, after a call that compiles."""
    call()
    return median(timeit.repeat(call, number=number, repeat=5)) / number


def camb_run() -> float:
    import camb

    camb.config.ThreadNum = 1
    parameters = camb.set_params(
        H0=67.4, ombh2=0.0224, omch2=0.12, tau=0.054, lmax=2509, lens_potential_accuracy=1
    )
    return seconds(lambda: camb.get_results(parameters))


def once(call: Callable[[], object]) -> float:
    """One call, with its compiling."""
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def command(line: str, *unlisted: str | Path, kept: Path | None = None) -> Timing:
    """A whole command in a new process. It runs in `kept`, and reuses what was compiled there."""
    with TemporaryDirectory() as scratch:
        folder = kept or Path(scratch)
        environment = {**os.environ, "JAX_COMPILATION_CACHE_DIR": str(folder / "compiled")}
        start = time.perf_counter()
        process = subprocess.Popen(
            [Path(sys.executable).with_name("ppsnu"), *line.split(), *unlisted],
            cwd=folder,
            env=environment,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        _, status, usage = os.wait4(process.pid, 0)
        taken = time.perf_counter() - start
    if os.waitstatus_to_exitcode(status):
        sys.exit(f"ppsnu {line} failed")
    # A child's peak memory starts from its parent's, so only a higher one is its own.
    own = usage.ru_maxrss > 1.01 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    gigabytes = usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)
    return f"`ppsnu {line}`", taken, gigabytes if own else None


def print_table(timings: Iterable[Timing], unit: float) -> None:
    print("| what | time | CAMB runs | peak memory |\n|---|---|---|---|")
    for what, taken, memory in chain([("one CAMB run", unit, None)], timings):
        time_text = f"{taken:.3g} s" if taken > 0.1 else f"{1e3 * taken:.3g} ms"
        runs = f"{taken / unit:.3g}" if taken > unit / 2 else f"1/{unit / taken:,.0f}"
        print(
            f"| {what} | {time_text} | {runs} | {f'{memory:.2f} GB' if memory else ''} |",
            flush=True,
        )
