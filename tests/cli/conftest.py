"""Fixtures that run the program as a user would."""

import csv
import io
import os
import signal
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

# A background job inherits an ignored SIGINT, and would pass that on to the programs that it starts.
signal.signal(signal.SIGINT, signal.default_int_handler)


class Program:
    def __init__(self, path):
        self.path = path

    def run(self, *arguments, status=0, **options):
        result = subprocess.run([self.path, *map(str, arguments)], capture_output=True, text=True, **options)
        assert result.returncode == status, result.stderr
        return result

    def rows(self, *arguments, **options):
        """The rows that the command prints with --csv."""
        return list(csv.DictReader(io.StringIO(self.run(*arguments, "--csv", **options).stdout)))

    def error(self, *arguments, status=1, **options):
        """The one line that a failing command prints."""
        (line,) = self.run(*arguments, status=status, **options).stderr.splitlines()
        return line


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def program():
    return Program(os.environ.get("SKETCHWARP_PROGRAM", str(ROOT / "build/release/sketchwarp")))


@pytest.fixture(scope="session")
def real_data():
    if not os.environ.get("SKETCHWARP_DATA"):
        pytest.skip("SKETCHWARP_DATA is not set")
    return Path(os.environ["SKETCHWARP_DATA"]).resolve()


@pytest.fixture(scope="session")
def score(program):
    """Runs `sketchwarp score`, and returns its values by name, with None for those that are undefined."""

    def run(*arguments):
        rows = program.rows("score", *arguments)
        return {row["metric"]: None if row["value"] == "undefined" else float(row["value"]) for row in rows}

    return run
