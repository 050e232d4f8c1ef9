import pickle

import numpy as np
import pytest

pytest.importorskip("sklearn")

import sketchwarp as sw
from sketchwarp.classifier import KNeighborsClassifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier as PrecomputedClassifier


@pytest.mark.parametrize(("vote", "features"), [("majority", "raw"), ("weighted", "sketch")])
def test_it_equals_the_program_after_a_pickle(program, sketch_files, tmp_path, vote, features):
    program("classify", *sketch_files, "-k", 4, "--vote", vote, "--features", features, "--predictions", "out.csv")
    rows = np.loadtxt(tmp_path / "out.csv", str, delimiter=",")[1:]
    references, queries = sw.read_pair(*sketch_files)
    fitted = KNeighborsClassifier(4, vote=vote, features=features).fit(references, references.labels)
    classifier = pickle.loads(pickle.dumps(fitted))
    assert classifier.predict(queries).tolist() == rows[:, 1].tolist()
    assert classifier.predict_proba(queries).tolist() == rows[:, 2:].astype(float).tolist()


@pytest.mark.parametrize(("vote", "weights"), [("majority", "uniform"), ("weighted", "distance")])
@pytest.mark.parametrize("form", ["table", "block", "ragged", "sketches"])
def test_it_equals_scikit_learn_on_the_matrix(random, form, vote, weights):
    data = {
        "table": random.normal(size=(40, 9)),
        "block": random.normal(size=(40, 9, 3)),
        "ragged": [random.normal(size=length) for length in random.integers(3, 20, 40)],
        "sketches": sw.generate(40),
    }[form]
    labels = np.arange(40) % 3 * 10
    peer = PrecomputedClassifier(3, weights=weights, metric="precomputed")
    expected = cross_val_predict(peer, sw.matrix(data), labels)
    assert cross_val_predict(KNeighborsClassifier(3, vote=vote), data, labels).tolist() == expected.tolist()


def test_a_grid_search_finds_the_window_that_the_data_need(random):
    labels = np.arange(60) % 2
    spikes = random.normal(scale=0.02, size=(60, 40))
    spikes[np.arange(60), random.integers(2, 38, 60)] = 1 + 0.5 * labels
    search = GridSearchCV(KNeighborsClassifier(), {"window": [0, "100%"], "n_neighbors": [1, 3]}, error_score="raise")
    assert search.fit(spikes, labels).best_params_["window"] == "100%"
    assert search.best_score_ == 1


def test_a_tie_goes_to_the_lowest_label_by_value():
    assert KNeighborsClassifier(2).fit([[0], [2]], ["10", "9"]).predict([[0]]).tolist() == ["9"]


def test_misuse_is_named():
    with pytest.raises(NotFittedError):
        KNeighborsClassifier().predict([[1]])
    with pytest.raises(sw.Error, match="2 series but 3 labels"):
        KNeighborsClassifier().fit([[1], [2]], [0, 1, 1])
    with pytest.raises(sw.Error, match="reference 1 has no label"):
        KNeighborsClassifier().fit([[1], [2]], ["a", ""])
