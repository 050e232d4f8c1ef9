"""Distances between series, and the search for nearest neighbours. Stored pickles name this module."""

import math
from functools import cached_property
from typing import Any, NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import STATE_VERSION, FilePath, Floats, Integers, Steps, as_count, require_known_state
from ._data import (
    Axes,
    Collection,
    Dataset,
    Series,
    Sketch,
    as_operand,
    as_series,
    ask_about_axes,
    channels_come_first,
    seems_transposed,
)
from ._features import FeatureArray, features_of, settled_features
from ._frames import is_frame
from ._neighbours import Neighbours as Neighbours
from ._neighbours import as_compared, neighbours_of
from ._options import Cost, Weights, Window, as_weights, native_options
from ._plugins import Plugin, as_plugin
from ._read import pair_of_frames
from ._saved import SavedIndex, names_in


def _pair(a: Any, b: Any, features: str, axes: Axes) -> tuple[Floats, Floats, bool]:
    """The points of both, and whether either is a sketch."""
    if (type(a) is not np.ndarray or type(b) is not np.ndarray) and (is_frame(a) or is_frame(b)):
        a, b = pair_of_frames(a, b)
        axes = axes or "points,channels"
    if type(a) is FeatureArray or type(b) is FeatureArray:
        features = settled_features(features, features_of(a), features_of(b))
        a, b = (Dataset._adopt(as_operand([each], axes)._under(features))[0] for each in (a, b))
        axes = "points,channels"
    elif features != "raw":
        a, b = Dataset._adopt(as_operand([a, b], axes)._under(features))
        axes = "points,channels"
    if axes is not None and channels_come_first(axes):
        a, b = np.transpose(a), np.transpose(b)
    first, second = as_series(a, "series 0"), as_series(b, "series 1")
    if first.ndim == 2 and axes is None and len(first) == len(second) and seems_transposed(*first.shape):
        ask_about_axes(*first.shape)
    return first, second, type(a) is Sketch or type(b) is Sketch


def dtw(
    a: Series,
    b: Series,
    *,
    measure: str = "dtw",
    cost: Cost = None,
    window: Window = None,
    steps: Steps = "symmetric1",
    normalised: bool = False,
    independent: bool = False,
    weights: Weights = None,
    cutoff: float = math.inf,
    features: str = "raw",
    axes: Axes = None,
    kernel: str = "auto",
    isa: str | None = None,
    plugin: Plugin | FilePath | None = None,
) -> float:
    """The least sum of point costs over all warping paths, with no root taken; infinity if it is above `cutoff`.

    `measure` names another in its place, such as "msm" or "twe:0.01:1". The cost is by default the measure's own: for
    DTW "squared", but "mean-abs" of a `Sketch`. The window is a radius, a share such as "10%", or "itakura".
    `normalised` divides by the sum of the lengths, or by the first under the steps "asymmetric". `independent` aligns
    each channel alone, and `weights` has a factor for each. Raises `Error` if the steps or the window allow no path.
    """
    first, second, of_sketches = _pair(a, b, features, axes)
    weights = () if weights is None else as_weights(weights)
    plugin = None if plugin is None else as_plugin(plugin)
    options = native_options(
        measure, cost, window, steps, normalised, independent, weights, kernel, isa, 0, of_sketches, plugin
    )
    return _native.dtw(first, second, options, cutoff)


class _PairsAndCosts(NamedTuple):
    pairs: Integers
    costs: Floats


class WarpingPath(_PairsAndCosts):
    """Step s reaches point pairs[s, 0] of the first series and point pairs[s, 1] of the second, for costs[s].

    It unpacks as `pairs, costs`.
    """

    @cached_property
    def matched(self) -> NDArray[np.bool_]:
        """A flag for each step, which is false where ERP, LCSS or EDR leave a point without a partner."""
        return np.ones(len(self.costs), np.bool_)


def path(
    a: Series,
    b: Series,
    *,
    measure: str = "dtw",
    cost: Cost = None,
    window: Window = None,
    steps: Steps = "symmetric1",
    normalised: bool = False,
    independent: bool = False,
    weights: Weights = None,
    features: str = "raw",
    axes: Axes = None,
) -> WarpingPath:
    """A path of least cost from the first points to the last. The options are those of `dtw`.

    With `features`, it pairs the points that those make. Independent channels have no one path, and are refused.
    """
    first, second, of_sketches = _pair(a, b, features, axes)
    weights = () if weights is None else as_weights(weights)
    options = native_options(
        measure, cost, window, steps, normalised, independent, weights, "auto", None, 0, of_sketches
    )
    pairs, costs, matched = _native.path(first, second, options)
    found = WarpingPath(pairs.reshape(-1, 2), costs)
    found.matched = matched.view(np.bool_)
    return found


def matrix(
    a: Collection,
    b: "Collection | None" = None,
    *,
    measure: str = "dtw",
    cost: Cost = None,
    window: Window = None,
    steps: Steps = "symmetric1",
    normalised: bool = False,
    independent: bool = False,
    weights: Weights = None,
    features: str = "raw",
    axes: Axes = None,
    kernel: str = "auto",
    isa: str | None = None,
    threads: int = 0,
    plugin: Plugin | FilePath | None = None,
) -> Floats:
    """The distance from each series of `a` (a row) to each of `b`, or to each of `a` itself in half the time.

    The options are those of `dtw`. A pair that has no path is infinitely far apart.
    """
    references = as_operand(a if b is None else b, axes)
    queries = references if b is None or b is a else as_operand(a, axes, references)
    features = settled_features(features, references.features, queries.features)
    columns = references._under(features)
    rows = columns if queries is references else queries._under(features)
    distances = np.empty((len(rows), len(columns)))
    if distances.size > 0:
        plugin = None if plugin is None else as_plugin(plugin)
        weights = () if weights is None else as_weights(weights)
        options = native_options(
            measure, cost, window, steps, normalised, independent, weights, kernel, isa, threads, plugin=plugin
        )
        _native.fill_matrix(rows, columns, options, distances)
    return distances


class Index:
    """References prepared once for exact search. Threads may share it, and it pickles.

    `features` and `axes` apply to the references and to each query, and centres that are features bring their own.
    `threads` = 0 uses every core; like `kernel` and `isa`, it never changes a result. The other options are those of
    `dtw`.
    """

    def __init__(
        self,
        references: Collection,
        *,
        measure: str = "dtw",
        cost: Cost = None,
        window: Window = None,
        steps: Steps = "symmetric1",
        normalised: bool = False,
        independent: bool = False,
        weights: Weights = None,
        features: str = "raw",
        axes: Axes = None,
        kernel: str = "auto",
        isa: str | None = None,
        threads: int = 0,
        plugin: Plugin | FilePath | None = None,
    ) -> None:
        self._plugin = None if plugin is None else as_plugin(plugin)
        self._references = Dataset(references, axes=axes)
        self._axes = axes
        features = settled_features(features, self._references.features)
        weights = () if weights is None else as_weights(weights)
        self._settings = {
            "window": window,
            "steps": steps,
            "normalised": normalised,
            "independent": independent,
            "weights": weights or None,
            "features": features,
            "axes": axes,
            "kernel": kernel,
            "threads": threads,
        }
        self._features = features
        self._options = native_options(
            measure, cost, window, steps, normalised, independent, weights, kernel, isa, threads, plugin=self._plugin
        )
        self._native = _native.Index(self._references._under(features), self._options)

    def __len__(self) -> int:
        return len(self._references)

    @property
    def references(self) -> Dataset:
        """As they were given, so that `references.ids[indices]` names the neighbours."""
        return self._references

    @property
    def measure(self) -> str:
        """The measure in use, with all its parameters."""
        return self._native.measure()

    @property
    def cost(self) -> str:
        """The cost in use, which by default follows from the measure and the references."""
        return self._native.cost()

    def search(self, queries: Collection, k: SupportsIndex = 1) -> Neighbours:
        """The k nearest references of each query. Put a single query in a list."""
        return neighbours_of(self._search(queries, k), k)

    def save(self, path: FilePath, *, overwrite: bool = False) -> None:
        """Writes the references, their labels and ids, the features and the distance, for `open` or the program."""
        data = self._references
        data._require_points()
        _native.save_index(
            path, data._native, names_in(data), _native.Features(self._features), self._options, overwrite
        )

    @staticmethod
    def open(path: FilePath, **options: Any) -> SavedIndex:
        """Maps a saved index, without reading its series. Any option of `Index` overrules what the file has."""
        return SavedIndex(path, **options)

    def _as_queries(self, queries: Collection) -> Dataset:
        return as_operand(queries, self._axes, self._references)

    def _search(self, queries: Collection, k: SupportsIndex) -> _native.SearchResult:
        data = self._as_queries(queries)
        return self._native.search(as_compared(data, self._references, self._features), as_count(k, "k"))

    def __getstate__(self) -> dict[str, Any]:
        """The instruction set is left out, as the next machine may lack it."""
        resolved = {"measure": self.measure, "cost": self.cost, "plugin": self._plugin}
        return {"version": STATE_VERSION, "references": self._references, **resolved, **self._settings}

    def __setstate__(self, state: dict[str, Any]) -> None:
        require_known_state(state.pop("version"))
        Index.__init__(self, **state)
