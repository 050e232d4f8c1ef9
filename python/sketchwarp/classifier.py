"""A scikit-learn classifier. It needs scikit-learn, which `pip install sketchwarp[sklearn]` brings."""

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d

from . import _native
from ._arguments import Floats, Steps, encode, names_of
from ._data import Axes, Collection
from ._dtw import Index, Neighbours
from ._native import Error
from ._options import Cost, Weights, Window

__all__ = ["KNeighborsClassifier"]


class KNeighborsClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Classifies series by a vote of their nearest neighbours, exactly as `sketchwarp classify` does.

    `vote` is "majority", or "weighted" by 1 / distance. The other parameters are those of `Index`, so `weights` are
    the channels', not the votes'.
    """

    # For pickles that were made without them.
    measure: str = "dtw"
    steps: Steps = "symmetric1"
    normalised: bool = False
    independent: bool = False
    weights: Weights = None
    axes: Axes = None

    def __init__(
        self,
        n_neighbors: int = 5,
        *,
        vote: Literal["majority", "weighted"] = "majority",
        measure: str = "dtw",
        cost: Cost = None,
        window: Window = None,
        steps: Steps = "symmetric1",
        normalised: bool = False,
        independent: bool = False,
        weights: Weights = None,
        features: str = "raw",
        axes: Axes = None,
        threads: int = 0,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.vote = vote
        self.measure = measure
        self.cost = cost
        self.window = window
        self.steps = steps
        self.normalised = normalised
        self.independent = independent
        self.weights = weights
        self.features = features
        self.axes = axes
        self.threads = threads

    def fit(self, X: Collection, y: ArrayLike) -> "KNeighborsClassifier":
        index = Index(
            X,
            measure=self.measure,
            cost=self.cost,
            window=self.window,
            steps=self.steps,
            normalised=self.normalised,
            independent=self.independent,
            weights=self.weights,
            features=self.features,
            axes=self.axes,
            threads=self.threads,
        )
        index.references._require_order_of_ids(y)
        labels = column_or_1d(y, warn=True)
        check_classification_targets(labels)
        if len(labels) != len(index):
            raise Error(f"there are {len(index)} series but {len(labels)} labels")
        spellings, codes = np.unique(labels, return_inverse=True)
        names = names_of(spellings)
        if "" in names:
            raise Error(f"reference {np.argmax(codes == names.index(''))} has no label, so it cannot vote")
        # A class goes by the first of its spellings.
        firsts: dict[str, int] = {}
        kept, class_of = np.unique([firsts.setdefault(name, i) for i, name in enumerate(names)], return_inverse=True)
        classes, codes = spellings[kept], class_of[codes]
        self.index_ = index
        self.classes_: NDArray[Any] = classes
        self._codes = codes.astype(np.uintp)
        return self

    def kneighbors(self, X: Collection, n_neighbors: int | None = None) -> Neighbours:
        check_is_fitted(self)
        return self.index_.search(X, self.n_neighbors if n_neighbors is None else n_neighbors)

    def predict_proba(self, X: Collection) -> Floats:
        """Each class's share of the vote, in the order of `classes_`."""
        check_is_fitted(self)
        shares = self.index_._search(X, self.n_neighbors).shares(self._codes, len(self.classes_), self.vote)
        return shares.reshape(-1, len(self.classes_))

    def predict(self, X: Collection) -> NDArray[Any]:
        """A tie goes to the lowest label in the library's order, in which the text "9" comes before "10"."""
        check_is_fitted(self)
        lowest_first = np.argsort(_native.label_ranks(names_of(self.classes_)))
        places = np.argsort(lowest_first).astype(np.uintp)
        winners = self.index_._search(X, self.n_neighbors).winners(places[self._codes], len(places), self.vote)
        return self.classes_[lowest_first[winners]]

    def score(self, X: Collection, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The share of right predictions. Labels are matched with `classes_` as `sketchwarp classify` matches them."""
        check_is_fitted(self)
        queries = self.index_._as_queries(X)
        queries._require_order_of_ids(y)
        true_names, true_codes = encode(column_or_1d(y), "the labels")
        if len(true_codes) != len(queries):
            raise Error(f"there are {len(queries)} series but {len(true_codes)} labels")
        known, true_names = _native.match_labels(
            names_of(self.classes_), self.index_.references._has_course_numbers, true_names, queries._has_course_numbers
        )
        predicted = np.array(known)[np.searchsorted(self.classes_, self.predict(queries))]
        weights = None if sample_weight is None else np.asarray(sample_weight)
        return float(np.average(predicted == np.array(true_names)[true_codes], weights=weights))
