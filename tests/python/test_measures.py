"""The measures and their options, undivided sums and overflow, through each Python call."""

import inspect
import pickle
import typing

import numpy as np
import pytest
import sketchwarp as sw

SPIKES = [[0, 3, 0, 0], [0, 0, 3, 0], [0, 3, 1, 1]]


@pytest.fixture
def classifier():
    pytest.importorskip("sklearn")
    from sketchwarp.classifier import KNeighborsClassifier

    return KNeighborsClassifier


def test_every_call_takes_a_measure():
    assert sw.dtw(*SPIKES[:2]) == 0
    assert sw.dtw(*SPIKES[:2], measure="adtw:1.5") == 3
    assert sw.path(*SPIKES[:2], measure="adtw:1.5").costs.tolist() == [0, 1.5, 0, 0, 1.5]
    assert sw.matrix(SPIKES, measure="adtw:1.5").tolist() == [[0, 3, 2], [3, 0, 5], [2, 5, 0]]
    index = pickle.loads(pickle.dumps(sw.Index(SPIKES, measure="adtw:1.5")))
    assert index.search(SPIKES[:1], 3).indices.tolist() == [[0, 2, 1]]
    assert sw.Index(SPIKES, measure="adtw").measure == "adtw:1"
    with pytest.raises(sw.UsageError, match="unknown measure"):
        sw.dtw(*SPIKES[:2], measure="dwt")


PARAMETERS = {
    sw.wdtw: {"g": 0.3},
    sw.adtw: {"penalty": 0.3},
    sw.erp: {"g": -0.3},
    sw.lcss: {"epsilon": 0.3},
    sw.edr: {"epsilon": np.float64(0.7)},
    sw.msm: {"s": 0.3},
    sw.twe: {"nu": 0.3, "lambda_": 2},
    sw.frechet: {},
    sw.soft_dtw: {"gamma": 0.3},
    sw.soft_dtw_divergence: {"gamma": 0.3},
}


@pytest.mark.parametrize("function", PARAMETERS)
def test_each_measure_has_a_function_with_the_librarys_defaults(function, random):
    a, b = random.normal(size=(2, 12, 2))
    name, given = function.__name__.replace("_", "-"), PARAMETERS[function]
    text = ":".join([name, *map(str, given.values())])
    options = {"window": 2, "cost": "mean-abs", "weights": [1, 3]}
    assert function(a, b, **given, **options) == sw.dtw(a, b, measure=text, **options)
    if function is sw.edr:
        assert function.__kwdefaults__ is None
        with pytest.raises(sw.UsageError, match="needs its epsilon"):
            sw.Index([a], measure=name)
    else:
        defaults = sw.Index([a], measure=name).measure.split(":")[1:]
        assert list(map(float, defaults)) == [function.__kwdefaults__[parameter] for parameter in given]


def test_the_types_name_the_options_and_the_steps():
    own = {"a", "b", "measure", "steps"}
    assert set(sw._measures.Options.__annotations__) == set(inspect.signature(sw.dtw).parameters) - own
    with pytest.raises(sw.UsageError, match="symmetricP05") as refusal:
        sw.dtw([1], [1], steps="other")
    assert all(steps in str(refusal.value) for steps in typing.get_args(sw._arguments.Steps))


@pytest.mark.parametrize(
    "options",
    [
        {"steps": "asymmetric"},
        {"normalised": True},
        {"independent": True},
        {"weights": np.array([0.1, 5])},
        {"window": "itakura:1.5"},
    ],
    ids=lambda options: next(iter(options)),
)
def test_every_call_and_pickle_keeps_an_option(options, classifier, random):
    series = list(random.normal(size=(6, 16, 2)).cumsum(axis=1))
    expected = np.array([[sw.dtw(a, b, **options) for b in series] for a in series])
    assert not np.allclose(np.sort(expected), np.sort(sw.matrix(series)))
    assert np.array_equal(sw.matrix(series, **options), expected)
    index = pickle.loads(pickle.dumps(sw.Index(series, **options)))
    assert np.array_equal(index.search(series, 6).distances, np.sort(expected))
    fitted = pickle.loads(pickle.dumps(classifier(6, **options).fit(series, list("aaabbb"))))
    assert np.array_equal(fitted.kneighbors(series).distances, np.sort(expected))
    if "independent" not in options:
        assert [sw.path(series[0], b, **options).costs.sum() for b in series] == pytest.approx(expected[0])


def test_weights_multiply_each_channels_cost():
    assert sw.dtw([[0, 0]], [[1, 2]], weights=[3, 0.25]) == pytest.approx(4)


def test_a_path_unpacks_as_two_and_tells_its_matched_steps():
    found = pickle.loads(pickle.dumps(sw.path([5, 1, 5], [5, 5], measure="erp")))
    pairs, costs = found
    assert costs.tolist() == [0, 1, 0]
    assert pairs[found.matched].tolist() == [[0, 0], [2, 1]]
    assert sw.path([5, 1, 5], [5, 5]).matched.all() and sw.WarpingPath(pairs, costs).matched.all()


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (lambda: sw.msm([1], [2], s=-1), "the s of msm must be a finite number, 0 or more"),
        (lambda: sw.twe([1], [2], nu=None), "must be numbers"),
        (lambda: sw.lcss([1], [2], normalised=True), "cannot be normalised"),
        (lambda: sw.erp([1], [2], window="itakura"), "use a band"),
        (lambda: sw.dtw([1], [2], measure="msm", steps="symmetric2"), "steps of its own"),
        (lambda: sw.dtw([1], [2], weights=[1, 2]), "weight"),
        (lambda: sw.dtw([1], [2], weights=[]), "one number for each channel"),
        (lambda: sw.dtw([1], [2], weights=[np.nan]), "finite"),
        (lambda: sw.path([[1, 2]], [[2, 3]], independent=True), "independent|channel"),
    ],
)
def test_what_means_nothing_is_refused(call, reason):
    with pytest.raises(sw.UsageError, match=reason):
        call()


def test_the_default_cost_of_sketches_follows_the_measure():
    data = sw.generate(2)
    for measure, cost in ("dtw", "mean-abs"), ("adtw", "squared"):
        expected = sw.dtw(data[0].points, data[1].points, measure=measure, cost=cost)
        assert sw.dtw(data[0], data[1], measure=measure) == sw.matrix(data, measure=measure)[0, 1] == expected
        assert sw.Index(data, measure=measure).cost == cost


def test_the_classifier_takes_a_measure_and_opens_a_pickle_without_one(classifier):
    assert classifier(1, measure="adtw:1.5").fit(SPIKES[1:], ["a", "b"]).predict(SPIKES[:1]).tolist() == ["b"]

    fitted = classifier(1).fit(SPIKES[1:], ["a", "b"])
    state = fitted.index_.__getstate__()
    for name in "measure", "steps", "normalised", "independent", "weights":
        del vars(fitted)[name], state[name]
    fitted.index_ = sw.Index.__new__(sw.Index)
    fitted.index_.__setstate__(state)
    assert fitted.get_params() == classifier(1).get_params() and fitted.index_.measure == "dtw"
    assert b"sketchwarp._dtw\nIndex" in pickle.dumps(fitted, protocol=2)
    assert fitted.predict(SPIKES[:1]).tolist() == ["a"]


def test_a_weighted_vote_counts_undivided_sums(classifier):
    """The nearest sum divides to 0, which would take the whole vote."""
    references = np.zeros((4, 4, 3))
    references[:, 0, 0] = [5e-324, 1e-323, 1e-323, 1e-323]
    fitted = classifier(4, vote="weighted", cost="mean-abs").fit(references, list("abbb"))
    assert fitted.predict_proba(np.zeros((1, 4, 3))).tolist() == [[0.4, 0.6]]
    assert fitted.predict(np.zeros((1, 4, 3))).tolist() == ["b"]


@pytest.mark.parametrize(
    ("call", "names"),
    [
        (lambda: sw.dtw([9e200], [1e200]), "series 0 and series 1"),
        (lambda: sw.path([9e200], [1e200]), "series 0 and series 1"),
        (lambda: sw.matrix([[0, 0], [1e200, 0]]), "series 0 of the rows and series 1 of the columns"),
        (lambda: sw.Index([[9e200, 0], [2e200, 0]]).search([[1e200, 0]]), "query 0 and reference 0"),
    ],
)
def test_an_overflow_is_an_error_that_names_the_series(call, names):
    with pytest.raises(sw.Error, match=f"between {names} overflows"):
        call()
