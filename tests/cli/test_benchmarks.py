"""The configs in benchmarks/ take too long to run here, so they are only planned."""

import csv
from pathlib import Path

import pytest

CONFIGS = sorted((Path(__file__).resolve().parents[2] / "benchmarks").glob("*.toml"))


def test_there_are_configs():
    assert CONFIGS


@pytest.mark.parametrize("config", CONFIGS, ids=lambda path: path.name)
def test_every_sweep_of_a_config_is_planned(program, real_data, config):
    plan = program.run("run", config, "--dry-run", "--data", real_data).stdout
    sweeps = {point["sweep"] for point in csv.DictReader(plan.splitlines())}
    assert len(sweeps) == config.read_text().count("[[sweep]]")
