"""Time ppsnu beside its peers, and print Markdown tables. Run it on a quiet machine.

Name some of the parts (peers, commands, samplers, snle, python, scaling) to run only those.
"""

import sys
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import calls
import peers as others
from timing import HEADER, Timing, call, command, in_new_process, row

TABLE_ROWS = (100, 10_000, 1_000_000)
type Part = Iterator[Timing | str]


def peers(_: dict[int, Path]) -> Part:
    for name, data in [("TT", "planck_tt"), ("TT,TE,EE", "planck_ttteee")]:
        yield call(f"{name}: log posterior and gradient, 20 nodes", calls.gradient, data, 20)
        yield call(f"{name}: cosmopower-jax, power law", others.bundled_networks, data)
    yield call("TT: 1,000 of ppsnu's, in a compiled loop", calls.gradient, "planck_tt", 20, 1000)
    yield call("TT: 1,000 of cosmopower-jax's", others.bundled_networks, "planck_tt", 1000)
    yield call("all spectra: the emulator, under `jax.jit`", calls.spectra, "Emulator", True)
    for theory in ("Emulator", "Camb", "Class"):
        yield call(f"all spectra: `pn.{theory}`", calls.spectra, theory)
    yield call("Cobaya, emulator: power law", others.cobaya_step, "emulator", False, "omch2")
    for step, moved in [("cosmology", "omch2"), ("external P(k)", "ns")]:
        for theory in ("emulator", "CAMB"):
            what = f"Cobaya, {theory}: a step in the {step}"
            yield call(what, others.cobaya_step, theory.lower(), True, moved)


def commands(tables: dict[int, Path]) -> Part:
    for line in [
        "--help",
        "reconstruct",
        "reconstruct --length 0.4 3 --sigma 0.01 0.5",
        "hierarchy",
        "hierarchy --free w0 wa",
        "scan",
    ]:
        yield command(line)
    for path in (tables[100], tables[1_000_000]):
        yield command(f"fit --table {path.name}", path)
    for line in ["scan --kind linear", "reconstruct --network", "reconstruct --check 20"]:
        yield command(line, again=False)


def samplers(_: dict[int, Path]) -> Part:
    for line in ["hierarchy --sampler nautilus", "hierarchy --sampler emcee"]:
        yield command(line, again=False)


def snle(_: dict[int, Path]) -> Part:
    yield (usual := command("hierarchy --method snle"))
    yield command("hierarchy --method snle --validate", again=False)
    yield command("hierarchy --method snle --simulations 100000", again=False)
    for simulator in ("bands", "paper"):
        yield call(f"60,000 summaries of `{simulator}`", calls.simulations, simulator, 60_000)
    yield call("`pn.export_ltu_ili`", calls.export_ltu_ili)
    yield others.stock_sbi(3 * usual.cold)


def python(tables: dict[int, Path]) -> Part:
    for name in ("reconstruct", "hierarchy", "scan"):
        yield call(f"`pn.{name}()`", calls.analysis, name)
    yield call("`pn.fit`, 100 rows", calls.fit, tables[100])
    yield call("`pn.forecast`, Simons Observatory", calls.forecast)
    yield call("log posterior and gradient, fine tier", calls.gradient, "planck_ttteee", None)


def scaling(tables: dict[int, Path]) -> Part:
    for nodes in (10, 100, 1000):
        yield call(
            f"log posterior and gradient, {nodes:,} nodes", calls.gradient, "planck_tt", nodes
        )
    yield call("log posterior at 1 point", calls.one_point)
    for size in (1000, 100_000):
        yield call(f"log posterior at {size:,} points", calls.batch, size)
    for rows, path in tables.items():
        yield call(f"reading a table of {rows:,} rows", calls.table, path)
    for options in ["--nodes 10", "--nodes 100", "--nodes 1000", "--draws 20000"]:
        yield command(f"reconstruct {options}", again=False)


def main() -> None:
    parts = {each.__name__: each for each in (peers, commands, samplers, snle, python, scaling)}
    with TemporaryDirectory() as folder:
        tables = {rows: Path(folder) / f"{rows}-rows.txt" for rows in TABLE_ROWS}
        for rows, path in tables.items():
            in_new_process(calls.write_table, path, rows)
        for name in sys.argv[1:] or parts:
            unit = call("one CAMB run", others.camb_run).warm  # anew, as a machine's speed drifts
            print(
                f"\n### {name}\n\nA run of CAMB {version('camb')} takes {unit:.3g} s.\n\n{HEADER}"
            )
            for each in parts[name](tables):
                print(f"\n{each}" if isinstance(each, str) else row(each, unit), flush=True)


if __name__ == "__main__":
    main()
