"""What a report says and draws, from made-up results wherever a time would matter."""

import csv
import html
import itertools
import os
import re
import shutil
import subprocess
import xml.etree.ElementTree as ElementTree

import pytest

QUICK = "repetitions = 1\nmin_seconds = 0\n"
LENGTHS = (256, 384, 512, 768, 1024)
SVG = "{http://www.w3.org/2000/svg}"


def read(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def plot_rows(program, folder, rows):
    with open(folder / "results.csv", "w", newline="") as file:
        writer = csv.DictWriter(file, dict.fromkeys(itertools.chain(*rows)))
        writer.writeheader()
        writer.writerows(rows)
    program.run("plot", folder)


def retime(program, folder, seconds_a_cell):
    """Plots a run again, as if its clock had ticked once a cell."""
    rows = read(folder / "results.csv")
    plot_rows(program, folder, [{**row, "seconds": seconds_a_cell * int(row["cells"] or 1)} for row in rows])


def prose(folder):
    return html.unescape(re.sub(r"<svg.*?</svg>", "", (folder / "report.html").read_text(), flags=re.DOTALL))


def texts(figure):
    return {text.strip() for text in ElementTree.parse(figure).getroot().itertext()}


@pytest.fixture
def plot(program, tmp_path):
    """Plots one sweep of searches. A point is what was asked for, and what was measured."""

    def run(points):
        start = {"format": 1, "experiment": "e", "kind": "search"}
        rows = [{**start, "point": i, **asked, "repetition": 0, **found} for i, (asked, found) in enumerate(points)]
        plot_rows(program, tmp_path, rows)
        return tmp_path

    return run


def timed(kernel, length, power, counts):
    found = {"seconds": 1e-9 * length**power, "theory_seconds": length**2, "bounds": "" if counts else "seconds"}
    if counts:
        found |= {"cells": length**2, "theory_cells": length**2}
    return {"kernel": kernel, "length": length}, found


def test_a_cache_is_told_from_a_third_loop(plot):
    kernels = [("naive", 2.32, True), ("honest", 2.32, False), ("cubic", 3, False), ("liar", 3, True)]
    out = plot(timed(name, length, power, counts) for name, power, counts in kernels for length in LENGTHS)
    assert {fit["kernel"]: fit["verdict"] for fit in read(out / "fits.csv") if fit["measure"] == "seconds"} == {
        "naive": "agrees",
        "honest": "agrees",
        "cubic": "disagrees",
        "liar": "disagrees",
    }
    assert "the time of a cell changes by +56% for naive, +56% for honest, +300% for cubic" in prose(out)
    assert "“disagrees” on seconds in length for cubic (3.00 against 2.00)" in prose(out)
    assert sorted(path.name for path in out.glob("figures/*.svg")) == ["e-cells-length.svg", "e-seconds-length.svg"]
    assert texts(out / "figures/e-cells-length.svg") & {name for name, _, _ in kernels} == {"naive", "liar"}


def test_results_with_no_measure_draw_no_figure(plot):
    out = plot(({"kernel": kernel, "m": m, "n": n}, {}) for kernel in "ab" for m in (1, 2, 4) for n in (1, 2, 4))
    assert "<svg" not in (out / "report.html").read_text()


def test_speed_up_bars_start_at_one(plot):
    out = plot(({"kernel": kernel}, {"seconds": time}) for kernel, time in [("a", 1), ("slow", 10), ("fast", 0.01)])
    boxes = ElementTree.parse(out / "figures/e-speed-up.svg").getroot().iter(f"{SVG}polygon")
    same, slow, fast = (sorted(float(at.split(",")[0]) for at in box.get("points").split()) for box in boxes)
    assert [slow[-1], same[-1], fast[0]] == pytest.approx([same[0]] * 3, abs=0.1)
    assert slow[0] < same[0] - 10
    assert fast[-1] - fast[0] == pytest.approx(2 * (slow[-1] - slow[0]), rel=0.01)


@pytest.mark.parametrize("busy", ["true", "false", ""])
def test_thread_scaling_says_when_the_machine_was_busy(plot, busy):
    out = plot(({"threads": n}, {"seconds": 1, "theory_seconds": 1 / n, "busy": busy}) for n in (1, 2, 4))
    assert read(out / "fits.csv")[0]["verdict"] == ("too noisy" if busy == "true" else "disagrees")
    assert ("the machine was busy" in (out / "figures/e-thread-scaling.svg").read_text()) == (busy == "true")
    assert ("At 3 of 3 points, threads had to wait" in prose(out)) == (busy == "true")


@pytest.mark.skipif(not os.path.exists("/proc/self/schedstat"), reason="the system does not say how long threads wait")
def test_threads_that_share_a_core_are_recorded_as_busy(program, tmp_path):
    (tmp_path / "e.toml").write_text("kernel = 'naive'\nthreads = 4\nquery_count = 64\nlength = 128\n" + QUICK)
    one_core = {min(os.sched_getaffinity(0))}
    program.run(
        "run", tmp_path / "e.toml", "-o", tmp_path / "out", preexec_fn=lambda: os.sched_setaffinity(0, one_core)
    )
    assert [row["busy"] for row in read(tmp_path / "out/results.csv")] == ["true"]


def test_the_model_counts_the_cells_that_a_window_leaves(program, tmp_path):
    text = "kernel = 'rolling-row'\nN = [2, 4]\nlength = [40, 80]\nwindow = 1\nexponents = false\n"
    (tmp_path / "e.toml").write_text(QUICK + text)
    out = tmp_path / "out"
    program.run("run", tmp_path / "e.toml", "-o", out)
    retime(program, out, 3e-9)
    assert float(read(out / "models.csv")[0]["a"]) == pytest.approx(3e-9)


@pytest.fixture(scope="module")
def report(program, tmp_path_factory):
    """A small main report, with the time of every search set to a nanosecond a cell."""
    out = tmp_path_factory.mktemp("report")
    small = ("kernel=early-abandon", "repetitions=1", "min_seconds=0", "N=4096", "query_count=1", "length=8")
    options = [f"--set={text}" for text in small]
    program.run("run", "report", "-o", out, *options, cwd=out, env={**os.environ, "SKETCHWARP_DATA": ""})
    retime(program, out, 1e-9)
    return out


def test_time_that_rises_with_k_is_explained(report):
    (answer,) = re.findall(r'<li><a href="#5.*', prose(report))
    rise, before, after = re.search(r"\(\+(\d+)%\).* weakens the cutoff: it computes (.*)% .* (.*)%", answer).groups()
    assert 1 + int(rise) / 100 == pytest.approx(float(after) / float(before), abs=0.02)
    assert "stays under the worst case" in answer and "agree" not in answer.split("<br>")[1]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_every_latex_table_compiles(plot, report):
    latin = "".join(map(chr, range(0xA1, 0x180)))
    greek = "".join(map(chr, range(0x391, 0x3CA)))
    names = ["5% a_b & #1 $x$", r"\end{tabular} } {", "~ ^ <a> |b| `c`", "[1cm] é", "* µ ± × Θ", latin, greek]
    names.append("漢字 🙂 e\u0301 ≤ ≥ ≠ ≈ ∞ → ← √ − – — ‘’ “” …")
    out = plot(timed(name, length, 2, True) for name in names for length in LENGTHS)
    tables = [*out.glob("tables/*.tex"), *report.glob("tables/*.tex")]
    assert len(tables) > 10
    body = "\n\n".join(table.read_text() for table in tables)
    (out / "paper.tex").write_text(f"\\documentclass{{article}}\n\\begin{{document}}\n{body}\n\\end{{document}}\n")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "paper.tex"]
    variables = {**os.environ, "TEXMFVAR": str(out / "fonts")}
    result = subprocess.run(command, cwd=out, env=variables, capture_output=True, text=True, errors="replace")
    assert result.returncode == 0, result.stdout[-2000:]
    assert "Missing character" not in (out / "paper.log").read_text(errors="replace")
    assert r"{*} $\mu$ $\pm$ $\times$ $\Theta$" in body and "{[}1cm{]} é" in body and "[U+6F22]" in body
