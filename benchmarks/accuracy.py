"""Measure the shipped emulator against the CAMB that is installed, and print Markdown."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import ppsnu as pn
from ppsnu.training.accuracy import accuracy_table, measure, standard_tests
from ppsnu.training.train import extension_tests

SEED = 1  # not that of the points which the emulator records

if __name__ == "__main__":
    emulator, sets = pn.Emulator.load(), standard_tests(60, SEED)
    for name in emulator.extensions:
        sets |= extension_tests(emulator, name, 32, SEED)
    with TemporaryDirectory() as folder:
        found = measure(emulator, sets, Path(folder), SEED)
    print(accuracy_table(replace(emulator, accuracy=found)))
