"""kernels, search, distance and matrix."""

import csv
import os
import pty
import subprocess

import numpy as np
import pytest

SKETCHES = "3\n0\n2\n0 0 1\n10 0 0\n1\n1\n3 4 1\n2\n3\n0 0 1\n5 1 0\n10 0 0\n"


@pytest.fixture
def sketches(tmp_path):
    (tmp_path / "sketches.txt").write_text(SKETCHES)
    return tmp_path / "sketches.txt"


@pytest.fixture
def series(tmp_path):
    (tmp_path / "a_TRAIN.tsv").write_text("1\t0\t1\t0\n2\t0\t0\t1\n")
    return tmp_path / "a_TRAIN.tsv"


def test_every_listed_kernel_finds_the_same_neighbours(program, sketches):
    listed = program.rows("kernels")
    assert {"naive", "rolling-row", "early-abandon", "lb-keogh", "pruned", "simd", "auto"} <= {
        r["name"] for r in listed
    }
    for row in listed:
        result = program.run("search", sketches, sketches, "-k3", "-i0", "--kernel", row["name"], "--isa", row["isa"])
        assert result.stdout == "query,rank,index,label,distance\n0,1,0,0,0\n0,2,2,2,3\n0,3,1,1,9\n"
        assert "cost mean-abs" in result.stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["-k", 0], "k must be at least 1"),
        (["-k", -1], "not a whole number"),
        (["-k", 4], "k = 4 is more than the 3 references"),
        (["--kernel", "smid"], "unknown kernel 'smid'; the nearest is 'simd'"),
        (["--measure", "adtw:-1"], "the penalty of adtw must be a finite number, 0 or more"),
        (["-k", 1, "--measure", "adtw", "--kernel", "lb-keogh"], "lb-keogh cannot compute adtw"),
        (["--window", "120%"], "bad window"),
        (["--isa", "mmx"], "unknown instruction set"),
        (["-k", 1, "-i", 3], "has no series 3"),
    ],
)
def test_bad_usage_gets_one_line(program, sketches, options, cause):
    assert cause in program.error("search", sketches, sketches, *options, status=2)


def test_mismatched_dimensions_are_named(program, sketches, series):
    assert "dimension" in program.error("search", sketches, series, "-k", 1)


@pytest.mark.parametrize(("ending", "start"), [("svg", b"<"), ("png", b"\x89PNG"), ("ppm", b"P6")])
def test_pictures_of_the_neighbours(program, sketches, tmp_path, ending, start):
    program.run("search", sketches, sketches, "-k2", "-i1", "--pictures", tmp_path / "p", "--picture-format", ending)
    (picture,) = (tmp_path / "p").iterdir()
    assert picture.read_bytes().startswith(start)


def test_a_terminal_gets_a_table(program, sketches):
    ours, theirs = pty.openpty()
    subprocess.run([program.path, "search", sketches, sketches, "-k1", "-i2"], stdout=theirs, check=True)
    assert os.read(ours, 999).decode().splitlines()[0] == "query  rank  index  label  distance"


def test_distance_cutoff_and_path(program, series):
    pair = ["distance", series, series, "-i", 0, "-j", 1]
    assert program.rows(*pair, "--window", 0) == [{"distance": "2"}]
    assert program.rows(*pair, "--cutoff", 1) == [{"distance": "1"}]
    assert program.rows(*pair, "--cutoff", 0.99) == [{"distance": "inf"}]
    assert program.run(*pair, "--path").stdout == "i,j,cost\n0,0,0\n0,1,0\n1,2,0\n2,2,1\n"
    assert "choose one with -i" in program.error("distance", series, series, status=2)


def test_a_matrix_is_the_same_in_every_form(program, sketches, tmp_path):
    expected = "0,9,3\n9,0,11.5\n3,11.5,0\n"
    assert program.run("matrix", sketches).stdout == expected
    program.run("matrix", sketches, sketches, "-o", tmp_path / "m.csv")
    assert (tmp_path / "m.csv").read_text() == expected
    program.run("matrix", sketches, "-o", tmp_path / "m.npy")
    assert np.load(tmp_path / "m.npy").tolist() == np.loadtxt(tmp_path / "m.csv", delimiter=",").tolist()


def test_a_matrix_never_replaces_its_input(program, tmp_path):
    np.save(tmp_path / "x.npy", np.eye(3))
    assert "is part of the input" in program.error("matrix", tmp_path / "x.npy", "-o", tmp_path / "x.npy", status=2)
    assert np.load(tmp_path / "x.npy").tolist() == np.eye(3).tolist()


def test_standard_output_on_a_file_keeps_what_it_held(program, tmp_path):
    log = tmp_path / "log"
    log.write_text("earlier\n")
    with log.open("a") as output:
        subprocess.run([program.path, "generate", "-n", "2"], stdout=output, check=True)
    assert log.read_text().startswith("earlier\n2\n")


def test_tune_ranks_undivided_sums(program, tmp_path):
    def errors(labels, rows, *options):
        (tmp_path / "data.ts").write_text(f"@classLabel true {labels}\n@data\n" + "\n".join(rows) + "\n")
        return [row["errors"] for row in program.rows("tune", tmp_path / "data.ts", "--cost", "mean-abs", *options)]

    rows = ["0.2,0.5:0.6,0.2:0.3,0.1:0", "0.4,0.6:0.8,0.4:0.5,0.4:1", "0.5,0.4:0.9,0.2:0.3,0.3:1"]
    assert errors("0 1", rows, "-k", 1, "--windows", "0,1")[0] == "1"
    rows = ["0,0:0,0:0,0:a", "0,0:0,0:0,0.8:a", "0,0:0,0.1:0,0.7:b", "9,9:9,9:9,9:b"]
    assert errors("a b", rows, "-k", 2, "--window", 0) == ["2"]


def test_an_overflow_is_an_error_that_names_the_series(program, tmp_path):
    references, query = tmp_path / "references.tsv", tmp_path / "query.tsv"
    references.write_text("far\t9e200\t9e200\nnear\t2e200\t2e200\n")
    query.write_text("near\t1e200\t1e200\n")
    for command, names in [
        (["search", references, query, "-k", 1], "query 0 and reference 0"),
        (["search", references, references, "-k", 2, "-i", 1], "query 1 and reference 0"),
        (["classify", references, query, "-k", 1], "query 0 and reference 0"),
        (["tune", references], "reference 0 and reference 1"),
        (["matrix", query, references, "-o", tmp_path / "m.npy"], "series 0 of the rows and series 0 of the columns"),
        (["distance", references, query, "-i", 1], f"series 1 of {references} and series 0 of {query}"),
    ]:
        last_line = program.run(*command, status=1).stderr.splitlines()[-1]
        assert names in last_line
        assert "overflows a double" in last_line
    assert not (tmp_path / "m.npy").exists()
    assert program.rows("search", references, query, "-k", 1, "--cost", "mean-abs")[0]["label"] == "near"


def test_every_command_takes_a_measure(program, tmp_path):
    """The first two are equal but for two warping steps. The third is 2 from the first, and 5 from the second."""
    data = tmp_path / "spikes.tsv"
    data.write_text("a\t0\t3\t0\t0\na\t0\t0\t3\t0\nb\t0\t3\t1\t1\n")
    adtw = ["--measure", "adtw:1.5"]
    assert program.run("matrix", data, *adtw).stdout == "0,3,2\n3,0,5\n2,5,0\n"
    pair = ["distance", data, data, "-i", 0, "-j", 1, *adtw]
    assert program.rows(*pair) == [{"distance": "3"}]
    assert [row["cost"] for row in program.rows(*pair, "--path")] == ["0", "1.5", "0", "0", "1.5"]
    assert [row["index"] for row in program.rows("search", data, data, "-k3", "-i0", *adtw)] == ["0", "2", "1"]
    tune = ["tune", data, "-k1", "--window", "none"]
    assert [program.rows(*tune, *measure)[0]["errors"] for measure in ([], adtw)] == ["1", "2"]
    assert "measure adtw:1.5, cost squared" in program.run("classify", data, data, "-k1", *adtw).stderr


def test_a_weighted_vote_counts_undivided_sums(program, tmp_path):
    """The nearest sum divides to 0, which would take the whole vote."""
    (tmp_path / "references.csv").write_text("a,5e-324,0,0\n" + "b,1e-323,0,0\n" * 3)
    (tmp_path / "query.csv").write_text("b,0,0,0\n")
    files = [tmp_path / "references.csv", tmp_path / "query.csv", "--predictions", tmp_path / "out.csv"]
    (row,) = program.rows("classify", *files, "-k4", "--dimensions=3", "--cost=mean-abs", "--vote=weighted")
    assert row["errors"] == "0"
    assert (tmp_path / "out.csv").read_text().splitlines()[1] == "b,b,0.4,0.6"


def test_a_config_takes_a_measure(program, tmp_path):
    config = tmp_path / "measures.toml"
    config.write_text(
        'format = 1\nmeasure = ["dtw", "ADTW"]\nkernel = ["simd", "auto"]\nworkload = "sketches"\nN = 300\nk = 50\n'
        "repetitions = 1\nmin_seconds = 0\n"
    )
    program.run("run", config, "-o", tmp_path / "out")
    with (tmp_path / "out/results.csv").open() as file:
        rows = {(row["measure"], row["kernel"]): row for row in csv.DictReader(file)}
    assert [rows[measure, "auto"]["point_cost"] for measure in ("dtw", "adtw:1")] == ["mean-abs", "squared"]
    # For so large a k, auto is simd.
    assert rows["dtw", "auto"]["index_bytes"] == rows["dtw", "simd"]["index_bytes"]
    refusal = program.error("run", config, "-o", tmp_path / "other", "--set", "kernel=lb-keogh")
    assert "lb-keogh cannot compute adtw" in refusal
