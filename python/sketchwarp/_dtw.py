"""DTW between series, and the search for nearest neighbours."""

import math
from functools import lru_cache
from typing import Any, Literal, NamedTuple, SupportsIndex, TypeAlias

import numpy as np

from . import _native
from ._arguments import STATE_VERSION, FilePath, Floats, Integers, as_count, require_known_state
from ._data import (
    Axes,
    Collection,
    Dataset,
    Series,
    Sketch,
    as_dataset,
    as_series,
    ask_about_axes,
    channels_come_first,
    seems_transposed,
)
from ._frames import is_frame
from ._native import Error, UsageError
from ._plugins import Plugin, as_plugin
from ._read import pair_of_frames

Cost: TypeAlias = Literal["mean-abs", "squared", "euclidean"] | None
Window: TypeAlias = int | str | None


@lru_cache(maxsize=256, typed=True)
def _options(
    measure: str,
    cost: Cost,
    window: Window,
    kernel: str,
    isa: str | None,
    threads: int,
    of_sketches: bool = False,
    plugin: Plugin | None = None,
) -> _native.Options:
    if isinstance(window, float | np.floating):
        raise UsageError(f"the window {window} is ambiguous: give a whole radius, as 4, or a share, as '10%'")
    if plugin is not None and kernel not in ("auto", plugin.name):
        raise UsageError(f"give either the kernel {kernel} or the plug-in {plugin.name}")
    threads = as_count(threads, "threads")
    return _native.Options(
        measure, cost, str(window), kernel, isa, threads, of_sketches, plugin._native if plugin else None
    )


def _pair(a: Any, b: Any, features: str, axes: Axes) -> tuple[Floats, Floats, bool]:
    """The points of both, and whether either is a sketch."""
    if (type(a) is not np.ndarray or type(b) is not np.ndarray) and (is_frame(a) or is_frame(b)):
        a, b = pair_of_frames(a, b)
        axes = axes or "points,channels"
    if features != "raw":
        a, b = Dataset._adopt(_with_features(as_dataset([a, b], axes)._native, _native.Features(features)))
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
    cutoff: float = math.inf,
    features: str = "raw",
    axes: Axes = None,
    kernel: str = "auto",
    isa: str | None = None,
    plugin: Plugin | FilePath | None = None,
) -> float:
    """The least sum of point costs over all warping paths, with no root taken; infinity if it is above `cutoff`.

    `measure` may also be "adtw", or "adtw:0.5" with another penalty. The cost is by default "squared", but "mean-abs"
    for DTW of a `Sketch`. The window is a radius, or a share such as "10%".
    """
    first, second, of_sketches = _pair(a, b, features, axes)
    options = _options(
        measure, cost, window, kernel, isa, 0, of_sketches, None if plugin is None else as_plugin(plugin)
    )
    return _native.dtw(first, second, options, cutoff)


class WarpingPath(NamedTuple):
    """Step s matches point pairs[s, 0] of the first series with point pairs[s, 1] of the second, for costs[s]."""

    pairs: Integers
    costs: Floats


def path(
    a: Series,
    b: Series,
    *,
    measure: str = "dtw",
    cost: Cost = None,
    window: Window = None,
    features: str = "raw",
    axes: Axes = None,
) -> WarpingPath:
    """A path of least cost from the first points to the last. A long pair needs only linear memory.

    With `features`, it pairs the points that those make.
    """
    first, second, of_sketches = _pair(a, b, features, axes)
    pairs, costs = _native.path(first, second, _options(measure, cost, window, "auto", None, 0, of_sketches))
    return WarpingPath(pairs.reshape(-1, 2), costs)


def _with_features(native: _native.Dataset, features: _native.Features) -> _native.Dataset:
    return native if features.is_raw() or len(native) == 0 else features.apply(native)


def matrix(
    a: Collection,
    b: "Collection | None" = None,
    *,
    measure: str = "dtw",
    cost: Cost = None,
    window: Window = None,
    features: str = "raw",
    axes: Axes = None,
    kernel: str = "auto",
    isa: str | None = None,
    threads: int = 0,
    plugin: Plugin | FilePath | None = None,
) -> Floats:
    """The distance from each series of `a` (a row) to each of `b`, or to each of `a` itself in half the time."""
    steps = _native.Features(features)
    references = as_dataset(a if b is None else b, axes)
    columns = _with_features(references._native, steps)
    rows = columns if b is None or b is a else _with_features(as_dataset(a, axes, references)._native, steps)
    distances = np.empty((len(rows), len(columns)))
    if distances.size > 0:
        plugin = None if plugin is None else as_plugin(plugin)
        _native.fill_matrix(
            rows, columns, _options(measure, cost, window, kernel, isa, threads, plugin=plugin), distances
        )
    return distances


class Neighbours(NamedTuple):
    """A row of k for each query, nearest first. Equal distances go to the lower index."""

    distances: Floats
    indices: Integers


class Index:
    """References prepared once for exact search. Threads may share it, and it pickles.

    `features` and `axes` apply to the references and to each query. `threads` = 0 uses every core; like `kernel` and
    `isa`, it never changes a result.
    """

    def __init__(
        self,
        references: Collection,
        *,
        measure: str = "dtw",
        cost: Cost = None,
        window: Window = None,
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
        self._settings = {"window": window, "features": features, "axes": axes, "kernel": kernel, "threads": threads}
        self._features = _native.Features(features)
        options = _options(measure, cost, window, kernel, isa, threads, plugin=self._plugin)
        self._native = _native.Index(_with_features(self._references._native, self._features), options)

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
        distances, indices = self._search(queries, k).neighbours()
        return Neighbours(distances.reshape(-1, int(k)), indices.reshape(-1, int(k)))

    def _as_queries(self, queries: Collection) -> Dataset:
        return as_dataset(queries, self._axes, self._references)

    def _search(self, queries: Collection, k: SupportsIndex) -> _native.SearchResult:
        native = self._as_queries(queries)._native
        dimensions = self._references.dimensions
        if len(native) > 0 and native.dimensions() != dimensions:
            raise Error(
                f"mismatched dimensions: the references have {dimensions}, the queries {native.dimensions()}; the axes "
                "are (count, length, dimensions), so a single query goes in a list"
            )
        return self._native.search(_with_features(native, self._features), as_count(k, "k"))

    def __getstate__(self) -> dict[str, Any]:
        """The instruction set is left out, as the next machine may lack it."""
        resolved = {"measure": self.measure, "cost": self.cost, "plugin": self._plugin}
        return {"version": STATE_VERSION, "references": self._references, **resolved, **self._settings}

    def __setstate__(self, state: dict[str, Any]) -> None:
        require_known_state(state.pop("version"))
        Index.__init__(self, **state)
