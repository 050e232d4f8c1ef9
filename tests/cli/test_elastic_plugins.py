"""Plug-ins that compute another distance than plain DTW."""

import csv

import pytest
from plugins import EXAMPLE, SIGNATURE

# One dimension, where the euclidean cost is the absolute difference. Cells outside the band hold `outside`.
TEMPLATE = """
#include <math.h>
#include <stdlib.h>
const char sketchwarp_traits[] = "one-dimension euclidean";
static double least(double x, double y, double z) {{ return fmin(x, fmin(y, z)); }}
static double split(double x, double y, double z) {{ return 1 + fmax(0, fmax(fmin(y, z) - x, x - fmax(y, z))); }}
static double soft(double x, double y, double z) {{
    const double low = least(x, y, z);
    return low - log(exp(low - x) + exp(low - y) + exp(low - z));
}}
static double last_cell(const double *a, long m, const double *b, long n, long radius) {{
    double (*D)[n + 1] = malloc((m + 1) * sizeof *D);
    for (long i = 0; i <= m; ++i) {{
        for (long j = 0; j <= n; ++j) {{
            const int inside = j - i >= -radius - (m > n ? m - n : 0) && j - i <= radius + (n > m ? n - m : 0);
            const double x = i ? a[i - 1] : 0, y = j ? b[j - 1] : 0, c = fabs(x - y);
            const double x0 = i > 1 ? a[i - 2] : 0, y0 = j > 1 ? b[j - 2] : 0;
            const double diag = i && j ? D[i - 1][j - 1] : INFINITY;
            const double up = i ? D[i - 1][j] : INFINITY, left = j ? D[i][j - 1] : INFINITY;
            D[i][j] = i + j == 0 ? 0 : !inside || (!{borders} && i * j == 0) ? INFINITY : {cell};
        }}
    }}
    const double last = D[m][n];
    free(D);
    return last;
}}
double sketchwarp_distance{signature} {{
    const double D = last_cell(a, m, b, n, radius), result = {result};
    return result <= cutoff ? result : INFINITY;
}}"""

SOFT = "c + soft(diag, up, left)"
SELVES = "(last_cell(a, m, a, m, radius) + last_cell(b, n, b, n, radius))"
RULES = {
    "--measure wdtw": ("c / (1 + exp(-0.05 * (labs(i - j) - fmax(m, n) / 2))) + least(diag, up, left)", "D"),
    "--measure wdtw:2": ("c / (1 + exp(-2 * (labs(i - j) - fmax(m, n) / 2))) + least(diag, up, left)", "D"),
    "--measure erp": ("least(diag + c, up + fabs(x), left + fabs(y))", "D"),
    "--measure lcss": ("least(diag - (c <= 1), up, left)", "1 + D / fmin(m, n)"),
    "--measure edr:1": ("least(diag + (c > 1), up + 1, left + 1)", "D / fmax(m, n)"),
    "--measure msm": ("least(diag + c, up + split(x, x0, y), left + split(y, y0, x))", "D"),
    "--measure twe:1:1": (
        "least(diag + c + fabs(x0 - y0) + 2 * labs(i - j), up + fabs(x - x0) + 2, left + fabs(y - y0) + 2)",
        "D",
    ),
    "--measure frechet": ("fmax(c, least(diag, up, left))", "D"),
    "--measure soft-dtw": (SOFT, "D"),
    "--measure soft-dtw-divergence": (SOFT, f"D - {SELVES} / 2"),
    "--steps symmetric2 --normalised": ("c + least(diag + (i + j > 2) * c, up, left)", "D / (m + n)"),
    "--steps asymmetric": ("c + least(diag, up, i > 1 && j > 2 ? D[i - 1][j - 2] : INFINITY)", "D"),
}


def written(path, distance):
    cell, result = RULES[distance]
    borders = int(any(name in distance for name in ("erp", "lcss", "edr")))
    path.write_text(TEMPLATE.format(cell=cell, result=result, borders=borders, signature=SIGNATURE))
    return path


@pytest.mark.parametrize("distance", RULES)
def test_check_holds_a_plug_in_to_the_distance_that_is_named(program, tmp_path, distance):
    path = written(tmp_path / "mine.c", distance)
    assert "mine is right" in program.run("check", path, *distance.split()).stderr
    program.run("check", path, status=1)


@pytest.mark.parametrize(("key", "value"), [("measure", "soft-dtw"), ("steps", "asymmetric")])
def test_negative_and_infinite_distances_pass_through_a_run(program, tmp_path, key, value):
    path = written(tmp_path / "mine.c", f"--{key} {value}")
    data = tmp_path / "data.tsv"
    data.write_text("a\t1\t1\nb\t1\t1\t1\t1\t1\t2\nb\t1\t1\t1\t1\t1\t1\n")
    search = ["search", data, data, "-k", 3, f"--{key}", value, "--cost", "euclidean"]
    ours = [float(row["distance"]) for row in program.rows(*search)]
    assert min(ours) < 0 or max(ours) == float("inf")
    assert [float(row["distance"]) for row in program.rows(*search, "--plugin", path)] == pytest.approx(ours)

    config = tmp_path / "config.toml"
    config.write_text(f"references = '{data}'\nqueries = '{data}'\nk = 3\nrepetitions = 1\n{key} = '{value}'")
    program.run("run", config, "--plugin", path, "-o", tmp_path / "out")
    with (tmp_path / "out/results.csv").open() as file:
        assert [(row["kernel"], row.get("failure", "")) for row in csv.DictReader(file)] == [("auto", ""), ("mine", "")]


def test_traits_keep_a_plug_in_from_what_it_does_not_compute(program, tmp_path):
    data = tmp_path / "data.tsv"
    data.write_text("a\t1\t2\nb\t3\t5\n")
    matrix = ["matrix", data, "--plugin", EXAMPLE]
    assert "its steps are symmetric1, not symmetric2" in program.error(*matrix, "--steps", "symmetric2", status=2)
    assert "normalised" in program.error(*matrix, "--normalised", status=2)
    assert "parallelogram" in program.error(*matrix, "--window", "itakura", status=2)

    path = written(tmp_path / "mine.c", "--steps symmetric2 --normalised")
    assert "is not told which measure" in program.error("tune", data, "--plugin", path, "--measure", "msm", status=2)
    path.write_text(path.read_text().replace("euclidean", "euclidean dtw symmetric2 normalised"))
    assert "is right (cost euclidean, steps symmetric2, normalised)" in program.run("check", path).stderr
