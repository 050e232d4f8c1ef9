"""`run`, `plot` and `compare`."""

import csv
import os
import re
import shutil
import signal
import subprocess
import time
import xml.etree.ElementTree as ElementTree

import pytest

QUICK = "repetitions = 1\nmin_seconds = 0\n"
ONE_POINT = QUICK + "kernel = 'naive'\nN = 4\nlength = 8\n"
NO_DATA = {**os.environ, "SKETCHWARP_DATA": ""}


def read(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def write(path, rows):
    path.parent.mkdir(exist_ok=True)
    with open(path, "w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def config(tmp_path):
    def save(text, name="test.toml"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return save


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def test_built_in_configs_are_those_of_the_folder(program, root, tmp_path):
    for path in sorted((root / "experiments").glob("*.toml")):
        if not path.stem.startswith(("ucr", "measures")):
            by_name = program.rows("run", path.stem, "--dry-run", cwd=tmp_path, env=NO_DATA)
            assert by_name and by_name == program.rows("run", path, "--dry-run", cwd=tmp_path, env=NO_DATA)
    assert not list(tmp_path.iterdir())


def test_lists_ranges_cases_and_overrides_make_the_grid(program, config):
    path = config("""
        Kernel = ["Naive", "rolling-row"]
        N = 1e2
        [[sweep]]
        m = { from = 10, to = 40, factor = 1.5 }
        [[sweep]]
        kernel = "naive"
        cases = [{ n = 5, k = { from = 1, to = 5, step = 2 } }, { n = 6, window = "10%" }]
        """)
    rows = program.rows("run", path, "--dry-run")
    assert [(row["kernel"], row["m"]) for row in rows[:8]] == [
        (kernel, m) for m in ("10", "15", "23", "34") for kernel in ("naive", "rolling-row")
    ]
    assert [(row["N"], row["n"], row["k"], row["window"]) for row in rows[8:]] == [
        *(("100", "5", k, "none") for k in "135"),
        ("100", "6", "1", "10%"),
    ]
    rows = program.rows("run", path, "--dry-run", "--set", "kernel=pruned,naive", "--set", "m={from=2,to=4}")
    assert {(row["kernel"], row["m"]) for row in rows} == {(kernel, m) for kernel in ("pruned", "naive") for m in "24"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("N = 5\nkernl = 'naive'", "test.toml:2: unknown key 'kernl'; the nearest is 'kernel'"),
        (
            "\n\nkernel = ['naive', 'rolling']",
            "test.toml:3: kernel: unknown value 'rolling'; the nearest is 'rolling-row'",
        ),
        ("[[sweep]]\nkind = 'queue'\nwindow = 3", "test.toml:3: unknown key 'window'"),
        ("[[sweeps]]\nk = 1", "test.toml:1: unknown table 'sweeps'; the nearest is 'sweep'"),
        ("k = 0", "test.toml:1: k: '0' is not a whole number from 1"),
        ("m = 2.5", "test.toml:1: m: '2.5' is not a whole number"),
        ("m = []", "test.toml:1: m: the list is empty"),
        ("m = { from = 1, too = 4 }", "the nearest is 'to'"),
        ("m = { from = 1, to = 4, factor = 1 }", "a factor above 1"),
        ("m = { from = 1, to = 1e18, step = 1 }", "more than 100000 values"),
        ("m = { from = 1, to = 1000, step = 1 }\nn = { from = 1, to = 1000, step = 1 }", "limit of 100000 rows"),
        ("window = { from = 0, to = '9%', step = '1%' }", "'from' of a range must be a percentage too"),
        ("window = { from = '0%', to = '9%', step = 1 }", "'step' of a range must be a percentage too"),
        ("window = 'learned'", "needs references with labels"),
        ("window = 'learned'\nworkload = 'sketches'\nN = 3\nk = 3", "needs more than k = 3 references"),
        ("resample = 1", "a resample needs a file of references and one of queries"),
        ("N = 10_000_000\nn = 10_000_000", "pass the limit"),
        ("N = 3\nk = 4", "k = 4 is more than N = 3"),
        ("repetitions = [1, 2]", "takes one value"),
        ("format = 2", "reads format 1"),
        ("references = 'absent.tsv'", "test.toml:1: references: there is no"),
        ("k = \n", "test.toml:1:"),
        pytest.param("a" + ".a" * 100_000 + " = 1", "dots on a line", id="deep key"),
        ("", "the config is empty"),
    ],
)
def test_a_bad_config_names_its_line_and_cause(program, config, out, text, expected):
    assert expected in program.error("run", config(text), "-o", out)
    assert not out.exists()


def test_bad_usage(program, config, out):
    assert "the nearest is 'report'" in program.error("run", "reprot", "-o", out, status=2)
    assert "the nearest is 'window'" in program.error("run", "kernels", "--dry-run", "--set", "windw=3", status=2)
    assert "key=value" in program.error("run", "kernels", "--dry-run", "--set", "k", status=2)
    assert "-o DIR" in program.error("run", "kernels", status=2)
    assert "does not exist" in program.error("run", "kernels", "-o", out, "--data", out)
    assert "no results" in program.error("plot", out)


def test_cells_and_bytes_tell_the_matrix_from_the_row(program, config, out, tmp_path):
    text = "kernel = ['naive', 'rolling-row']\nN = 3\nquery_count = 2\nm = [32, 64, 128]\nn = 16\n"
    program.run("run", config(text + "repetitions = 2\nmin_seconds = 0"), "-o", out)
    rows = read(out / "results.csv")
    assert len(rows) == 12
    assert all(int(row["cells"]) == 6 * int(row["m"]) * 16 and float(row["seconds"]) > 0 for row in rows)
    fits = {(fit["kernel"], fit["measure"]): fit for fit in read(out / "fits.csv")}
    for key, exponent in {("naive", "cells"): 1, ("naive", "bytes"): 1, ("rolling-row", "bytes"): 0}.items():
        assert float(fits[key]["exponent"]) == pytest.approx(exponent, abs=0.02)
        assert fits[key]["verdict"] == "agrees"
    assert all(read(out / "run.csv")[0][column] for column in ("cpu", "compiler", "commit"))
    assert (out / "configs/test.toml").read_text().startswith(text)

    alone = tmp_path / "alone"
    alone.mkdir()
    shutil.copy(out / "results.csv", alone)
    program.run("plot", alone)
    for name in ("fits.csv", "figures/test-bytes-m.svg", "tables/test-points.tex"):
        assert (alone / name).read_bytes() == (out / name).read_bytes()


def test_the_best_and_worst_orders_bracket_the_given_one(program, config, out):
    text = "kernel = 'early-abandon'\norder = ['best', 'given', 'worst']\nN = 200\nquery_count = 1\nlength = 16\nk = 4"
    program.run("run", config(QUICK + text), "-o", out)
    best, given, worst = read(out / "results.csv")
    for measure in ("cells", "queue_operations"):
        assert int(best[measure]) < int(given[measure]) < int(worst[measure])
    assert int(worst["cells"]) == 200 * 16 * 16


def test_files_give_the_errors_of_classify_and_queries_are_held_out(program, config, out, tmp_path):
    program.run("generate", "-n", 60, "--seed", 1, "-o", tmp_path / "a.txt")
    program.run("generate", "-n", 19, "--seed", 2, "-o", tmp_path / "b.txt")
    text = "references = 'a.txt'\n[[sweep]]\nqueries = 'b.txt'\n[[sweep]]\nlength = 7\nquery_count = 15"
    program.run("run", config(QUICK + text), "-o", out)
    both, single = read(out / "results.csv")
    assert both["errors"] == program.rows("classify", tmp_path / "a.txt", tmp_path / "b.txt", "-k", 1)[0]["errors"]
    assert (single["N"], single["total"], single["mean_n"]) == ("45", "15", "7")
    assert int(single["errors"]) > 0, "a query that is also a reference would find itself"


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_keeps_its_rows_and_resumes(program, config, out, stop):
    path = config("kernel = 'naive'\nN = 4\nlength = 8\nrepetitions = 12\nmin_seconds = 0.01")
    with subprocess.Popen([program.path, "run", path, "-o", out]) as process:
        while not (out / "results.csv").exists() and process.poll() is None:
            time.sleep(0.002)
        process.send_signal(signal.SIGSTOP)
        assert "another run" in program.error("run", path, "-o", out)
        process.send_signal(stop)
        process.send_signal(signal.SIGCONT)
    kept = (out / "results.csv").read_text()
    (out / "results.csv").write_text(kept + "1,test,sea")
    assert "Resuming" in program.run("run", path, "-o", out).stderr
    assert (out / "results.csv").read_text().startswith(kept)
    assert [int(row["repetition"]) for row in read(out / "results.csv")] == list(range(12))


def test_a_folder_with_other_results_is_never_overwritten(program, config, out, tmp_path):
    path = config(ONE_POINT)
    other = config(ONE_POINT, "other.toml")
    program.run("run", path, "-o", out)
    before = contents(out)
    assert "different experiment" in program.error("run", other, "-o", out)
    assert "other settings" in program.error("run", path, "-o", out, "--set", "k=2")
    assert contents(out) == before

    program.run("run", config("# Only a comment is new.\n" + ONE_POINT), other, "-o", out)
    assert (out / "results.csv").read_bytes().startswith(before[out / "results.csv"])
    assert len(read(out / "results.csv")) == 2

    (tmp_path / "report.html").write_text("mine")
    assert "report.html" in program.error("run", path, "-o", tmp_path)
    assert (tmp_path / "report.html").read_text() == "mine"


def test_results_of_other_data_or_another_build_are_set_aside(program, config, out, tmp_path):
    path = config(QUICK + "references = 'a.txt'")
    program.run("generate", "-n", 20, "--seed", 1, "-o", tmp_path / "a.txt")
    program.run("run", path, "-o", out)
    first = (out / "results.csv").read_bytes()
    assert "there already" in program.run("run", path, "-o", out).stderr

    program.run("generate", "-n", 20, "--seed", 2, "-o", tmp_path / "a.txt")
    assert "other data" in program.run("run", path, "-o", out).stderr
    assert (out / "earlier/1/results.csv").read_bytes() == first != (out / "results.csv").read_bytes()

    write(out / "run.csv", [{**row, "program": "older"} for row in read(out / "run.csv")])
    assert "another build" in program.run("run", path, "-o", out).stderr
    assert (out / "earlier/2/report.html").exists()


def times(rows, *variables):
    return {tuple(row[name] for name in (*variables, "repetition")): row["seconds"] for row in rows}


def test_a_config_that_grows_measures_only_its_new_points(program, config, out):
    text = "min_seconds = 0\nworkload = 'sketches'\nN = 9\npredictions = true\n"
    program.run("run", config(text + "repetitions = 1\nkernel = 'pruned'\nk = [3, 5]"), "-o", out)
    before, votes = read(out / "results.csv"), read(out / "details.csv")
    grown = text + "repetitions = 2\nkernel = ['naive', 'pruned']\nk = [1, 3, 5]\nresample = 0"
    assert "2 of 12 rows done" in program.run("run", config(grown), "-o", out).stderr
    after = read(out / "results.csv")
    assert len(after) == 12 and not (out / "earlier").exists()
    assert times(before, "kernel", "k").items() <= times(after, "kernel", "k").items()

    order = [(kernel, k) for k in "135" for kernel in ("naive", "pruned")]
    assert all(order[int(row["point"])] == (row["kernel"], row["k"]) for row in after)
    moved = [{**vote, "point": {"0": "3", "1": "5"}[vote["point"]]} for vote in votes]
    assert read(out / "details.csv")[: len(votes)] == moved
    assert re.findall(r"^\| (naive|pruned) \| (\d)", (out / "tables/test-points.md").read_text(), re.M) == order


def test_points_that_leave_a_config_are_kept_in_a_copy(program, config, out):
    program.run("run", config(ONE_POINT + "k = [1, 2, 3]"), "-o", out)
    before = contents(out)
    assert "2 rows that the config no longer" in program.run("run", config(ONE_POINT + "k = [2, 4]"), "-o", out).stderr
    assert {
        out / path.relative_to(out / "earlier/1"): data for path, data in contents(out / "earlier").items()
    } == before
    kept, new = read(out / "results.csv")
    assert (kept["k"], new["k"]) == ("2", "4")
    assert kept["seconds"] == read(out / "earlier/1/results.csv")[1]["seconds"]


def test_only_the_points_of_a_changed_file_are_measured_again(program, config, out, tmp_path):
    for name in "ab":
        program.run("generate", "-n", 20, "-o", tmp_path / f"{name}.txt")
    path = config(QUICK + "references = ['a.txt', 'b.txt']")
    program.run("run", path, "-o", out)
    before = read(out / "results.csv")
    for copy, (count, seed) in enumerate([(20, 7), (30, 7)], start=1):
        program.run("generate", "-n", count, "--seed", seed, "-o", tmp_path / "a.txt")
        assert "1 of 2 rows done" in program.run("run", path, "-o", out).stderr
        assert read(out / f"earlier/{copy}/results.csv") == before
        before, stale = read(out / "results.csv"), before
        assert before[0] in stale and before[0]["references"] == "b.txt" and before[1] not in stale


def test_a_folder_of_the_first_release_opens(program, root, out):
    released = root / "tests/cli/format1"
    shutil.copytree(released, out)
    program.run("plot", out)
    assert "<h1>Stored by the first release</h1>" in (out / "report.html").read_text()
    assert len(list(out.glob("figures/*confusion*.svg"))) == 2
    assert program.rows("compare", released, out) == []

    before = contents(out)
    assert "other settings" in program.error("run", released / "configs/old.toml", "-o", out, "--set", "N=7")
    assert contents(out) == before
    assert "moved to" in program.run("run", released / "configs/old.toml", "-o", out).stderr
    assert {
        out / path.relative_to(out / "earlier/1"): data for path, data in contents(out / "earlier").items()
    } == before
    rows = program.rows("compare", released, out, "--all")
    assert [row["verdict"] for row in rows if row["measure"] in ("cells", "errors")] == ["same"] * 4


def test_percentages_have_ranges_and_an_axis(program, config, out):
    path = config(ONE_POINT + "window = { from = '0%', to = '30%', step = '7.5%' }")
    program.run("run", path, "-o", out)
    assert [row["window"] for row in read(out / "results.csv")] == ["0%", "7.5%", "15%", "22.5%", "30%"]
    assert "Window radius (%)" in (out / "figures/test-seconds-window.svg").read_text()
    rows = program.rows("run", path, "--dry-run", "--set", "window={from='1%', to='4%'}")
    assert [row["window"] for row in rows] == ["1%", "2%", "4%"]

    program.run("run", path, "-o", out / "mixed", "--set", "window=2,50%")
    assert not (out / "mixed/figures/test-seconds-window.svg").exists()


def test_compare_lists_only_what_changed_beyond_its_noise(program, tmp_path):
    def save(name, times, cells):
        identity = {"format": 1, "experiment": "e", "kind": "search"}
        rows = [
            {**identity, "point": k, "k": k, "repetition": i, "seconds": seconds, "cells": cells[k]}
            for k, repetitions in enumerate(times)
            for i, seconds in enumerate(repetitions)
        ]
        write(tmp_path / name / "results.csv", rows)
        return tmp_path / name

    steady = [1.0, 1.01, 1.02]
    before = save("a", [steady, steady, steady, steady, [1.0]], [5, 5, 5, 5, 5])
    after = save("b", [[2.0, 2.1, 2.2], [0.9, 2.0, 3.0], [1.05, 1.06, 1.07], [0.5] * 3, [2.0]], [5, 5, 6, 5, 5])
    assert [(row["point"], row["measure"], row["verdict"]) for row in program.rows("compare", before, after)] == [
        ("k = 0", "seconds", "slower"),
        ("k = 2", "cells", "more"),
        ("k = 3", "seconds", "faster"),
        ("k = 4", "seconds", "too few repetitions"),
    ]
    assert len(program.rows("compare", before, after, "--threshold", 2)) == 5
    assert program.rows("compare", before, before) == []


def test_titles_and_labels_stay_text(program, config, out, tmp_path):
    nasty = "=A1 \"q\" 'r' `touch x` <script>alert(1)</script>"
    rows = [[nasty if i % 2 else "plain", i % 2, i % 2 + 0.5] for i in range(10)]
    with open(tmp_path / "data.csv", "w", newline="") as file:
        csv.writer(file).writerows(rows)
    text = f"title = '''{nasty}'''\nname = '''{nasty}'''\nreferences = 'data.csv'\nqueries = 'data.csv'\n"
    path = config(QUICK + text + "predictions = true", "=`x`<script>.toml")
    program.run("run", path, "-o", out, cwd=tmp_path)
    assert "there already" in program.run("run", path, "-o", out, cwd=tmp_path).stderr

    assert not (tmp_path / "x").exists()
    page = (out / "report.html").read_text()
    assert "<script" not in page and "<h1>=A1 &quot;q&quot;" in page
    (confusion,) = out.glob("figures/*confusion*.svg")
    assert nasty in [text.strip() for text in ElementTree.parse(confusion).getroot().itertext()]
    for table in out.glob("*.csv"):
        assert not any(cell.startswith("=") for row in read(table) for cell in row.values())


def test_without_gnuplot_the_results_are_kept(program, config, out):
    result = program.run("run", config(ONE_POINT), "-o", out, status=1, env={"PATH": str(out)})
    assert "cannot start gnuplot" in result.stderr
    assert len(read(out / "results.csv")) == 1


def test_the_report_answers_five_questions_from_its_results(program, out, tmp_path):
    small = ("kernel=naive,rolling-row", "repetitions=1", "min_seconds=0", "N=4096", "query_count=1", "length=4")
    program.run("run", "report", "-o", out, *(f"--set={text}" for text in small), cwd=tmp_path, env=NO_DATA)
    page = (out / "report.html").read_text()
    assert re.findall(r"<h2 [^>]*>(\d)\. ", page) == list("12345")
    assert page.index("generated sketches stand in") < page.index("<h2")
    assert "published by" not in page
    assert all(f'id="{anchor}"' in page for anchor in re.findall(r'<a href="#([^"]*)"', page))
    assert all((out / link).exists() for link in re.findall(r'<a href="([^"#]*)"', page))
    assert not re.search(r"<(img|link|script)\b", page)


def test_the_course_error_rates(program, real_data, out):
    program.run("run", "error-rates", "-o", out, "--data", real_data, "--set", "repetitions=1")
    assert [int(row["errors"]) for row in read(out / "results.csv")[:6]] == [87, 83, 93, 40, 44, 47]
    assert "6 of 6 error rates equal" in (out / "report.html").read_text()


def test_the_ucr_error_rates(program, real_data, out):
    program.run("run", "ucr", "-o", out, "--data", real_data)
    rows = read(out / "results.csv")
    assert len(rows) == 33
    assert [round(float(row["error_rate"]), 4) for row in rows] == [float(row["published_error_rate"]) for row in rows]
