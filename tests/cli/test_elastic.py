"""Every elastic measure and its options, through the commands and the configs."""

import csv
import json
import math
import re

import pytest
from distances import DISTANCES, MEASURES

NAIVE = ["--kernel", "naive"]


@pytest.fixture(scope="module")
def files(program, tmp_path_factory):
    """Sketches of 24 points, so that every pair has a path."""
    folder = tmp_path_factory.mktemp("elastic")
    for name, count in ("references", 40), ("queries", 12):
        program.run("generate", "-n", count, "--seed", count, "-o", folder / "long.ndjson")
        with (folder / f"{name}.ndjson").open("w") as file:
            for line in (folder / "long.ndjson").read_text().splitlines():
                sketch = json.loads(line)
                axes = [[value for stroke in sketch["drawing"] for value in stroke[axis]] for axis in (0, 1)]
                stroke = [[axis[i * len(axis) // 24] for i in range(24)] for axis in axes]
                print(json.dumps({"word": sketch["word"], "drawing": [stroke]}), file=file)
        (folder / "long.ndjson").unlink()
    return folder / "references.ndjson", folder / "queries.ndjson"


@pytest.fixture
def run(program, files, tmp_path):
    """Runs a config on the sketches, and returns the rows of its results."""

    def results(text, status=0):
        config = tmp_path / "config.toml"
        config.write_text(
            f"references = '{files[0]}'\nqueries = '{files[1]}'\nrepetitions = 1\nmin_seconds = 0\n{text}"
        )
        results.stderr = program.run("run", config, "-o", tmp_path / "out", status=status).stderr
        if status != 0:
            assert not (tmp_path / "out").exists()
            return None
        with (tmp_path / "out/results.csv").open() as file:
            return list(csv.DictReader(file))

    return results


def errors_of(program, files, *options):
    return program.rows("classify", *files, "-k", 1, *options)[0]["errors"]


def test_the_help_lists_the_measures_that_are_tested(program):
    listed = re.search(r"One of (.*?), where", " ".join(program.run("search", "--help").stdout.split()))[1]
    assert [text.split(":")[0] for text in listed.split(", ")] == [text.split(":")[0] for text in MEASURES]


@pytest.mark.parametrize("distance", DISTANCES)
def test_every_command_agrees_with_the_naive_matrix(program, files, distance):
    options = distance.split()
    references, queries = files
    text = program.run("matrix", queries, references, *options, *NAIVE).stdout
    assert program.run("matrix", queries, references, *options).stdout == text
    assert (text == program.run("matrix", queries, references).stdout) == (distance == "--measure dtw")
    matrix = [line.split(",") for line in text.splitlines()]

    assert program.rows("distance", queries, references, "-i", 2, "-j", 5, *options)[0]["distance"] == matrix[2][5]
    found = [row["distance"] for row in program.rows("search", *files, "-k", 3, *options)]
    assert found == [value for row in matrix for value in sorted(row, key=float)[:3]]
    assert errors_of(program, files, *options) == errors_of(program, files, *options, *NAIVE)

    own = program.run("matrix", references, *options).stdout
    assert own == program.run("matrix", references, references, *options, *NAIVE).stdout
    labels = [json.loads(line)["word"] for line in references.read_text().splitlines()]
    errors = 0
    for i, line in enumerate(own.splitlines()):
        _, nearest = min((float(value), j) for j, value in enumerate(line.split(",")) if j != i)
        errors += labels[nearest] != labels[i]
    window = [] if "--window" in options else ["--window", "none"]
    assert [row["errors"] for row in program.rows("tune", references, "-k", 1, *window, *options)] == [str(errors)]


@pytest.mark.parametrize("distance", [distance for distance in DISTANCES if distance != "--independent"])
def test_a_path_gives_the_distance_and_only_its_matches_are_linked(program, files, tmp_path, distance):
    pair = ["distance", *files, "-i", 1, "-j", 3, *distance.split()]
    path = program.rows(*pair, "--path", "--picture", tmp_path / "pair.svg")
    assert [(step["i"], step["j"]) for step in (path[0], path[-1])] == [("0", "0"), ("23", "23")]
    assert ("matched" in path[0]) == bool(re.search("erp|lcss|edr", distance))
    if "soft" not in distance:
        total = (max if "frechet" in distance else sum)(float(step["cost"]) for step in path)
        assert total == pytest.approx(float(program.rows(*pair)[0]["distance"]))
    links = (tmp_path / "pair.svg").read_text().count('stroke-width="0.6')
    assert links == sum(step.get("matched", "1") == "1" for step in path)


@pytest.mark.parametrize(
    ("options", "keys", "reason"),
    [
        ("--measure edr", "measure = 'edr'", "edr needs its epsilon"),
        ("--measure msm --steps symmetric2", "measure = 'msm'\nsteps = 'symmetric2'", "msm has steps of its own"),
        ("--steps symmetric3", "steps = 'symmetric3'", "the nearest is 'symmetric"),
        ("--measure lcss --normalised", "measure = 'lcss:learned'\nnormalised = true", "lcss cannot be normalised"),
        ("--measure erp --window itakura", "measure = 'erp'\nwindow = 'itakura'", "use a band"),
        ("--window itakura:0.5", "window = 'itakura:0.5'", "the slope is from 1"),
        ("--weights 1,2,3", "weights = [1, 2, 3]", "3 weights, but the series have 2 channels"),
        ("--weights 0,0", "weights = [0, 0]", "every channel's weight is 0"),
        ("--kernel simd --steps asymmetric", "kernel = 'simd'\nsteps = 'asymmetric'", "use one of naive, auto"),
    ],
)
def test_what_means_nothing_is_refused(program, files, run, options, keys, reason):
    for command in ["search"], ["classify"], ["matrix"], ["distance", "-i0", "-j0"]:
        assert reason in program.error(*command, *files, *options.split(), status=2)
    run(keys, status=1)
    assert reason in run.stderr


def test_a_pair_with_no_path(program, tmp_path):
    data = tmp_path / "data.tsv"
    data.write_text("a\t1\t2\nb\t1\t2\t3\t4\t5\t6\nb\t1\t2\t3\t4\t5\t7\n")
    steps = ["--steps", "symmetricP1"]
    assert "no path joins series of 2 and 6 points" in program.error("distance", data, data, "-i0", "-j1", *steps)
    assert program.run("matrix", data, *steps).stdout == "0,inf,inf\ninf,0,2\ninf,2,0\n"
    assert program.rows("tune", data, "-k1", "--window", "none", *steps)[0]["errors"] == "1"


def test_tune_chooses_the_numbers_that_are_left_out(program, files, tmp_path):
    def tried(*options):
        return [(row["measure"], row["window"]) for row in program.rows("tune", files[0], "-k", 1, *options)]

    assert len(set(tried("--measure", "edr"))) > 5
    lambdas = tried("--measure", "twe:0.001", "--window", 3)
    assert len(lambdas) > 3 and all(measure.startswith("twe:0.001:") and window == "3" for measure, window in lambdas)
    assert tried("--measure", "msm:0.5") == [("msm:0.5", f"{percent}%") for percent in range(101)]
    crossed = [(measure, window) for measure in ("msm:9", "dtw") for window in ("2", "itakura:2")]
    assert tried("--measures", "msm:9,dtw", "--windows", "itakura,2") == crossed
    assert "measure" not in program.rows("tune", files[0], "--window", "none")[0]

    result = program.run("tune", files[0], "--measures", "frechet,msm", "--plot", tmp_path / "plot.svg")
    rows = list(csv.DictReader(result.stdout.splitlines()))
    best = min(rows, key=lambda row: int(row["errors"]))
    assert [row for row in rows if row["best"] == "1"] == [best]
    assert f"best: --measure {best['measure']} --window none -k {best['k']}," in result.stderr
    assert all(row["measure"] in (tmp_path / "plot.svg").read_text() for row in rows)


def test_a_config_computes_what_the_command_line_does(program, files, run):
    def case(distance):
        pairs = re.findall(r"--(\w+)(?: ([^-]\S*))?", distance)
        return "{" + ", ".join(f"{key} = '{value or 'true'}'" for key, value in pairs) + "}"

    rows = run(f"cases = [{', '.join(map(case, DISTANCES))}]")
    assert [row["errors"] for row in rows] == [errors_of(program, files, *one.split()) for one in DISTANCES]
    assert {row["checked_pairs"] for row in rows} == {"480"}


def test_theory_counts_the_cells_of_every_region(run):
    cases = "{}, {window = 'itakura'}, {measure = 'erp', window = 3}, {independent = true}, {steps = 'symmetric2'}"
    for row in run(f"kernel = 'rolling-row'\ncases = [{cases}]"):
        assert math.isclose(float(row["cells"]), float(row["theory_cells"]))


def test_all_kernels_leave_out_those_that_cannot_serve(run):
    rows = run("measure = 'all'\nkernel = 'all'\nN = 5\nquery_count = 1")
    assert len({row["measure"] for row in rows}) == len(MEASURES)
    assert [row["measure"] for row in rows if row["kernel"] == "lb-keogh"] == ["dtw"]
    assert "left out, as the kernel lb-keogh cannot compute edr" in run.stderr


def test_our_bounds_are_for_plain_dtw(run):
    for keys in "measure = 'msm'", "weights = [1, 2]", "window = 'itakura'", "bound = 'lb-kim'\nnormalised = true":
        run(f"kind = 'bounds'\n{keys}", status=1)
        assert "bounds only dtw" in run.stderr


def test_a_learned_measure_is_that_of_tune(program, files, run, tmp_path):
    rows = run("measure = ['edr:learned', 'twe:0.5:learned']\nwindow = [1, 'none']\nindependent = [false, true]")
    assert len(rows) == 8
    for row in rows:
        options = ["--window", row["window"], *(["--independent"] if row["independent"] == "true" else [])]
        trials = program.rows("tune", files[0], "-k", 1, "--measure", row["measure"].removesuffix(":learned"), *options)
        assert [trial["measure"] for trial in trials if trial["best"] == "1"] == [row["learned_measure"]]
        assert row["errors"] == errors_of(program, files, "--measure", row["learned_measure"], *options)
    assert rows[0]["learned_measure"] in (tmp_path / "out/report.html").read_text()


def test_the_published_counts_of_six_measures(program, real_data):
    with (real_data / "ucr/published_elastic.csv").open() as file:
        published = list(csv.DictReader(file))
    assert len(published) == 60
    for row in published:
        splits = [real_data / "ucr" / row["dataset"] / f"{row['dataset']}_{part}.tsv" for part in ("TRAIN", "TEST")]
        errors = errors_of(program, splits, *(f"--{key}={row[key]}" for key in ("measure", "cost", "window")))
        assert int(errors) == int(row["total"]) - int(row["correct"]), row
