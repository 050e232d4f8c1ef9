"""`average` and the estimators, against peers, scikit-learn and the program."""

import pickle
import re
import signal
import threading
import time
from pathlib import Path

import numpy as np
import pytest
import sketchwarp as sw

metrics = pytest.importorskip("sklearn.metrics")
checks = pytest.importorskip("sklearn.utils.estimator_checks")
cluster = pytest.importorskip("sketchwarp.cluster")

ESTIMATORS = [cluster.KMeans, cluster.KMedoids]


@pytest.fixture
def walks(random):
    return random.normal(size=(30, 20, 2)).cumsum(axis=1)


@pytest.mark.parametrize("channels", [1, 2])
def test_the_average_is_that_of_dtaidistance(walks, channels):
    peer = pytest.importorskip("dtaidistance.dtw_barycenter")
    series = walks if channels == 2 else walks[..., 0].copy()
    expected = peer.dba_loop(series, series.mean(axis=0), max_it=4, thr=None, use_c=True)
    np.testing.assert_allclose(sw.average(series, start="mean", rounds=4), expected, rtol=1e-10)


@pytest.mark.filterwarnings("ignore:h5py")
def test_a_weighted_average_of_another_length_and_k_means_are_tslearns(walks, random):
    barycenters = pytest.importorskip("tslearn.barycenters")
    weights, start = random.uniform(0.5, 2, len(walks)), walks[0, :15]
    expected = barycenters.dtw_barycenter_averaging(walks, 15, start.copy(), max_iter=3, tol=0, weights=weights)
    np.testing.assert_allclose(sw.average(walks, start=start, rounds=3, sample_weight=weights), expected, rtol=1e-10)

    means = pytest.importorskip("tslearn.clustering").TimeSeriesKMeans
    theirs = means(3, metric="dtw", init=walks[:3], max_iter=2, max_iter_barycenter=30, tol=0).fit(walks)
    ours = cluster.KMeans(3, init=walks[:3], max_iter=2, averaging_rounds=30, tol=0, threads=1).fit(walks)
    np.testing.assert_array_equal(ours.labels_, theirs.labels_)
    np.testing.assert_allclose(ours.cluster_centers_, theirs.cluster_centers_, rtol=1e-10)
    assert ours.inertia_ == pytest.approx(theirs.inertia_ * len(walks))


def test_results_have_the_form_of_the_data(walks):
    turned = walks.swapaxes(1, 2)
    np.testing.assert_array_equal(sw.average(turned, axes="channels,points"), sw.average(walks).T)
    assert sw.average(walks[..., 0], length=7).shape == (7,)
    assert isinstance(sw.average(sw.generate(5)), sw.Sketch)
    for estimator in ESTIMATORS:
        fitted = estimator(3, axes="channels,points", threads=1).fit(turned)
        np.testing.assert_array_equal(
            fitted.cluster_centers_.swapaxes(1, 2), estimator(3, threads=1).fit(walks).cluster_centers_
        )
        ragged = estimator(2, threads=1).fit([[0.0, 0.1], [0.1, 0.0], [5.0, 6.0, 7.0]])
        assert sorted(map(len, ragged.cluster_centers_)) == [2, 3]
        assert ragged.predict([[5.0, 5.0, 6.0, 7.0, 7.0]]) == ragged.labels_[2]


@pytest.mark.parametrize("estimator", ESTIMATORS)
@pytest.mark.parametrize("features", ["raw", "sketch"])
def test_estimators_agree_with_the_program_and_pickle(estimator, features, program, sketch_files):
    sketches = sw.read(sketch_files[1])
    fitted = estimator(4, n_init=2, random_state=9, window=5, features=features, threads=1).fit(sketches)
    method = "means" if estimator is cluster.KMeans else "medoids"
    options = "--method", method, "--restarts", 2, "--seed", 9, "--window", 5, "--features", features, "--threads", 1
    rows = program("cluster", sketch_files[1], "-k", 4, *options)
    assert [(int(row["cluster"]), float(row["distance"])) for row in rows] == list(
        zip(fitted.labels_, fitted.distances_, strict=True)
    )

    if estimator is cluster.KMeans:
        resumed = estimator(4, init=fitted.cluster_centers_, max_iter=0, window=5, features=features).fit(sketches)
        assert resumed.inertia_ == fitted.inertia_

    restored = pickle.loads(pickle.dumps(fitted))
    np.testing.assert_array_equal(restored.predict(sketches), fitted.labels_)
    np.testing.assert_array_equal(restored.transform(sketches).min(axis=1), fitted.distances_)
    assert restored.score(sketches) == pytest.approx(-fitted.inertia_)

    summary, _ = program("cluster", sketch_files[1], "-k", "4,2", *options)
    distances = sw.matrix(sketches, cost="squared" if method == "means" else None, window=5, features=features)
    assert float(summary["silhouette"]) == pytest.approx(
        metrics.silhouette_score(distances, fitted.labels_, metric="precomputed")
    )
    assert float(summary["adjusted_rand_index"]) == pytest.approx(
        metrics.adjusted_rand_score(sketches.labels, fitted.labels_)
    )


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_scikit_learns_checks(estimator):
    reasons = {
        "check_n_features_in_after_fitting": "a series of another length has a nearest centre too",
        "check_transformer_general": "a series of another length has distances too",
        "check_sample_weight_equivalence_on_dense_data": "repeated series change the random starts",
    }
    checks.check_estimator(estimator(2, n_init=2, threads=1), expected_failed_checks=reasons, on_skip=None)


def test_bad_arguments_are_named(walks):
    with pytest.raises(sw.UsageError, match="sample_weight"):
        sw.average(walks, sample_weight=[1, 2])
    with pytest.raises(sw.UsageError, match="unknown start"):
        sw.average(walks, start="median")
    with pytest.raises(sw.Error, match="there are no series"):
        sw.average([])
    with pytest.raises(sw.UsageError, match="2 distinct series"):
        cluster.KMeans(3).fit([[1.0, 2.0], [1.0, 2.0], [3.0, 4.0]])
    with pytest.raises(sw.Error, match="mismatched dimensions"):
        cluster.KMedoids(2).fit(walks).predict(walks[..., 0])


LONG_CALLS = {
    "average": lambda noise: sw.average(noise.reshape(2, -1), start="mean", threads=2),
    "means": lambda noise: cluster.KMeans(50, n_init=10_000).fit(noise.reshape(-1, 500)),
    "medoids": lambda noise: cluster.KMedoids(5, n_init=10**9).fit(noise[:2000].reshape(-1, 10)),
}


@pytest.mark.parametrize("call", LONG_CALLS)
def test_ctrl_c_stops_work_that_would_take_hours(call, random):
    start = time.process_time()
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
        LONG_CALLS[call](random.normal(size=1_000_000))
    assert time.process_time() - start < 20


def test_the_manuals_example_runs(sketch_files, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (Path(__file__).resolve().parents[2] / "docs/clustering.md").read_text()
    blocks = re.findall(r"^```python\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    exec("".join(blocks), {})


@pytest.mark.parametrize("features", ["derivative", "sketch", "normalise+resample:9"])
def test_means_of_features_are_not_made_features_again(features):
    sketches = sw.generate(30)
    fitted = cluster.KMeans(3, n_init=1, features=features).fit(sketches)
    centres, expected = fitted.cluster_centers_, fitted.transform(sketches)
    for given in centres, list(centres), pickle.loads(pickle.dumps(centres)), sw.Dataset(centres)[:]:
        for asked in "raw", features:
            index = pickle.loads(pickle.dumps(sw.Index(given, features=asked, cost="squared")))
            np.testing.assert_array_equal(index.search(sketches).distances[:, 0], fitted.distances_)
            np.testing.assert_array_equal(sw.matrix(sketches, given, features=asked, cost="squared"), expected)
    assert sw.dtw(sketches[0], centres[1], cost="squared") == expected[0, 1]
    assert fitted.predict(centres).tolist() == [0, 1, 2]
    one = sw.average(sketches[:1], features=features)
    assert sw.dtw(one, sketches[0], features=features) == 0
    assert cluster.KMeans(3, init=centres, features=features).fit(sketches).inertia_ <= fitted.inertia_


def test_features_that_cannot_be_heeded_are_refused(walks, tmp_path):
    centre = sw.average(walks, features="znorm")
    for call, cause in [
        (lambda: sw.dtw(centre, walks[0], features="derivative"), "cannot be compared under"),
        (lambda: sw.Index([centre, walks[0]]), "some of the series are the features"),
        (lambda: sw.Index(walks).search([centre]), "give the references those too"),
        (lambda: sw.Index([centre]).save(tmp_path / "a.swi"), "would be taken for points"),
        (lambda: sw.average(walks, start=centre), "give those for the data too"),
    ]:
        with pytest.raises(sw.Error, match=cause):
            call()
    assert isinstance(centre.sum(), float)


def test_a_file_of_features_keeps_its_record(tmp_path):
    (tmp_path / "ramp.ts").write_text("# sketchwarp centres, of the features derivative\n@data\n1,1,1,1\n")
    centres = sw.read(tmp_path / "ramp.ts")
    assert centres.features == "derivative" and sw.matrix(centres, [[5, 6, 7, 8]]).tolist() == [[0]]


@pytest.mark.parametrize("features", ["raw", "znorm"])
def test_init_takes_indices_or_series_as_they_were_given(walks, features):
    fits = [cluster.KMeans(3, init=init, features=features, max_iter=1) for init in ([4, 0, 9], walks[[4, 0, 9]])]
    np.testing.assert_array_equal(*(fit.fit(walks).cluster_centers_ for fit in fits))
    with pytest.raises(sw.UsageError, match="there is no series 30"):
        cluster.KMeans(2, init=np.array([0, 30])).fit(walks)


@pytest.mark.filterwarnings("ignore::sketchwarp.Note")
def test_frames_that_are_not_a_series_a_row(walks):
    pandas = pytest.importorskip("pandas")
    years = pandas.DataFrame(walks[:, :3, 0], pandas.Index(range(1950, 1980), name="YEAR"), ["JAN", "FEB", "MAR"])
    for call in sw.average, cluster.KMeans(3).fit:
        with pytest.raises(sw.Error, match="one series of 30 points and 3 channels.*to_numpy"):
            call(years)
    assert sw.average([years]).shape == (30, 3)

    long = pandas.DataFrame({"id": np.repeat(list("cab"), 20), "value": walks[:3, :, 0].ravel()})
    table = cluster.KMeans(2).set_output(transform="pandas").fit_transform(long)
    assert table.index.tolist() == list("cab") and table.columns.tolist() == ["kmeans0", "kmeans1"]
    np.testing.assert_array_equal(table, cluster.KMeans(2).fit_transform(long))
    with pytest.raises(sw.Error, match="the index of `sample_weight` is not the ids"):
        sw.average(long, sample_weight=long.groupby("id").size())
