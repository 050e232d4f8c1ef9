"""A scikit-learn classifier. It needs scikit-learn, which `pip install sketchwarp[sklearn]` brings."""

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d

from . import _native
from ._arguments import Floats, Integers, names_of
from ._data import Collection
from ._dtw import Cost, Index, Neighbours, Window
from ._native import Error

__all__ = ["KNeighborsClassifier"]


class KNeighborsClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Classifies series by a vote of their nearest neighbours, exactly as `sketchwarp classify` does.

    `vote` is "majority", or "weighted" by 1 / distance. The other parameters are those of `Index`.
    """

    def __init__(
        self,
        n_neighbors: int = 5,
        *,
        vote: Literal["majority", "weighted"] = "majority",
        cost: Cost = None,
        window: Window = None,
        features: str = "raw",
        threads: int = 0,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.vote = vote
        self.cost = cost
        self.window = window
        self.features = features
        self.threads = threads

    def fit(self, X: Collection, y: ArrayLike) -> "KNeighborsClassifier":
        labels = column_or_1d(y, warn=True)
        check_classification_targets(labels)
        index = Index(X, cost=self.cost, window=self.window, features=self.features, threads=self.threads)
        if len(labels) != len(index):
            raise Error(f"there are {len(index)} series but {len(labels)} labels")
        classes, codes = np.unique(labels, return_inverse=True)
        if "" in names_of(classes):
            raise Error(f"reference {np.argmax(labels == '')} has no label, so it cannot vote")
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
        shares = self.predict_proba(X)
        lowest_first = np.argsort(_native.label_ranks(names_of(self.classes_)))
        winners: Integers = shares[:, lowest_first].argmax(axis=1)
        return self.classes_[lowest_first[winners]]
