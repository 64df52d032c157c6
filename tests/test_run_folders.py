"""No run is lost to another, or to its folder. A stored result stands in for each analysis."""

import errno
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from threading import Barrier

import pytest

import ppsnu as pn
from ppsnu.results.result import Result
from ppsnu.samplers.checkpoints import Checkpoint

STORED = Path(__file__).parent / "stored" / "result-2"


def leave_checkpoint(path, sampler):
    checkpoint = Checkpoint(path)
    checkpoint.resume({"name": sampler})
    checkpoint.offer(dict, last=True)
    return path.read_bytes()


@pytest.fixture
def calls(monkeypatch):
    """The options of each analysis that has begun. The result has no figures to draw."""
    result, calls = replace(pn.load(STORED), spectrum=None, findings={}), []
    monkeypatch.setattr(Result, "_figures", lambda _: {})

    def analysis(**options):
        calls.append(options)
        if path := options.get("checkpoint"):
            suffix = "-normal" if "sampler" in options else ""
            leave_checkpoint(path.with_stem(path.stem + suffix), options.get("sampler", "snle"))
        return result

    for name in ("hierarchy", "hierarchy_snle", "scan"):
        monkeypatch.setattr(pn, name, analysis, raising=False)
    return calls


def test_a_killed_runs_folder_is_left_to_it(calls, in_process):
    path = Path("results/hierarchy/ppsnu-checkpoint.npz")
    stored = leave_checkpoint(path, "snle")
    in_process("ppsnu hierarchy --sampler emcee")
    in_process("ppsnu hierarchy")
    assert list(path.parent.iterdir()) == [path] and path.read_bytes() == stored
    assert len(list(Path("results").glob("hierarchy-[23]/result.npz"))) == 2
    assert list(Path("results").glob("*/*checkpoint*")) == [path]

    in_process("ppsnu hierarchy --method snle")
    assert calls[-1]["checkpoint"] == path and not path.exists() and pn.load(path.parent)


def test_a_run_sent_to_that_folder_keeps_its_checkpoint(calls, in_process):
    stored = leave_checkpoint(path := Path("run/ppsnu-checkpoint.npz"), "snle")
    in_process("ppsnu hierarchy --sampler emcee --out run")
    assert list(Path("run").glob("*checkpoint*")) == [path] and path.read_bytes() == stored


def test_two_runs_at_once_take_a_folder_each(calls, in_process, monkeypatch):
    both, analysis = Barrier(2, timeout=30), pn.scan
    monkeypatch.setattr(pn, "scan", lambda **options: (both.wait(), analysis(**options))[1])
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(in_process, ["ppsnu scan"] * 2))
    assert pn.load("results/scan") and pn.load("results/scan-2")


def test_a_folder_that_cannot_be_written_is_found_before_the_run(calls, in_process, capsys):
    Path("file").touch()
    assert in_process("ppsnu scan --out file/run") == 2 and not calls
    assert "cannot be written to: Not a directory" in capsys.readouterr().err


def test_a_result_outlives_a_disk_that_fills(calls, in_process, capsys, monkeypatch, tmp_path):
    write = Result._write

    def full(result, path, files):
        if "results" in path.parts:
            raise OSError(errno.ENOSPC, "No space left on device")
        write(result, path, files)

    monkeypatch.setattr(Result, "_write", full)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    assert in_process("ppsnu scan") == 2
    printed = capsys.readouterr()
    assert "Best χ²" in printed.out and "No space left" in printed.err
    assert pn.load(printed.err.split()[-1].removesuffix("."))


def test_overwriting_a_result_of_0_3_spares_the_users_files(calls, in_process):
    shutil.copytree(STORED, "run")
    for name in ("scan.png", "chain_9.txt", "notes.txt"):
        Path("run", name).write_text("mine")
    in_process("ppsnu scan --out run --overwrite")
    assert "chain.properties.ini" in {path.name for path in Path("run").iterdir()}
    assert [path.stat().st_size for path in Path("run").iterdir()].count(len("mine")) == 3
