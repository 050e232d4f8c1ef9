"""Distances, paths, matrices and search, against the recurrence written out in Python."""

import math
import multiprocessing
import pickle
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest
import sketchwarp as sw

COSTS = {
    "squared": lambda p, q: ((p - q) ** 2).sum(),
    "euclidean": lambda p, q: math.dist(p, q),
    "mean-abs": lambda p, q: abs(p - q).mean(),
}


def oracle(a, b, cost="squared", radius=math.inf):
    m, n = len(a), len(b)
    table = np.full((m + 1, n + 1), math.inf)
    table[0, 0] = 0
    for i, j in np.ndindex(m, n):
        if -radius - max(0, m - n) <= j - i <= radius + max(0, n - m):
            table[i + 1, j + 1] = COSTS[cost](a[i], b[j]) + min(table[i, j], table[i, j + 1], table[i + 1, j])
    return table[m, n]


@pytest.mark.parametrize("cost", COSTS)
@pytest.mark.parametrize("window", [None, 0, 3])
def test_every_call_agrees_with_the_recurrence(random, cost, window):
    series = [random.normal(size=(length, 3)) for length in (1, 7, 20, 15, 18)]
    expected = np.array([[oracle(a, b, cost, math.inf if window is None else window) for b in series] for a in series])
    options = {"cost": cost, "window": window}
    assert sw.dtw(series[2], series[3], **options) == pytest.approx(expected[2, 3])
    assert sw.matrix(series, **options) == pytest.approx(expected)
    assert sw.matrix(series[:2], series, **options) == pytest.approx(expected[:2])

    distances, indices = sw.Index(series[1:], **options).search(series, 3)
    assert indices.tolist() == expected[:, 1:].argsort()[:, :3].tolist()
    assert distances == pytest.approx(np.sort(expected[:, 1:])[:, :3])

    pairs, costs = sw.path(series[2], series[3], **options)
    assert (pairs[0].tolist(), pairs[-1].tolist()) == ([0, 0], [19, 14])
    assert costs == pytest.approx([COSTS[cost](series[2][i], series[3][j]) for i, j in pairs])
    assert costs.sum() == pytest.approx(expected[2, 3])


def test_the_cutoff_is_inclusive():
    assert sw.dtw([0, 0], [1, 2], cutoff=5) == 5
    assert sw.dtw([0, 0], [1, 2], cutoff=4.999) == math.inf


def unaligned(values):
    array = np.zeros(8 * values.size + 1, np.uint8)[1:].view(np.float64).reshape(values.shape)
    array[:] = values
    return array


FORMS = {
    **{name: lambda x, name=name: x.astype(name) for name in ["u1", "i2", "u8", "f2", "f4", "g", ">f8", "O"]},
    "lists": lambda x: x.tolist(),
    "fortran": np.asfortranarray,
    "reversed": lambda x: x[::-1].copy()[::-1],
    "strided": lambda x: np.repeat(x, 3, axis=-1)[..., ::3],
    "read-only": lambda x: np.broadcast_to(x, x.shape),
    "unaligned": unaligned,
    "masked": np.ma.masked_invalid,
}


@pytest.mark.parametrize("form", FORMS)
def test_type_and_stride_do_not_matter(random, form):
    block = random.integers(0, 256, (6, 20, 2)).astype(float)
    convert = FORMS[form]
    assert sw.dtw(convert(block[0]), convert(block[1])) == oracle(block[0], block[1])
    assert np.array_equal(sw.matrix(convert(block)), sw.matrix(block))
    assert np.array_equal(sw.matrix(convert(series) for series in block), sw.matrix(block))


def test_a_table_has_a_series_in_each_row(random):
    table = random.normal(size=(4, 9))
    ragged = np.array([table[0], table[1, :5, None], list(table[2])], dtype=object)
    assert sw.matrix(table)[1, 2] == sw.dtw(table[1], table[2])
    assert sw.matrix(ragged)[0, 1] == sw.dtw(table[0], table[1, :5])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sw.dtw([1, math.nan], [1]), "series 0 has a NaN at position 1"),
        (lambda: sw.dtw([1], np.ma.array([1, 2], mask=[0, 1])), "series 1 has a NaN at position 1"),
        (lambda: sw.dtw([], [1]), "no points"),
        (lambda: sw.dtw(np.empty((3, 0)), np.empty((3, 0))), "no points"),
        (lambda: sw.dtw([1j], [1]), "complex"),
        (lambda: sw.dtw(["1"], [1]), "real numbers"),
        (lambda: sw.dtw([[1, 2], [3]], [1]), "real numbers"),
        (lambda: sw.dtw(np.ones((2, 2, 2)), [1]), "shape"),
        (lambda: sw.dtw([[1, 2]], [1]), "mismatched dimensions"),
        (lambda: sw.dtw([1], [1], window=0.1), "'10%'"),
        (lambda: sw.dtw([1], [1], window=-1), "bad window"),
        (lambda: sw.dtw([1], [1], cost="cosine"), "cosine"),
        (lambda: sw.matrix([[1], [2, math.inf]]), "series 1 has an infinity"),
        (lambda: sw.matrix([[1], []]), "series 1 has no points"),
        (lambda: sw.matrix([np.ones((2, 5)), np.ones((2, 6))]), r"\(length, dimensions\)"),
        (lambda: sw.dtw(np.ones((1, 9)), np.ones((1, 9))), "one point of 9 dimensions"),
        (lambda: sw.Index(np.ones((5, 1, 9))), "one point of 9 dimensions"),
        (lambda: sw.Index([]), "no references"),
        (lambda: sw.Index("references.txt"), "sketchwarp.read"),
        (lambda: sw.Index([[1, 2]]).search([1, 2]), "put it in a list"),
        (lambda: sw.Index([np.ones((4, 2))]).search(np.ones((4, 2))), "goes in a list"),
        (lambda: sw.Index([[1]]).search([[1]], 0), "at least 1"),
        (lambda: sw.Index([[1]]).search([[1]], -1), "whole number"),
        (lambda: sw.Index([[1]]).search([[1]], 2), "more than the 1 references"),
        (lambda: sw.Dataset([[1]], ["a", "b"]), "labels"),
        (lambda: sw.Dataset([sw.Sketch(np.ones((2, 2)), np.ones(3))]), "stroke flag"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(sw.Error, match=message):
        call()


def test_no_queries_give_no_rows():
    assert sw.Index(sw.generate(5), features="sketch").search([], 2).indices.shape == (0, 2)
    assert sw.matrix([], sw.generate(5)).shape == (0, 5)


def test_an_index_keeps_its_own_copy(random):
    references = random.normal(size=(30, 12))
    query = references[4].copy()
    index = sw.Index(references)
    references[:] = 0
    del references
    assert index.search([query]).indices.item() == 4


@pytest.mark.parametrize("features", ["raw", "sketch"])
def test_search_equals_the_program_and_survives_a_pickle(program, sketch_files, features):
    rows = program("search", *sketch_files, "-k", 3, "--window", "20%", "--features", features, "--csv")
    references, queries = sw.read_pair(*sketch_files)
    index = sw.Index(references, window="20%", features=features)
    for found in index.search(queries, 3), pickle.loads(pickle.dumps(index)).search(list(queries), 3):
        assert found.indices.ravel().tolist() == [int(row["index"]) for row in rows]
        assert found.distances.ravel().tolist() == [float(row["distance"]) for row in rows]


def test_a_sketch_keeps_its_cost_and_strokes_outside_its_dataset():
    data = sw.generate(12)
    assert sw.dtw(data[0], data[-1]) == sw.matrix(data)[0, 11] == oracle(data[0].points, data[11].points, "mean-abs")
    for copy in pickle.loads(pickle.dumps(data))[2:5], data[[2, 3, 4]], sw.Dataset(list(data)[2:5], data.labels[2:5]):
        assert copy.labels.tolist() == ["2", "3", "4"]
        assert np.array_equal(copy[1].stroke_starts, data[3].stroke_starts)
        assert np.array_equal(copy[1], data[3])
    assert data[data.labels == "1"].lengths.tolist() == [len(data[1]), len(data[11])]
    assert not data[0].points.flags.writeable


def test_reading(tmp_path):
    (tmp_path / "a.tsv").write_text("cat\t1\t2\t3\ndog\t4\tNaN\t6\n")
    with pytest.raises(sw.Error, match="a.tsv:2"):
        sw.read(tmp_path / "a.tsv")
    with pytest.raises(sw.Error, match="absent"):
        sw.read(str(tmp_path / "absent"))
    with pytest.warns(UserWarning, match="interpolated") as caught:
        data = sw.read(tmp_path / "a.tsv", missing="interpolate")
    assert caught[0].filename == __file__
    assert (data.labels.tolist(), data[1].tolist(), data.dimensions) == (["cat", "dog"], [4, 5, 6], 1)
    assert len(sw.read(tmp_path / "a.tsv", limit=1)) == 1


LONG_CALLS = {
    "dtw": lambda noise: sw.dtw(noise[:500_000], noise[500_000:]),
    "path": lambda noise: sw.path(noise[:500_000], noise[500_000:]),
    "matrix": lambda noise: sw.matrix(np.tile(noise, 4).reshape(-1, 500), noise.reshape(-1, 500)[:500]),
    "search": lambda noise: sw.Index(noise.reshape(-1, 500)[:500]).search(np.tile(noise, 4).reshape(-1, 500), 400),
}


@pytest.mark.parametrize("call", LONG_CALLS)
def test_long_work_lets_threads_run_and_can_be_interrupted(random, call):
    """The thread that sends the signal can run only if the GIL is free. Each call would take half a minute or more."""
    noise = random.normal(size=1_000_000)
    start = time.thread_time()
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
        LONG_CALLS[call](noise)
    assert time.thread_time() - start < 10


def search_on_two_threads():
    return sw.Index(sw.generate(200), threads=2).search(sw.generate(50, 2)).indices.tolist()


def test_a_program_ends_without_a_word():
    program = "import sketchwarp as sw; sw.dtw([1], [2]); sw.Index([[1, 2]]).search([[3]]); sw.find([1, 2, 4], [1, 2])"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stderr == ""


def test_a_forked_child_can_use_threads_after_its_parent():
    expected = search_on_two_threads()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(search_on_two_threads).get(timeout=60) == expected
