import csv
import io
import os
import shutil
import signal
import subprocess

import numpy as np
import pytest

# A background job inherits an ignored SIGINT.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def random():
    return np.random.default_rng(7)


@pytest.fixture(params=[(30, 30, 1), (30, 30, 3), (22, 30, 1), (22, 30, 2), (30, 22, 2)], ids=str)
def pair(request, random):
    """Two random walks, by their lengths and their channels."""
    *lengths, channels = request.param
    return [random.normal(scale=0.4, size=(length, channels)).cumsum(axis=0) for length in lengths]


@pytest.fixture
def program(tmp_path):
    """Runs the program in the test's folder, and returns the rows of CSV that it prints."""
    path = os.environ.get("SKETCHWARP_PROGRAM") or shutil.which("sketchwarp")

    def run(*arguments):
        result = subprocess.run([path, *map(str, arguments)], cwd=tmp_path, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        return list(csv.DictReader(io.StringIO(result.stdout)))

    return run


@pytest.fixture
def sketch_files(program, tmp_path):
    program("generate", "--count", 300, "--seed", 1, "-o", "references.txt")
    program("generate", "--count", 60, "--seed", 2, "-o", "queries.txt")
    return tmp_path / "references.txt", tmp_path / "queries.txt"
