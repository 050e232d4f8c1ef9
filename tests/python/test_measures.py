"""The measure, undivided sums and overflow, through each Python call."""

import pickle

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
    del fitted.measure, state["measure"]
    fitted.index_ = sw.Index.__new__(sw.Index)
    fitted.index_.__setstate__(state)
    assert fitted.get_params()["measure"] == fitted.index_.measure == "dtw"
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
