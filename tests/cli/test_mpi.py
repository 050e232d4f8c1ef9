"""sketchwarp-mpi, with all ranks on this machine."""

import subprocess
from pathlib import Path

import pytest
from distances import DISTANCES

LOOPBACK = ["--mca", "pml", "ob1", "--mca", "btl", "self,vader", "--mca", "oob_tcp_if_include", "lo"]


@pytest.fixture
def mpirun(program):
    path = Path(program.path).with_name("sketchwarp-mpi")
    if not path.exists():
        pytest.skip("built without SKETCHWARP_MPI")

    def run(*groups):
        """Each group is a number of ranks and their arguments."""
        command = ["mpirun", "--allow-run-as-root", "--oversubscribe", *LOOPBACK]
        for ranks, *arguments in groups:
            command += ["-n", ranks, path, *arguments, ":"]
        return subprocess.run(list(map(str, command[:-1])), capture_output=True, text=True, timeout=120)

    return run


@pytest.fixture
def sketches(program, tmp_path):
    paths = tmp_path / "references.txt", tmp_path / "queries.txt"
    for path, count in zip(paths, (500, 20), strict=True):
        program.run("generate", "-n", count, "--seed", count, "-o", path)
    return paths


@pytest.mark.parametrize("ranks", [1, 2, 3])
def test_the_output_is_that_of_one_process(program, mpirun, sketches, tmp_path, ranks):
    search = ["search", *sketches, "-k", 200]
    assert mpirun([ranks, *search]).stdout == program.run(*search).stdout

    assert mpirun([ranks, *search, "--measure", "adtw:50"]).stdout == program.run(*search, "--measure=adtw:50").stdout

    classify = ["classify", *sketches, "-k", 4, "--features", "sketch", "--predictions"]
    shared = mpirun([ranks, *classify, tmp_path / "shared.csv"]).stdout
    alone = program.run(*classify, tmp_path / "alone.csv").stdout
    assert shared.rsplit(",", 1)[0] == alone.rsplit(",", 1)[0]  # The last cell is the time taken.
    assert (tmp_path / "shared.csv").read_bytes() == (tmp_path / "alone.csv").read_bytes()


@pytest.mark.parametrize("distance", DISTANCES)
def test_every_distance_is_shared_among_ranks(program, mpirun, sketches, distance):
    search = ["search", *sketches, "-i", 0, "-k", 20, *distance.split()]
    assert mpirun([2, *search]).stdout == program.run(*search, "--kernel", "naive").stdout


def test_sums_that_divide_to_a_tie_and_a_rank_with_no_references(program, mpirun, tmp_path):
    larger, smaller = 1.5000000000000004, 1.5000000000000002
    assert larger / 3 == smaller / 3
    (tmp_path / "references.csv").write_text(f"a,{larger},0,0\nb,{smaller},0,0\n")
    (tmp_path / "query.csv").write_text("a,0,0,0\n")
    search = ["search", tmp_path / "references.csv", tmp_path / "query.csv", "-k2", "--dimensions=3", "--cost=mean-abs"]
    assert [row["label"] for row in program.rows(*search)] == ["b", "a"]
    assert mpirun([3, *search]).stdout == program.run(*search).stdout


def test_an_overflow_counts_only_if_it_outlasts_the_merge(mpirun, tmp_path):
    (tmp_path / "references.tsv").write_text("a\t1\t1\nb\t9e200\t9e200\n")
    (tmp_path / "query.tsv").write_text("a\t0\t0\n")
    search = [2, "search", tmp_path / "references.tsv", tmp_path / "query.tsv"]
    assert mpirun([*search, "-k1"]).stdout.splitlines()[1] == "0,1,0,a,2"
    failed = mpirun([*search, "-k2"])
    assert failed.returncode == 1
    assert "between query 0 and reference 1 overflows" in failed.stderr


def test_a_rank_that_fails_ends_the_job_with_its_cause(mpirun, sketches, tmp_path):
    result = mpirun([2, "search", *sketches], [1, "search", tmp_path / "absent.txt", sketches[1]])
    assert result.returncode == 1
    assert "absent.txt" in result.stderr
    assert result.stdout == ""


def test_ranks_share_a_saved_index_and_refuse_different_states(program, mpirun, sketches, tmp_path):
    index, earlier = tmp_path / "index", tmp_path / "earlier"
    program.run("index", sketches[0], "-o", index, "--features", "sketch")
    earlier.write_bytes(index.read_bytes())
    program.run("index", index, "--add", sketches[1])
    program.run("index", index, "--remove", "0-199,510")
    search = ["search", index, sketches[1], "-k", 200]
    assert mpirun([3, *search]).stdout == program.run(*search).stdout
    assert "another state of the index" in mpirun([1, *search], [1, "search", earlier, *search[2:]]).stderr
