"""The guides run their own Python. Their shell lines must at least be commands that exist."""

import json
import re
import shlex
from pathlib import Path

import pytest

from ppsnu.interfaces.options import parser

PAGES = sorted((Path(__file__).parents[1] / "nbs").glob("guides/*.ipynb"))
TEXT = "\n".join(
    "".join(cell["source"]) for page in PAGES for cell in json.loads(page.read_bytes())["cells"]
)
LINES = sorted(set(re.findall(r"^ppsnu ([a-z]+ --.*)$", TEXT, re.MULTILINE)))


def test_every_command_has_an_example():
    assert {line.split()[0] for line in LINES} == {
        "reconstruct",
        "hierarchy",
        "fit",
        "scan",
        "train",
    }


@pytest.mark.parametrize("line", LINES)
def test_a_documented_line_is_accepted(line):
    assert parser().parse_args(shlex.split(line)).command == line.split()[0]
