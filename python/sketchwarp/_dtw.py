"""DTW between series, and the search for nearest neighbours."""

import math
from functools import lru_cache
from typing import Any, Literal, NamedTuple, SupportsIndex, TypeAlias

import numpy as np

from . import _native
from ._arguments import STATE_VERSION, Floats, Integers, as_count, require_known_state
from ._data import Collection, Dataset, Series, Sketch, as_native, as_series
from ._native import Error, UsageError

Cost: TypeAlias = Literal["mean-abs", "squared", "euclidean"] | None
Window: TypeAlias = int | str | None


@lru_cache(maxsize=256, typed=True)
def _options(
    cost: Cost, window: Window, kernel: str = "auto", isa: str | None = None, threads: int = 0
) -> _native.Options:
    if isinstance(window, float | np.floating):
        raise UsageError(f"the window {window} is ambiguous: give a whole radius, as 4, or a share, as '10%'")
    return _native.Options(cost, str(window), kernel, isa, as_count(threads, "threads"))


def _refuse_transposed(dimensions: int) -> None:
    """For series of one point each. In aeon's layout they seem to be, and would get a distance with no warping."""
    if dimensions > 3:
        raise Error(f"every series is one point of {dimensions} dimensions; the axes must be (length, dimensions)")


def _pair(a: Series, b: Series, cost: Cost) -> tuple[Floats, Floats, Cost]:
    first, second = as_series(a, "series 0"), as_series(b, "series 1")
    if len(first) == 1 == len(second):
        _refuse_transposed(first.size)
    return first, second, "mean-abs" if cost is None and (type(a) is Sketch or type(b) is Sketch) else cost


def dtw(
    a: Series,
    b: Series,
    *,
    cost: Cost = None,
    window: Window = None,
    cutoff: float = math.inf,
    kernel: str = "auto",
    isa: str | None = None,
) -> float:
    """The least sum of point costs over all warping paths, with no root taken; infinity if it is above `cutoff`.

    The cost is by default "squared", or "mean-abs" for a `Sketch`. The window is a radius, or a share such as "10%".
    """
    first, second, cost = _pair(a, b, cost)
    return _native.dtw(first, second, _options(cost, window, kernel, isa), cutoff)


class WarpingPath(NamedTuple):
    """Step s matches point pairs[s, 0] of the first series with point pairs[s, 1] of the second, for costs[s]."""

    pairs: Integers
    costs: Floats


def path(a: Series, b: Series, *, cost: Cost = None, window: Window = None) -> WarpingPath:
    """A path of least cost from the first points to the last. A long pair needs only linear memory."""
    first, second, cost = _pair(a, b, cost)
    pairs, costs = _native.path(first, second, _options(cost, window))
    return WarpingPath(pairs.reshape(-1, 2), costs)


def _as_references(data: Collection) -> _native.Dataset:
    native = as_native(data)
    if len(native.points()) == len(native) > 0:
        _refuse_transposed(native.dimensions())
    return native


def _with_features(native: _native.Dataset, features: _native.Features) -> _native.Dataset:
    return native if features.is_raw() or len(native) == 0 else features.apply(native)


def matrix(
    a: Collection,
    b: "Collection | None" = None,
    *,
    cost: Cost = None,
    window: Window = None,
    features: str = "raw",
    kernel: str = "auto",
    isa: str | None = None,
    threads: int = 0,
) -> Floats:
    """The distance from each series of `a` (a row) to each of `b`, or to each of `a` itself in half the time."""
    steps = _native.Features(features)
    columns = _with_features(_as_references(a if b is None else b), steps)
    rows = columns if b is None or b is a else _with_features(as_native(a), steps)
    distances = np.empty((len(rows), len(columns)))
    if distances.size > 0:
        _native.fill_matrix(rows, columns, _options(cost, window, kernel, isa, threads), distances)
    return distances


class Neighbours(NamedTuple):
    """A row of k for each query, nearest first. Equal distances go to the lower index."""

    distances: Floats
    indices: Integers


class Index:
    """References prepared once for exact search. Threads may share it, and it pickles.

    `features` is applied to the references and to each query. `threads` = 0 uses every core; like `kernel` and `isa`,
    it never changes a result.
    """

    def __init__(
        self,
        references: Collection,
        *,
        cost: Cost = None,
        window: Window = None,
        features: str = "raw",
        kernel: str = "auto",
        isa: str | None = None,
        threads: int = 0,
    ) -> None:
        native = _as_references(references)
        self._references = Dataset._adopt(native)
        self._settings = {"window": window, "features": features, "kernel": kernel, "threads": threads}
        self._features = _native.Features(features)
        options = _options(cost, window, kernel, isa, threads)
        self._native = _native.Index(_with_features(native, self._features), options)

    def __len__(self) -> int:
        return len(self._references)

    @property
    def cost(self) -> str:
        """The cost in use, which by default follows from the references."""
        return self._native.cost()

    def search(self, queries: Collection, k: SupportsIndex = 1) -> Neighbours:
        """The k nearest references of each query. Put a single query in a list."""
        distances, indices = self._search(queries, k).neighbours()
        return Neighbours(distances.reshape(-1, int(k)), indices.reshape(-1, int(k)))

    def _search(self, queries: Collection, k: SupportsIndex) -> _native.SearchResult:
        native = as_native(queries)
        dimensions = self._references.dimensions
        if len(native) > 0 and native.dimensions() != dimensions:
            raise Error(
                f"mismatched dimensions: the references have {dimensions}, the queries {native.dimensions()}; the axes "
                "are (count, length, dimensions), so a single query goes in a list"
            )
        return self._native.search(_with_features(native, self._features), as_count(k, "k"))

    def __getstate__(self) -> dict[str, Any]:
        """The instruction set is left out, as the next machine may lack it."""
        return {"version": STATE_VERSION, "references": self._references, "cost": self.cost, **self._settings}

    def __setstate__(self, state: dict[str, Any]) -> None:
        require_known_state(state.pop("version"))
        Index.__init__(self, **state)
