"""Plug-ins in experiments."""

import csv
import zlib

import pytest
from plugins import EXAMPLE, FIRST_CELL_BOUND, RESULT, SIGNATURE, STUDENT, changed, first

QUICK = "repetitions = 2\nmin_seconds = 0\nN = 30\nquery_count = 5\nk = 2\n"


@pytest.fixture
def run(program, tmp_path):
    """Runs a config with plug-ins, and returns the rows and what was said."""

    def run_with(text, *plugins):
        (tmp_path / "test.toml").write_text(QUICK + text)
        options = [word for plugin in plugins for word in ("--plugin", plugin)]
        said = program.run("run", tmp_path / "test.toml", "-o", tmp_path / "out", *options).stderr
        with open(tmp_path / "out/results.csv", newline="") as file:
            return list(csv.DictReader(file)), said

    return run_with


def of(rows, **values):
    return [row for row in rows if row.items() >= values.items()]


def test_a_plug_in_is_timed_counted_and_traced(run, tmp_path):
    counting = ("diagonal = row[j];", "diagonal = row[j]; ++sketchwarp_cells;")
    path = changed(tmp_path / "mine.c", counting, more="size_t sketchwarp_cells;")
    rows, _ = run("kernel = ['early-abandon', 'mine']\nlength = [8, 16]\nwindow = 3", path)
    for ours, mine in zip(of(rows, kernel="early-abandon"), of(rows, kernel="mine"), strict=True):
        assert float(mine["seconds"]) > 0 and mine["bytes"] == "" and ours["plugin_checksum"] == ""
        assert (mine["cells"], mine["queue_operations"] != "0") == (ours["cells"], True)
        assert mine["plugin_checksum"] == f"crc{zlib.crc32(path.read_bytes()):08x}"
        assert "-O3" in mine["plugin_flags"] and mine["plugin_compiler"] in (tmp_path / "out/report.html").read_text()


def test_a_config_loads_no_code(program, tmp_path):
    changed(tmp_path / "mine.c")
    for text, message in {"plugin = 'mine.c'": "--plugin", "kernel = 'mine'": "unknown value 'mine'"}.items():
        (tmp_path / "test.toml").write_text(text)
        assert message in program.error("run", "test.toml", "--dry-run", cwd=tmp_path)


def test_series_too_long_for_wdtw_are_refused_before_the_run(program, tmp_path):
    (tmp_path / "test.toml").write_text(QUICK + "measure = 'wdtw:10'\nlength = [100, 200]")
    assert "with 200 points" in program.error("run", tmp_path / "test.toml", "--dry-run", "--plugin", EXAMPLE)
    program.run("run", tmp_path / "test.toml", "--dry-run", "--set=workload=sketches", "--set=features=resample:50")


def test_a_plug_in_that_no_sweep_names_joins_them_all(program, tmp_path):
    def kernels(text):
        (tmp_path / "test.toml").write_text(text)
        return [row["kernel"] for row in program.rows("run", tmp_path / "test.toml", "--dry-run", "--plugin", EXAMPLE)]

    assert kernels("[[sweep]]\nkernel = 'naive'\n[[sweep]]\nk = 2") == ["naive", "mine", "auto", "mine"]
    assert kernels("[[sweep]]\nkernel = 'Mine'\n[[sweep]]\nk = 2") == ["mine", "auto"]
    assert kernels("kernel = 'all'").count("mine") == 1


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("if (m > 10) __builtin_trap();", "it crashed"),
        ("if (m > 10) return 1 + a[0] * a[0];", "a wrong answer"),
        ("if (m > 10 && cutoff < INFINITY) return INFINITY;", "in rank"),
        ("if (m > 10) return INFINITY;", "gave inf"),
    ],
)
def test_a_failure_costs_only_its_own_points(run, tmp_path, statement, cause):
    rows, said = run("kernel = 'naive'\nlength = [8, 16]", changed(tmp_path / "bad.c", first(statement)), EXAMPLE)
    failed = of(rows, kernel="bad", length="16")
    assert len(rows) == 12 and [row for row in rows if not row["seconds"]] == failed
    assert all(cause in text for text in (failed[0]["failure"], said, (tmp_path / "out/report.html").read_text()))


def test_a_hang_is_waited_for_once(run, tmp_path):
    rows, _ = run("length = [8, 16]", changed(tmp_path / "bad.c", first('for (;;) __asm__("");')))
    assert ["did not return" in row["failure"] for row in of(rows, kernel="bad")] == [True, False, False, False]
    assert all(row["seconds"] for row in of(rows, kernel="auto"))


def test_only_a_new_or_changed_plug_in_is_measured(run, tmp_path):
    path = changed(tmp_path / "second.c")
    before, _ = run("length = 8", EXAMPLE)
    added, _ = run("length = 8", EXAMPLE, path)
    assert [row["seconds"] for row in added[:4]] == [row["seconds"] for row in before]
    assert "there already" in run("length = 8", EXAMPLE, path)[1]
    edited, said = run("length = 8", EXAMPLE, changed(path, (RESULT, "return row[n];")))
    assert "Set aside 2 rows" in said and of(edited, kernel="mine") == of(added, kernel="mine")


def test_an_approximate_plug_in_gets_its_recall_and_error(run, tmp_path):
    narrow = ("reentrant", "approximate"), first("radius = sketchwarp_parameter;")
    path = changed(tmp_path / "narrow.c", *narrow, more="double sketchwarp_parameter = 1;")
    double = changed(
        tmp_path / "twice.c", ("reentrant", "approximate"), first("cutoff = INFINITY;"), (RESULT, "return 2 * row[n];")
    )
    rows, _ = run("length = 40\nparameter = [0, 40]", path, double)
    quality = {(row["kernel"], row["parameter"]): (row["recall"], row["relative_error"]) for row in rows}
    assert quality.pop(("auto", "")) == ("", "")
    recall, error = map(float, quality.pop(("narrow", "0")))
    assert 0 < recall < 1 and error > 0.1
    assert {key: tuple(map(float, pair)) for key, pair in quality.items()} == {
        ("narrow", "40"): pytest.approx((1, 0)),
        ("twice", ""): pytest.approx((1, 1)),
    }
    assert len(list(tmp_path.glob("out/figures/*-time.svg"))) == 2


def test_lower_bounds_are_measured_beside_ours(run, tmp_path):
    distance = "sketchwarp_distance(a, m, b, n, dimensions, radius, cutoff)"
    half = f"double sketchwarp_lower_bound{SIGNATURE} {{ return {distance} / 2; }}"
    bounds = {
        "half": half,
        "whole": half.replace("/ 2", ""),
        "over": half.replace("/ 2", "* 2"),
        "cell": FIRST_CELL_BOUND,
    }
    plugins = [changed(tmp_path / f"{name}.c", more=text) for name, text in bounds.items()]
    rows, _ = run("kind = 'bounds'\nlength = 48\nwindow = '10%'", *plugins, EXAMPLE)
    assert "their distance only" in of(rows, bound="over")[0]["failure"]
    tightness, pruned = (
        {row["bound"]: float(row[column]) for row in rows if row[column]} for column in ("tightness", "pruned")
    )
    assert (tightness["half"], tightness["whole"], pruned["whole"]) == pytest.approx((0.5, 1, 28 / 30))
    assert 0 < tightness["cell"] < tightness["lb-kim"] < tightness["lb-keogh"] < tightness["boxes"] < 1
    assert "mine" not in tightness


def test_lb_keogh_has_its_hand_worked_value(program, tmp_path):
    (tmp_path / "a.tsv").write_text("1\t0\t9\t1\n")
    (tmp_path / "b.tsv").write_text("1\t2\t5\t3\n")
    text = "kind = 'bounds'\nreferences = 'a.tsv'\nqueries = 'b.tsv'\nlabel_column = 'first'\nrepetitions = 1"
    (tmp_path / "test.toml").write_text(text)
    program.run("run", "test.toml", "-o", "out", cwd=tmp_path)
    tightness = {row["bound"]: float(row["tightness"]) for row in csv.DictReader((tmp_path / "out/results.csv").open())}
    # The distance is 4 + 16 + 4. The ends give 4 + 4, and the box [2, 5] gives 4 + 16 + 1.
    assert (tightness["lb-kim"], tightness["lb-keogh"]) == pytest.approx((8 / 24, 21 / 24))


def test_a_students_file_goes_through_the_built_in_experiment(program, tmp_path):
    path = changed(tmp_path / "DynamicTimeWarping.c", source=STUDENT)
    small = [f"--set={text}" for text in ("repetitions=1", "min_seconds=0", "N=40", "query_count=1")]
    program.run("run", "own-kernel", "--plugin", path, "-o", tmp_path / "out", *small)
    rows = of(csv.DictReader((tmp_path / "out/results.csv").open()), kernel="DynamicTimeWarping")
    assert len(rows) == 12 and all(row["seconds"] and row["point_cost"] == "mean-abs" for row in rows)
