"""Searches over many data sets: "all", resamples, learned windows and the summary."""

import csv
import gzip
import html
import math
import random
import re
import statistics
import xml.etree.ElementTree as ElementTree
from fractions import Fraction

import pytest
from test_run import QUICK, read, write


def bumps(count, seed):
    """Labelled series whose class is the height of a bump that shifts, so that some warping helps."""
    rng = random.Random(seed)
    for i in range(count):
        middle = rng.uniform(8, 16)
        yield i % 2, [(1 + i % 2) * math.exp(-((t - middle) ** 2) / 4) + rng.gauss(0, 0.3) for t in range(24)]


def as_tsv(series):
    return "".join("\t".join(map(str, [label, *values])) + "\n" for label, values in series)


def as_ts(series):
    lines = (",".join(map(str, values)) + f":{label}\n" for label, values in series)
    return "@problemName made\n@univariate true\n@classLabel true 0 1\n@data\n" + "".join(lines)


@pytest.fixture
def archive(tmp_path):
    def add(name, ending=".tsv", form=as_tsv):
        (tmp_path / "ucr" / name).mkdir(parents=True)
        for split, count in (("TRAIN", 16), ("TEST", 30)):
            data = form(bumps(count, name + split)).encode()
            path = tmp_path / "ucr" / name / f"{name}_{split}{ending}"
            path.write_bytes(gzip.compress(data) if ending.endswith(".gz") else data)

    return add


@pytest.fixture
def run(program, tmp_path):
    def over_all(text, *arguments, **options):
        (tmp_path / "test.toml").write_text(QUICK + "workload = 'ucr'\ndataset = 'all'\n" + text)
        return program.run("run", "test.toml", "-o", "out", "--data", "ucr", *arguments, cwd=tmp_path, **options).stderr

    return over_all


@pytest.fixture
def plot(program, tmp_path):
    """Draws made-up results, each given as its variables and its measures. Returns the report."""

    def draw(points):
        start = {"format": 1, "experiment": "e", "kind": "search"}
        blank = dict.fromkeys(["seconds", "errors", "total", "failure"], "")
        rows = [
            {**start, "point": i, **variables, "repetition": 0, **blank, **measures}
            for i, (variables, measures) in enumerate(points)
        ]
        write(tmp_path / "results.csv", rows)
        program.run("plot", tmp_path)
        return html.unescape((tmp_path / "report.html").read_text())

    return draw


def test_all_reads_each_set_or_says_why_not(archive, run, tmp_path):
    archive("Plain")
    archive("Aeon", ".ts", as_ts)
    archive("Packed", ".tsv.gz")
    archive("Padded", form=lambda series: as_tsv((c, v[: 24 - c] + ["NaN"] * c) for c, v in series))
    archive("Gaps", form=lambda series: as_tsv((c, [*v[:5], "NaN", *v[6:]]) for c, v in series))
    archive("Half")
    (tmp_path / "ucr/Half/Half_TEST.tsv").unlink()
    (tmp_path / "ucr/Adjusted/Gaps").mkdir(parents=True)

    for said in (run("", "--dry-run"), run(""), html.unescape((tmp_path / "out/report.html").read_text())):
        assert re.findall(r"(\w+) is left out", said) == ["Adjusted", "Gaps", "Half"]
        assert "Gaps_TRAIN.tsv:1" in said and "does not hold both Half_TRAIN and Half_TEST" in said
    assert [row["dataset"] for row in read(tmp_path / "out/results.csv")] == ["Aeon", "Packed", "Padded", "Plain"]
    assert "Gaps is left out" not in run("missing = 'interpolate'", "--dry-run")
    assert "Gaps_TRAIN.tsv:1" in run("", "--set", "dataset=Gaps", status=1)
    assert "Aeon: N = 17 is more than" in run("N = 17", status=1)


def test_an_archive_without_sets_is_an_error(run, tmp_path):
    (tmp_path / "ucr").mkdir()
    assert "has no data set that can be read" in run("", status=1)


def test_a_new_set_and_new_resamples_leave_the_old_rows(archive, run, tmp_path):
    archive("B")
    run("")
    (first,) = read(tmp_path / "out/results.csv")
    archive("A")
    assert "1 of 8 rows done" in run("resample = [0, 1, 2, 3]")
    rows = read(tmp_path / "out/results.csv")
    assert rows[0] == {**first, "point": "4", "resample": "0"}
    assert {(row["N"], row["total"]) for row in rows} == {("16", "30")}
    assert len({row["errors"] for row in rows if row["dataset"] == "B"}) > 1


def test_the_learned_window_is_that_of_tune(program, archive, run, tmp_path):
    archive("A")
    archive("B")
    run("window = 'learned'\nk = [1, 3]\ncases = [{}, { features = 'znorm' }, { measure = 'adtw:0.1' }]")
    rows = read(tmp_path / "out/results.csv")
    assert len(rows) == 12 and len({row["learned_window"] for row in rows}) > 2
    for row in rows:
        files = [tmp_path / "ucr" / row["dataset"] / f"{row['dataset']}_{split}.tsv" for split in ("TRAIN", "TEST")]
        options = ["-k", row["k"], "--features", row["features"], "--measure", row["measure"] or "dtw"]
        best = min(program.rows("tune", files[0], *options), key=lambda trial: int(trial["errors"]))
        assert (row["window"], row["learned_window"]) == ("learned", best["window"])
        assert row["errors"] == program.rows("classify", *files, *options, "--window", best["window"])[0]["errors"]
        assert float(row["learning_seconds"]) > 0


def test_resamples_are_averaged_and_speed_ups_are_geometric(plot, tmp_path):
    seconds = {("a", "x"): (1, 3), ("a", "y"): (1, 1), ("b", "x"): (80, 80), ("b", "y"): (5, 15)}
    page = plot(
        ({"kernel": kernel, "dataset": name, "resample": i, "N": ord(name)}, {"seconds": t, "errors": i, "total": 9})
        for (name, kernel), times in seconds.items()
        for i, t in enumerate(times)
    )
    assert [float(row["value"]) for row in read(tmp_path / "summary-values.csv")] == [2, 1, 80, 10]
    ranks = [(row["method"], row["mean_rank"], float(row["speed_up"])) for row in read(tmp_path / "summary-ranks.csv")]
    assert ranks == [("y", "1", pytest.approx(4)), ("x", "2", 1)]
    assert "2 data sets are too few for any test to reach significance: 2 methods need at least 6" in page
    assert "error rate over data sets" not in page


def test_a_method_that_lacks_a_data_set_is_named(plot, tmp_path):
    def point(name, kernel, seed):
        failed = kernel == "broken" or (name, kernel, seed) == ("b.csv", "flaky", 2)
        measures = {"failure": "crashed"} if failed else {"seconds": len(kernel)}
        return {"kernel": kernel, "references": name, "seed": seed}, measures

    names, kernels = ("a.csv", "b.csv", "c.csv"), ("broken", "flaky", "good")
    page = plot(point(name, kernel, seed) for name in names for kernel in kernels for seed in (1, 2))
    assert "broken has no result at all" in page and "flaky has no result on b.csv." in page
    assert "only the 2 of 3 data sets" in page
    ranks = [(row["method"], row["datasets"]) for row in read(tmp_path / "summary-ranks.csv")]
    assert ranks == [("good", "2"), ("flaky", "2")]

    assert "Nothing is ranked" in plot(point(name, kernel, 2) for name in names[:2] for kernel in kernels)
    assert read(tmp_path / "summary-pairs.csv") == []


def test_names_in_the_diagram_stay_text(plot, tmp_path):
    nasty = "a \"q\" 'r' `touch x` <script>&%s"
    plot(({"kernel": kernel, "dataset": name}, {"seconds": len(kernel)}) for name in "ab" for kernel in (nasty, "b"))
    texts = ElementTree.parse(tmp_path / "figures/e-seconds-critical-difference.svg").getroot().itertext()
    assert {f"{nasty} (2.00)", "b (1.00)"} <= {text.strip() for text in texts}
    assert "<script" not in (tmp_path / "report.html").read_text()


def scipy_wilcoxon(stats, differences):
    """Exact up to 50 differences. SciPy is exact with tied ranks only by trying every pattern of signs."""
    kept = [float(difference) for difference in differences if difference != 0]
    if len(kept) > 50:
        return stats.wilcoxon(kept, correction=False, method="approx")
    if len({abs(difference) for difference in kept}) == len(kept):
        return stats.wilcoxon(kept, method="exact")
    ranks = stats.rankdata([abs(difference) for difference in kept])
    signed = [math.copysign(rank, difference) for rank, difference in zip(ranks, kept, strict=True)]
    test = stats.permutation_test(
        [signed], lambda x, axis: x.sum(axis), permutation_type="samples", vectorized=True, n_resamples=math.inf
    )
    return (ranks.sum() - abs(test.statistic)) / 2, test.pvalue


@pytest.mark.parametrize(("sets", "spread"), [(7, 4), (14, 3), (50, 10**6), (51, 10**6), (128, 4)])
def test_the_statistics_are_scipys(plot, tmp_path, sets, spread):
    stats = pytest.importorskip("scipy.stats")
    rng = random.Random(sets)
    methods = "pqrs"
    totals = [spread * rng.choice([10, 30, 70]) for _ in range(sets)]
    errors = {m: [rng.randint(0, spread) + i * spread // 4 for _ in totals] for i, m in enumerate(methods)}
    seconds = {m: [total * rng.lognormvariate(i / 5, 0.4) for total in totals] for i, m in enumerate(methods)}
    plot(
        ({"kernel": m, "dataset": f"set{i}"}, {"seconds": seconds[m][i], "errors": errors[m][i], "total": total})
        for i, total in enumerate(totals)
        for m in methods
    )
    scores = {
        "error_rate": {m: list(map(Fraction, errors[m], totals)) for m in methods},
        "seconds": {m: list(map(math.log, seconds[m])) for m in methods},
    }
    for measure, of in scores.items():
        ranks = stats.rankdata([list(map(float, of[m])) for m in methods], axis=0).mean(axis=1)
        rows = {row["method"]: row for row in read(tmp_path / "summary-ranks.csv") if row["measure"] == measure}
        assert [float(rows[m]["mean_rank"]) for m in methods] == pytest.approx(ranks)
        if measure == "seconds":
            expected = stats.gmean([a / b for a, b in zip(seconds["p"], seconds["s"], strict=True)])
            assert float(rows["s"]["speed_up"]) == pytest.approx(expected)
        else:
            assert float(rows["s"]["mean"]) == pytest.approx(float(statistics.mean(of["s"])))

        pairs = [row for row in read(tmp_path / "summary-pairs.csv") if row["measure"] == measure]
        assert len(pairs) == 6
        holm = 0
        for done, row in enumerate(sorted(pairs, key=lambda row: float(row["p"]))):
            differences = [a - b for a, b in zip(of[row["method"]], of[row["against"]], strict=True)]
            statistic, p = scipy_wilcoxon(stats, differences)
            holm = min(1, max(holm, (6 - done) * p))
            assert (int(row["wins"]), int(row["ties"])) == (sum(d < 0 for d in differences), differences.count(0))
            measured = [float(row[name]) for name in ("statistic", "p", "holm_p")]
            assert measured == pytest.approx([statistic, p, holm], rel=1e-9, abs=0)
            assert row["significant"] == str(holm < 0.05).lower()


def test_the_archives_learned_windows_and_error_rates(program, real_data, tmp_path):
    program.run("run", "ucr-summary", "-o", tmp_path, "--data", real_data)
    with open(real_data / "ucr/DataSummary.csv", encoding="utf-8-sig") as file:
        published = {row[2]: re.findall(r"[\d.]+", " ".join(row[7:10])) for row in csv.reader(file)}
    rows = read(tmp_path / "results.csv")
    assert {row["dataset"] for row in rows} == {path.name for path in (real_data / "ucr").iterdir() if path.is_dir()}
    # The archive's figures for these come from copies with other values in the gaps and the padding.
    unaltered = [row for row in rows if row["dataset"] not in ("DodgerLoopDay", "PickupGestureWiimoteZ")]
    assert len(unaltered) >= 33
    for row in unaltered:
        euclidean, learned, window, full = published[row["dataset"]]
        assert f"{float(row['error_rate']):.4f}" == {"0": euclidean, "learned": learned, "none": full}[row["window"]]
        assert row["learned_window"] == (f"{window}%" if row["window"] == "learned" else "")


def test_a_regression_set_is_no_part_of_all(program, tmp_path):
    for name, labels in {"Classes": ["12", "21"], "Targets": ["12", "34"]}.items():
        (tmp_path / name).mkdir()
        for split, own in zip(("TRAIN", "TEST"), labels, strict=True):
            (tmp_path / name / f"{name}_{split}.tsv").write_text("".join(f"{label}\t0.5\t1.5\n" for label in own))
    result = program.run("run", "ucr-summary", "--dry-run", "--data", tmp_path)
    assert "Classes" in result.stdout and "Targets" not in result.stdout
    assert "Targets is left out: most of its test labels" in result.stderr
