"""`run`, `check` and plug-ins."""

import functools
import math
import pickle
from pathlib import Path

import numpy as np
import pytest
import sketchwarp as sw

EXAMPLE = Path(__file__).resolve().parents[2] / "examples/plugin/mine.c"
QUICK = {"repetitions": 1, "min_seconds": 0, "N": 12, "query_count": 3, "k": 2}


@pytest.fixture
def run(tmp_path):
    (tmp_path / "test.toml").write_text("length = 10")

    def run_with(kernels, folder="out", **overrides):
        rows = sw.run(tmp_path / "test.toml", tmp_path / folder, kernels, overrides=QUICK | overrides)
        return {row["kernel"]: row for row in rows}

    return run_with


def plain(a, b, radius=None):
    row = [0] + [math.inf] * len(b)
    for i, x in enumerate(a):
        above, row = row, [math.inf]
        for j, y in enumerate(b):
            outside = radius is not None and abs(i - j) > radius
            row.append(math.inf if outside else np.sum((x - y) ** 2) + min(above[j], above[j + 1], row[j]))
    return row[-1]


class Brute:
    def build(self, references, radius):
        self.index = sw.Index(references, window=radius, kernel="naive")

    def search(self, queries, k):
        return self.index.search(queries, k)


@pytest.mark.parametrize("dimensions", [1, 3])
def test_functions_objects_and_plug_ins_run_side_by_side(run, dimensions):
    def abandoning(a, b, radius, cutoff, cost):
        return sw.dtw(a, b, window=radius, cutoff=cutoff, cost=cost)

    kernels = {"plain": plain, "abandoning": abandoning, "brute": Brute(), "c": EXAMPLE}
    rows = run(kernels, window="20%", dimensions=dimensions)
    assert list(rows) == ["auto", *kernels]
    assert all(row["seconds"] > 0 and row["failure"] is None for row in rows.values())


def test_pandas_takes_the_rows(run):
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame(list(run({"plain": plain}).values()))
    assert frame["N"].tolist() == [12, 12] and frame["seconds"].dtype == float
    assert frame["cells"].isna().tolist() == [False, True]


def test_a_failure_is_in_its_own_rows(run):
    class Swapped(Brute):
        def search(self, queries, k):
            return super().search(queries, k)[::-1]

    class Repeating(Brute):
        def search(self, queries, k):
            return np.zeros((len(queries), k)), np.zeros((len(queries), k), int)

    kernels = {
        "a wrong answer": lambda a, b, radius: plain(a, b, radius) ** 0.5,
        "ZeroDivisionError": lambda a, b, radius: 1 / 0,
        "gave nan": lambda a, b, radius: math.nan,
        "no free argument `radius`": lambda a, b: plain(a, b),
        "distances and then whole indices": Swapped(),
        "twice": Repeating(),
    }
    rows = run(kernels, window=2)
    assert rows["auto"]["failure"] is None
    assert all(cause in rows[cause]["failure"] and rows[cause]["seconds"] is None for cause in kernels)


def test_ctrl_c_in_a_kernel_ends_the_run(run):
    def interrupted(a, b):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run({"mine": interrupted})


def test_an_approximate_function_gets_its_parameter_and_its_recall(run):
    def narrow(a, b, parameter):
        return plain(a, b, parameter)

    narrow.approximate = True
    assert run({"narrow": narrow}, parameter=0)["narrow"]["relative_error"] > 0.01
    assert run({"narrow": narrow}, "wide", parameter=10)["narrow"]["recall"] == 1


class Scaled(Brute):
    def __init__(self, scale):
        self.scale = scale


def capturing(value):
    return lambda a, b: plain(a, b, value)


def calling_a_helper(value):
    scope = {"plain": plain}
    exec(f"def helper(a, b): return plain(a, b, {value})\ndef kernel(a, b): return helper(a, b)", scope)
    return scope["kernel"]


@pytest.mark.parametrize("make", [Scaled, capturing, calling_a_helper, lambda r: functools.partial(plain, radius=r)])
def test_a_kernel_is_measured_again_only_when_it_changes(run, make):
    kernel = make(20)
    before = run({"mine": kernel})
    assert before["mine"]["failure"] is None
    assert run({"mine": kernel}) == run({"mine": make(20)}) == before
    after = run({"mine": make(21)})
    assert after["auto"] == before["auto"] and after["mine"]["plugin_checksum"] != before["mine"]["plugin_checksum"]


def test_a_failed_point_is_tried_again(run, tmp_path):
    def needy(a, b):
        Path(tmp_path, "needed").read_text()
        return plain(a, b)

    assert "FileNotFoundError" in run({"mine": needy})["mine"]["failure"]
    (tmp_path / "needed").touch()
    assert run({"mine": needy})["mine"]["failure"] is None


@pytest.mark.parametrize("name", ["dtaidistance", "tslearn"])
def test_peers_keep_to_a_percentage_between_unequal_lengths(run, tmp_path, name):
    pytest.importorskip(name)
    (tmp_path / "test.toml").write_text("workload = 'sketches'\ncost = 'squared'\nwindow = '10%'")
    assert run({name: sw.peers.installed()[name]})[name]["failure"] is None


@pytest.mark.parametrize(
    ("key", "value", "argument"),
    [
        ("steps", "symmetric2", "steps"),
        ("normalised", True, "normalised"),
        ("independent", True, "independent"),
        ("weights", "1,4", "weights"),
        ("window", "itakura:1.5", "slope"),
    ],
)
def test_a_kernel_gets_the_settings_that_it_names_and_fails_without_them(run, key, value, argument):
    def naming(a, b, steps, normalised, independent, weights, slope):
        window = slope and f"itakura:{slope}"
        return sw.dtw(a, b, steps=steps, normalised=normalised, independent=independent, weights=weights, window=window)

    rows = run({"naming": naming, "plain": plain}, dimensions=2, **{key: value})
    assert rows["naming"]["failure"] is None
    assert f"no free argument `{argument}`" in rows["plain"]["failure"]


@pytest.mark.filterwarnings("ignore:The 'window' and:FutureWarning")
@pytest.mark.parametrize(
    ("name", "measures"),
    [
        ("aeon", ["edr:0.7", "twe:0.1:0.5"]),  # Each of its matrices takes seconds to compile.
        ("tslearn", ["lcss:0.7", "frechet", "soft-dtw:0.5", "soft-dtw-divergence:0.5"]),
    ],
)
def test_peers_find_our_neighbours_under_other_measures(tmp_path, name, measures):
    pytest.importorskip(name)
    (tmp_path / "test.toml").write_text(f"length = 12\nwindow = 2\nmeasure = {measures}")
    rows = sw.run(tmp_path / "test.toml", tmp_path / "out", {name: sw.peers.installed()[name]}, overrides=QUICK)
    assert [row["failure"] for row in rows] == [None] * 2 * len(measures)


def test_tslearn_keeps_to_the_parallelogram(run):
    pytest.importorskip("tslearn")
    assert run({"tslearn": sw.peers.Tslearn()}, window="itakura:1.5")["tslearn"]["failure"] is None


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"measure": "soft-dtw"}, "does not compute"),
        ({"measure": "msm", "dimensions": 2}, "each channel alone"),
        ({"measure": "lcss", "window": 0}, "radius of 0"),
    ],
)
def test_aeon_declines_what_it_computes_otherwise(run, settings, reason):
    pytest.importorskip("aeon")
    assert reason in run({"aeon": sw.peers.Aeon()}, **settings)["aeon"]["failure"]


def test_what_is_no_kernel_is_refused(run):
    for kernels, message in [({"mine": Brute}, "must be a function"), ({"Naive": plain}, "already a kernel")]:
        with pytest.raises(sw.UsageError, match=message):
            run(kernels)


@pytest.mark.parametrize("name", ["dtaidistance", "aeon", "tslearn"])
def test_each_peer_finds_our_neighbours(tmp_path, name):
    pytest.importorskip(name)
    (tmp_path / "test.toml").write_text(
        "cases = [{ length = 30, dimensions = [1, 2], window = [0, 3, 'none'] }, { m = 9, n = 14 }]"
    )
    rows = sw.run(tmp_path / "test.toml", tmp_path / "out", {name: sw.peers.installed()[name]}, overrides=QUICK)
    assert [row.get("failure") for row in rows] == [None] * 14
    assert rows[1]["plugin_version"].startswith(name)


def test_the_peers_experiment_takes_those_that_are_installed(tmp_path):
    rows = sw.run("peers", tmp_path, overrides=QUICK | {"length": 8})
    assert {row["kernel"] for row in rows if row["seconds"]} == {"auto", *sw.peers.installed()}


def test_a_plug_in_serves_each_call(tmp_path):
    (tmp_path / "seven.c").write_text(EXAMPLE.read_text().replace("? row[n] :", "? 7 :"))
    seven = sw.Plugin(tmp_path / "seven.c")
    series = np.random.default_rng(1).normal(size=(5, 9))
    assert sw.dtw(series[0], series[1], plugin=seven) == 7
    assert sw.matrix(series, plugin=EXAMPLE, window=2) == pytest.approx(sw.matrix(series, window=2))
    assert pickle.loads(pickle.dumps(sw.Index(series, plugin=seven))).search(series[:1]).distances == [[7]]
    assert {case.verdict for case in sw.check(EXAMPLE)} == {"right"}
    assert "it gave 7" in sw.check(seven)[0].problem


@pytest.mark.parametrize("other", [{"steps": "symmetric2"}, {"normalised": True}])
def test_check_holds_a_plug_in_to_the_distance_that_is_asked_for(tmp_path, other):
    (tmp_path / "plain.c").write_text(EXAMPLE.read_text().replace("dtw squared reentrant", "squared"))
    assert any(case.problem for case in sw.check(tmp_path / "plain.c", **other))


def test_the_compilers_errors_are_in_the_exception(tmp_path):
    (tmp_path / "mine.c").write_text("#error first\n#error second\n")
    with pytest.raises(sw.Error, match="(?s)does not compile.*first.*second"):
        sw.Plugin(tmp_path / "mine.c")
