"""What the benchmarks share: clocks for commands and for calls, and the table."""

import os
import resource
import subprocess
import sys
import time
import timeit
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

PLANCK = {"ombh2": 0.0224, "omch2": 0.12, "H0": 67.4, "tau": 0.054}
_PER_GB = 1e9 if sys.platform == "darwin" else 1e6


class Timing(NamedTuple):
    """Seconds in a new process and then again, peak memory in GB, and the cores kept busy."""

    what: str
    cold: float
    warm: float | None
    memory: float
    cores: float


def command(line: str, *inputs: Path, again: bool = True) -> Timing:
    """A whole `ppsnu` command, first with an empty cache of compiled code."""
    with TemporaryDirectory() as folder:
        for path in inputs:
            (Path(folder) / path.name).symlink_to(path)

        def run() -> tuple[float, Any]:
            start = time.perf_counter()
            process = subprocess.Popen(
                [Path(sys.executable).with_name("ppsnu"), *line.split()],
                cwd=folder,
                env={**os.environ, "JAX_COMPILATION_CACHE_DIR": f"{folder}/compiled"},
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            _, status, usage = os.wait4(process.pid, 0)
            if status:
                sys.exit(f"ppsnu {line} failed")
            return time.perf_counter() - start, usage

        cold, usage = run()
        warm = run()[0] if again else None
    cores = (usage.ru_utime + usage.ru_stime) / cold
    return Timing(f"`ppsnu {line}`", cold, warm, usage.ru_maxrss / _PER_GB, cores)


def _time_here(prepare: Callable[..., Callable[[], object]], *arguments: Any) -> tuple[float, ...]:
    start = time.perf_counter()
    (function := prepare(*arguments))()
    cold = time.perf_counter() - start

    timer, start, cpu = timeit.Timer(function), time.perf_counter(), time.process_time()
    number, first = timer.autorange()
    warm = median([first, *timer.repeat(min(10, int(3 / first)), number)]) / number
    cores = (time.process_time() - cpu) / (time.perf_counter() - start)
    return cold, warm, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / _PER_GB, cores


def in_new_process(function: Callable[..., Any], *arguments: Any) -> Any:
    """A child's peak memory starts from its parent's, so this process itself does no work."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def call(what: str, prepare: Callable[..., Callable[[], object]], *arguments: Any) -> Timing:
    """The function that `prepare(*arguments)` gives. Cold includes importing and preparing."""
    return Timing(what, *in_new_process(_time_here, prepare, *arguments))


def compiled(
    function: Callable[..., object], *arguments: Any, loop: int = 0
) -> Callable[[], object]:
    """A call of `function` under plain `jax.jit`, or a compiled `loop` of so many calls."""
    import jax

    if loop:
        stacked = jax.tree.map(lambda each: jax.numpy.array([each] * loop), arguments)
        return compiled(lambda rows: jax.lax.map(lambda row: function(*row), rows), stacked)
    fast, arguments = jax.jit(function), jax.device_put(arguments)
    return lambda: jax.block_until_ready(fast(*arguments))


def _in_seconds(taken: float) -> str:
    return f"{taken:.3g}&nbsp;s" if taken >= 0.1 else f"{1e3 * taken:.3g}&nbsp;ms"


def _in_runs(taken: float, unit: float) -> str:
    runs = taken / unit
    return f"{runs:,.0f}" if runs > 10 else f"{runs:.2g}" if runs > 0.1 else f"1/{1 / runs:,.0f}"


HEADER = "| | cold | warm | CAMB runs | GB | cores |\n|---|--:|--:|--:|--:|--:|"


def row(timing: Timing, unit: float) -> str:
    """A line of the table. CAMB runs are of the warm time, if there is one."""
    what, cold, warm, memory, cores = timing
    cells = [
        what,
        _in_seconds(cold),
        _in_seconds(warm) if warm else "",
        _in_runs(warm or cold, unit),
    ]
    return f"| {' | '.join(cells)} | {memory:.2f} | {cores:.1f} |"
