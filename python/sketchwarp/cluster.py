"""Estimators that cluster series. They need scikit-learn, which `pip install sketchwarp[sklearn]` brings."""

from collections.abc import Sequence, Sized
from importlib import import_module
from typing import Any, Literal, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import issparse
from sklearn import get_config
from sklearn.base import BaseEstimator, ClusterMixin, TransformerMixin
from sklearn.utils import check_array, check_random_state
from sklearn.utils.validation import check_is_fitted

from . import _native
from ._arguments import Integers, Steps, as_count, warn_of
from ._average import as_given, as_members, as_series_weights, as_starts
from ._data import Axes, Collection, Dataset, as_operand
from ._features import settled_features
from ._frames import is_frame
from ._native import Error, UsageError
from ._neighbours import as_compared
from ._options import Cost, Weights, Window, as_weights, native_options

__all__ = ["KMeans", "KMedoids"]

Seed: TypeAlias = int | np.random.RandomState | None


def _seed_of(random_state: Seed) -> int:
    if random_state is None or isinstance(random_state, np.random.RandomState):
        return int(check_random_state(random_state).randint(2**31))
    return as_count(random_state, "random_state", 2**64 - 1)


def _is_odd_table(X: Collection) -> bool:
    """Whether it is a flat array of numbers, or a table that is empty or not of real numbers."""
    if not isinstance(X, np.ndarray):
        return False
    return X.dtype.kind != "O" if X.ndim == 1 else X.ndim == 2 and (X.size == 0 or X.dtype.kind in "cO")


class _Clusterer(ClusterMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """What both methods do with their centres."""

    n_clusters: int
    n_init: int
    max_iter: int
    sample_size: int | None
    random_state: Seed
    window: Window
    weights: Weights
    features: str
    axes: Axes
    isa: str | None
    threads: int

    def _distance(self) -> tuple[str, Cost, Steps, bool, bool]:
        """The measure, the cost, the steps, and whether it is normalised and independent."""
        raise NotImplementedError

    def _options(self, cost: Any = None) -> _native.Options:
        measure, own_cost, steps, normalised, independent = self._distance()
        weights = () if self.weights is None else as_weights(self.weights)
        return native_options(
            measure,
            cost or own_cost,
            self.window,
            steps,
            normalised,
            independent,
            weights,
            "auto",
            self.isa,
            self.threads,
        )

    def _read(self, X: Collection, like: Dataset | None = None) -> Dataset:
        if issparse(X) or _is_odd_table(X):
            check_array(X)  # It refuses them in the words that scikit-learn's users know.
        return as_members(X, self.axes) if like is None else as_operand(X, self.axes, like)

    def _compared(self, data: Dataset) -> _native.Dataset:
        return as_compared(data, self._model, self._centres.features)

    def _fit(
        self,
        data: Dataset,
        sample_weight: ArrayLike | None,
        method: str,
        averaging_rounds: int = 1,
        tolerance: float = 0,
        start: _native.Dataset | None = None,
    ) -> Integers:
        """Returns the indices of the medoids."""
        features = settled_features(self.features, data.features)
        centres, medoids, (self.labels_, self.distances_), self.inertia_, self.n_iter_, sample = _native.find_clusters(
            data._under(features),
            self._options(),
            as_series_weights(sample_weight, data),
            as_count(self.n_clusters, "n_clusters"),
            method,
            _seed_of(self.random_state),
            as_count(self.n_init, "n_init"),
            as_count(self.max_iter, "max_iter"),
            None if self.sample_size is None else as_count(self.sample_size, "sample_size"),
            averaging_rounds,
            tolerance,
            start,
        )
        if sample > 0 and self.sample_size is None and method == "medoids":
            warn_of([f"the medoids were sought in samples of {sample} series; see sample_size"])
        self._centres = Dataset._adopt(centres, features)
        # New data are read as these were: with the same channels, and the same reading of their axes.
        self._model = data[[int(np.argmax(data.lengths))]]
        if data.dimensions == 1 and data.lengths.min() == data.lengths.max():
            self.n_features_in_ = int(data.lengths[0])
        else:
            self.__dict__.pop("n_features_in_", None)
        return medoids

    def _set_centres(self, centres: Dataset) -> None:
        given = [as_given(centre, self.axes) for centre in centres]
        is_block = isinstance(given[0], np.ndarray) and len(set(centres.lengths)) == 1
        self.cluster_centers_: Any = np.stack(given) if is_block else given

    def _queries(self, X: Collection) -> Dataset:
        check_is_fitted(self)
        data = self._read(X, self._model)
        if len(data) > 0 and data.features == self._model.features and data.dimensions != self._model.dimensions:
            raise Error(
                f"mismatched dimensions: the clusters have {self._model.dimensions}, these series {data.dimensions}; "
                "the axes are (count, length, dimensions), so a single series goes in a list"
            )
        return data

    def predict(self, X: Collection) -> Integers:
        """The nearest centre of each series, and the first of equals."""
        return _native.nearest_centres(self._compared(self._queries(X)), self._centres._native, self._options())[0]

    def transform(self, X: Collection) -> Any:
        """The distance from each series (a row) to each centre, with no root taken."""
        data = self._queries(X)
        rows = self._compared(data)
        distances = np.empty((len(rows), len(self._centres)))
        if len(rows) > 0:
            # The default cost follows from the centres alone, as in `predict`.
            cost = _native.Index(self._centres._native, self._options()).cost()
            _native.fill_matrix(rows, self._centres._native, self._options(cost), distances)
        output = getattr(self, "_sklearn_output_config", {}).get("transform", get_config()["transform_output"])
        if output == "pandas" and is_frame(X) and len(cast(Sized, X)) != len(data):
            # scikit-learn would give the result the index of a long frame, which has a row for each point.
            return import_module("pandas").DataFrame(distances, index=data.ids)
        return distances

    def score(self, X: Collection, y: object = None, sample_weight: ArrayLike | None = None) -> float:
        """Minus the sum of the distances to the nearest centres, so that more is better."""
        data = self._queries(X)
        _, distances = _native.nearest_centres(self._compared(data), self._centres._native, self._options())
        return -float(distances.sum() if sample_weight is None else distances @ as_series_weights(sample_weight, data))

    def get_feature_names_out(self, input_features: object = None) -> Any:
        """The columns of `transform`, such as "kmeans0"."""
        check_is_fitted(self)
        return np.array([f"{type(self).__name__.lower()}{number}" for number in range(len(self._centres))], object)


class KMeans(_Clusterer):
    """k-means under DTW with the squared cost, whose centres are averages, exactly as `sketchwarp cluster` does it.

    Each of `n_init` starts has at most `max_iter` rounds, in which each centre gets `averaging_rounds` of `average`. It
    stops once a round lowers the cost by no more than the share `tol`. `init` may be k series or their indices, for one
    start at those. Each start works on `sample_size` series: by default all of up to 8,192, and otherwise 2,000. The
    other parameters are those of `Index`, so `weights` are the channels'.

    `fit` sets `labels_`, `distances_` to the own centres, `inertia_`, `n_iter_` and `cluster_centers_`, which is a list
    for sketches or unequal lengths, and otherwise an array. With `features`, the centres are of those, and say so.
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: "Literal['k-means++'] | Collection | Sequence[int]" = "k-means++",
        n_init: int = 10,
        max_iter: int = 100,
        averaging_rounds: int = 3,
        tol: float = 1e-4,
        sample_size: int | None = None,
        random_state: Seed = 1,
        window: Window = None,
        weights: Weights = None,
        features: str = "raw",
        axes: Axes = None,
        isa: str | None = None,
        threads: int = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.averaging_rounds = averaging_rounds
        self.tol = tol
        self.sample_size = sample_size
        self.random_state = random_state
        self.window = window
        self.weights = weights
        self.features = features
        self.axes = axes
        self.isa = isa
        self.threads = threads

    def _distance(self) -> tuple[str, Cost, Steps, bool, bool]:
        return "dtw", "squared", "symmetric1", False, False

    def _start(self, data: Dataset) -> _native.Dataset | None:
        init: Any = self.init
        if isinstance(init, str):
            if init != "k-means++":
                raise UsageError(f"init is 'k-means++', or a series or an index for each cluster, not {init!r}")
            return None
        if isinstance(init, list | tuple | range | np.ndarray) and all(isinstance(i, int | np.integer) for i in init):
            for index in init:
                if not 0 <= index < len(data):
                    raise UsageError(f"init: there is no series {index}; they run from 0 to {len(data) - 1}")
            init = data[np.array(init, int)]
        return as_starts(init, self.axes, data, settled_features(self.features, data.features))

    def fit(self, X: Collection, y: object = None, sample_weight: ArrayLike | None = None) -> "KMeans":
        data = self._read(X)
        start = self._start(data)
        self._fit(data, sample_weight, "means", as_count(self.averaging_rounds, "averaging_rounds"), self.tol, start)
        self._set_centres(self._centres)
        return self


class KMedoids(_Clusterer):
    """k-medoids under any measure, by FasterPAM, exactly as `sketchwarp cluster --method medoids` does it.

    The parameters are those of `KMeans` and `Index`. `fit` also sets `medoid_indices_`, and `cluster_centers_` are
    those series as they were given.
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        n_init: int = 10,
        max_iter: int = 100,
        sample_size: int | None = None,
        random_state: Seed = 1,
        measure: str = "dtw",
        cost: Cost = None,
        window: Window = None,
        steps: Steps = "symmetric1",
        normalised: bool = False,
        independent: bool = False,
        weights: Weights = None,
        features: str = "raw",
        axes: Axes = None,
        isa: str | None = None,
        threads: int = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.n_init = n_init
        self.max_iter = max_iter
        self.sample_size = sample_size
        self.random_state = random_state
        self.measure = measure
        self.cost = cost
        self.window = window
        self.steps = steps
        self.normalised = normalised
        self.independent = independent
        self.weights = weights
        self.features = features
        self.axes = axes
        self.isa = isa
        self.threads = threads

    def _distance(self) -> tuple[str, Cost, Steps, bool, bool]:
        return self.measure, self.cost, self.steps, self.normalised, self.independent

    def fit(self, X: Collection, y: object = None, sample_weight: ArrayLike | None = None) -> "KMedoids":
        data = self._read(X)
        self.medoid_indices_ = self._fit(data, sample_weight, "medoids")
        self._set_centres(data[self.medoid_indices_])
        return self
