"""Files from every released format must open whole. Add a folder to stored/; never edit one."""

import json
from pathlib import Path

import pytest
from numpy.testing import assert_allclose

import ppsnu as pn

RESULTS = sorted((Path(__file__).parent / "stored").glob("result-*"))


@pytest.mark.parametrize("folder", RESULTS, ids=lambda folder: folder.name)
def test_a_stored_result_gives_the_summary_that_was_written_with_it(folder):
    written, result = json.loads((folder / "summary.json").read_text()), pn.load(folder)
    summary = result.summary()
    assert (
        summary["settings"] == written["settings"] and summary["chi2_best"] == written["chi2_best"]
    )
    assert summary["parameters"].keys() == written["parameters"].keys()
    for name, parameter in written["parameters"].items():
        assert summary["parameters"][name] == pytest.approx(parameter, rel=1e-9)
    for key, values in written.get("spectrum", {}).items():
        assert_allclose(summary["spectrum"][key], values, rtol=1e-9)
    assert result.to_getdist().numrows == result.log_posterior.size
