"""Build ppsnu with the requirements in settings.ini."""

from configparser import ConfigParser
from pathlib import Path

from setuptools import find_packages, setup

settings = ConfigParser()
settings.read_string(Path(__file__).with_name("settings.ini").read_text(encoding="utf-8"))

setup(
    packages=find_packages(include=["ppsnu", "ppsnu.*"]),
    package_data={"": ["*.json", "*.npz", "*.pyi", "py.typed"]},
    install_requires=settings["requirements"]["core"],
    extras_require=dict(settings["extras"]),
)
