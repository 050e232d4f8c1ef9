"""`check`: each common mistake gets its verdict, its smallest input and its hint."""

import csv
import re

import pytest
from plugins import EXAMPLE, FIRST_CELL_BOUND, RESULT, STUDENT, changed, first

SQUARE = "(x[d] - y[d]) * (x[d] - y[d])"


def failures(program, path, *options):
    result = program.run("check", path, *options, status=1)
    rows = [row for row in csv.DictReader(result.stdout.splitlines()) if row["problem"]]
    assert rows[0]["input"] in result.stderr and rows[0]["problem"] in result.stderr
    return rows


def lengths(row):
    return sorted(int(length) for length in re.findall(r"\b[mn] = (\d+)", row["input"]))


def test_the_example_is_short_and_right(program):
    assert len(EXAMPLE.read_text().splitlines()) <= 25
    for seed in (1, 2):
        assert {row["verdict"] for row in program.rows("check", EXAMPLE, "--seed", seed)} == {"right"}


@pytest.mark.parametrize(
    ("changes", "case", "hint", "smallest"),
    [
        ([(SQUARE, "fabs(x[d] - y[d]) / dimensions")], "one point", "the cost mean-abs", [1, 1]),
        ([(RESULT, "return sqrt(row[n]);")], "one point", "square root", [1, 1]),
        ([(SQUARE, "pow((int)(x[d] - y[d]), 2)")], "fractions", "fabs", [1, 1]),
        ([("double cost = 0, ", "float cost = 0; double ")], "fractions", "float", [1, 1]),
        ([("d < dimensions", "d < 1")], "several dimensions", "first dimension", [1, 1]),
        ([("j == 0 ? 0 : INFINITY", "0"), ("row[first - 1] = INFINITY", ""), ("left = INFINITY", "left = 0")],
         "equal lengths", "borders are 0", [1, 2]),
        ([("INFINITY, best", "1e9, best")], "large values", "too small", [1, 2]),
        ([first("radius = m + n;")], "bands", "ignores the radius", [3, 3]),
        ([first("++radius;")], "bands", "one too wide", [3, 3]),
        ([("m - n : 0", "0 : 0"), ("n - m : 0", "0 : 0"), ("row[first - 1]", "row[first <= n ? first - 1 : n]")],
         "bands and unequal lengths", "must widen", [1, 2]),
        ([("best > cutoff", "best >= cutoff")], "cutoff at", ">=", [1, 1]),
        ([("best > cutoff", "left > cutoff")], "cutoff above", "every cell of a row", [2, 2]),
        ([(RESULT, "return row[n];")], "cutoff below", "last cell", [1, 2]),
        ([("a + (i - 1)", "a + i")], "one point", "out of range", [1, 1]),
        ([first("if (n > 1000) *(volatile int *)0 = 0;")], "long series", "fixed size", [1, 1001]),
        ([first("static int calls; if (++calls == 500) return 1e99;")], "random", "after other calls", None),
    ],
)  # fmt: skip
def test_a_common_mistake_is_named(program, tmp_path, changes, case, hint, smallest):
    row = failures(program, changed(tmp_path / "mine.c", *changes))[0]
    assert row["case"] == case and hint in row["hint"], row
    assert smallest in (None, lengths(row)), row


@pytest.mark.parametrize("traits", ["dtw squared", "dtw squared sketches"])
def test_a_cutoff_that_is_reached_before_the_last_row_is_kept(program, tmp_path, traits):
    changes = ("dtw squared", traits), ("best > cutoff", "i < m && best >= cutoff")
    hints = {row["case"]: row["hint"] for row in failures(program, changed(tmp_path / "mine.c", *changes))}
    assert ">=" in hints["cutoff at identical series"] and ">=" in hints["cutoff at shared tails"]


def test_no_mistake_is_named_that_explains_less_than_right_dtw(program, tmp_path):
    # On single points alone, this is what leaving out the first cell gives.
    (row, *_) = failures(program, changed(tmp_path / "mine.c", first("if (m + n == 2) return 0;")))
    assert (row["case"], row["hint"]) == ("one point", "")


def test_no_layout_is_blamed_for_sketches(program, tmp_path):
    for traits, is_blamed in {"dtw squared": True, "dtw squared sketches": False}.items():
        path = changed(tmp_path / "mine.c", ("dtw squared", traits), first("dimensions = 1;"))
        assert any("`dimensions`" in row["hint"] for row in failures(program, path)) == is_blamed


def test_only_a_window_has_a_radius(program, tmp_path):
    assert "radius = 0" in failures(program, changed(tmp_path / "mine.c", first("++radius;")))[0]["input"]
    crash = failures(program, changed(tmp_path / "mine.c", ("a + (i - 1)", "a + i")))[0]
    assert "radius" not in crash["input"] + crash["hint"]


def test_a_wrong_answer_comes_with_the_right_one(program, tmp_path):
    (row, *_) = failures(program, changed(tmp_path / "mine.c", (RESULT, "return row[n] + 1;")))
    assert row["input"] == "a = (0), m = 1, b = (0), n = 1, dimensions = 1, cutoff = inf"
    assert (row["verdict"], row["problem"], row["hint"]) == ("wrong", "it gave 1; the right value is 0", "")


def test_nine_digits_are_enough_and_eight_are_not(program, tmp_path):
    def off_by(error):
        return changed(tmp_path / "mine.c", (RESULT, f"row[n] *= 1 + {error}; {RESULT}"))

    program.run("check", off_by(1e-10))
    assert failures(program, off_by(1e-8))


@pytest.mark.parametrize(
    ("statement", "verdict", "problem"),
    [
        ('while (m > 2) __asm__("");', "hung", "far slower than mn"),
        ("assert(m < 3);", "crashed", "m < 3"),
        ("if (m > 2) exit(0);", "crashed", "exit(0)"),
        ("if (m > 2) *(volatile double *)a = 0;", "crashed", "Segmentation"),
    ],
)
def test_a_crash_or_a_hang_is_survived(program, tmp_path, statement, verdict, problem):
    headers = ("#include <math.h>", "#include <assert.h>\n#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>")
    row = failures(program, changed(tmp_path / "mine.c", headers, first(f'puts("chatter"); {statement}')))[0]
    assert (row["verdict"], lengths(row)) == (verdict, [1, 3]) and problem in row["problem"]


def test_a_lower_bound_must_never_exceed_the_distance(program, tmp_path):
    path = changed(tmp_path / "mine.c", more=FIRST_CELL_BOUND)
    assert program.rows("check", path)[-1].items() >= {"case": "lower bound", "verdict": "right"}.items()
    # It counts the only cell of two single points twice.
    changed(
        path,
        more=FIRST_CELL_BOUND.replace("return", "return pow(a[(m - 1) * dimensions] - b[(n - 1) * dimensions], 2) +"),
    )
    (row,) = failures(program, path)
    assert (row["case"], lengths(row)) == ("lower bound", [1, 1])


def test_a_misspelt_symbol_is_listed_as_not_found(program, tmp_path):
    for symbol, is_found in {"lower_bound": True, "lowerbound": False}.items():
        path = changed(tmp_path / "mine.c", more=FIRST_CELL_BOUND.replace("lower_bound", symbol))
        found, absent = program.run("check", path).stderr.splitlines()[0].split("not found")
        assert ("sketchwarp_lower_bound" in found, "sketchwarp_lower_bound" in absent) == (is_found, not is_found)


def test_traits_rule_cases_out(program, tmp_path):
    traits = ("reentrant", "no-window one-dimension equal-lengths")
    path = changed(tmp_path / "mine.c", traits, first("if (radius < m || dimensions > 1 || m != n) return -1;"))
    skipped = [row["case"] for row in program.rows("check", path) if row["verdict"] == "skipped"]
    assert len(skipped) == 5 and "random" not in skipped
    assert "its cost is squared" in program.error("check", path, "--cost", "euclidean", status=2)
    assert "the nearest is 'reentrant'" in program.error("check", changed(path, ("reentrant", "rentrant")))


def test_an_approximate_plug_in_need_only_give_numbers(program, tmp_path):
    path = changed(tmp_path / "mine.c", ("reentrant", "approximate"), first("radius = 1;"))
    assert {row["verdict"] for row in program.rows("check", path)} == {"approximate"}
    assert failures(program, changed(path, ("reentrant", "approximate"), first("if (m == 7) return NAN;")))


def test_another_measure_is_checked_against_its_own_oracle(program, tmp_path):
    penalty = [("dtw squared", "squared"), ("row[j] ? diagonal : row[j]", "row[j] + 2 ? diagonal : row[j] + 2")]
    path = changed(tmp_path / "mine.c", *penalty, ("left < before ? left", "left + 2 < before ? left + 2"))
    program.run("check", path, "--measure", "adtw:2")
    assert failures(program, path)


def test_a_file_for_the_course_needs_no_change_and_no_header(program, tmp_path):
    path = changed(tmp_path / "DynamicTimeWarping.c", source=STUDENT)
    assert "is right (cost mean-abs)" in program.run("check", path).stderr
    assert "divide by 2.0" in failures(program, changed(path, ("/ 2.0", "/ 2"), source=STUDENT))[0]["hint"]
    off_by_one = changed(path, ("points[i - 1]", "points[i]"), source=STUDENT)
    assert "they start at 0" in failures(program, off_by_one)[0]["hint"]


def test_the_courses_own_headers_come_first(program, tmp_path):
    (tmp_path / "DynamicTimeWarping.h").write_text(
        "#include <stdbool.h>\ntypedef struct { long y, x; } Point;\n"
        "typedef struct { Point *points; bool *strokeStarts; unsigned size; } Sketch;\n"
        "double dtw(Sketch, Sketch, double);"
    )
    program.run("check", changed(tmp_path / "DynamicTimeWarping.c", ("abs", "labs"), source=STUDENT))
