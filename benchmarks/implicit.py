"""Set SNLE beside the explicit likelihood and beside stock sbi. Run it on a quiet machine.

Stock sbi would take hours, so it is stopped after `LIMIT` times ppsnu's whole run.
"""

import contextlib
import time
from collections.abc import Iterator
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from timing import Timing, camb_run, command, print_table

import ppsnu as pn

LIMIT = 8.5
RUNS = {
    "explicit": "hierarchy",
    "seed 0": "hierarchy --method snle --validate",
    "seed 1": "hierarchy --method snle --seed 1",
    "seed 2": "hierarchy --method snle --seed 2",
}


def print_agreement(results: dict[str, Any]) -> None:
    exact = results["explicit"].parameters
    print("| | odds | worst shift of a mean | worst change of a width |\n|---|---|---|---|")
    for run, result in results.items():
        pairs = [(each, exact[name]) for name, each in result.parameters.items()]
        shift = max(abs(ours["mean"] - theirs["mean"]) / theirs["sd"] for ours, theirs in pairs)
        width = max(abs(ours["sd"] / theirs["sd"] - 1) for ours, theirs in pairs)
        odds = "{value:.2f} ± {error:.2f}".format(**result.findings["odds"])
        print(f"| {run} | {odds} | {shift:.2f}σ | {width:.1%} |")
    print(f"\n{results['seed 0'].calibration.summary()}\n")


def simulations() -> Iterator[Timing]:
    from ppsnu.implicit.hierarchy import paper_problem
    from ppsnu.implicit.problem import OrderingProblem

    for name, problem in [("bands", OrderingProblem()), ("paper", paper_problem())]:
        theta = problem.at(np.random.default_rng(0).uniform(size=(60_000, 7)))["theta"]
        start = time.perf_counter()
        for first in range(0, len(theta), 2000):
            problem.simulator(theta[first : first + 2000], first=first)
        yield f"60,000 simulations of `{name}`, with compiling", time.perf_counter() - start, None


def stock_sbi(folder: str, trained: Any) -> None:
    """The paper's schedule on the same summaries, with every setting at sbi's default."""
    import torch
    from sbi.inference import NLE, EnsemblePosterior
    from sbi.utils import BoxUniform

    from ppsnu.implicit.problem import OrderingProblem

    problem, prior = OrderingProblem(), BoxUniform(torch.zeros(7), torch.ones(7))
    observed = torch.tensor(problem.summarise(problem.simulator.observed)).float()
    with contextlib.chdir(folder):  # sbi writes its logs where it runs
        members, proposal = [NLE(prior, show_progress_bars=False) for _ in range(6)], prior
        for number in range(6):
            unit = proposal.sample((10_000,))
            x = torch.tensor(problem.simulate(unit.double().numpy(), number)).float()
            for member in members:
                member.append_simulations(unit, x).train()
                trained.value += 1
            posteriors = [member.build_posterior() for member in members]
            proposal = EnsemblePosterior(posteriors).set_default_x(observed)


def time_stock_sbi(limit: float) -> Timing:
    context = get_context("spawn")
    trained, start = context.Value("i", 0), time.perf_counter()
    with TemporaryDirectory() as folder:
        process = context.Process(target=stock_sbi, args=(folder, trained))
        process.start()
        process.join(limit)
        taken = time.perf_counter() - start
        if process.exitcode:
            raise SystemExit("stock sbi failed")
        process.kill()
        process.join()
    return f"stock sbi, stopped with {trained.value} of its 36 trainings done", taken, None


def main() -> None:
    with TemporaryDirectory() as folder:
        timings = {run: command(line, "--out", Path(folder) / run) for run, line in RUNS.items()}
        print_agreement({run: pn.load(Path(folder) / run) for run in RUNS})
    ours = max(timings[run][1] for run in ("seed 1", "seed 2"))
    unit = camb_run()
    print_table([*timings.values(), *simulations(), time_stock_sbi(LIMIT * ours)], unit)


if __name__ == "__main__":
    main()
