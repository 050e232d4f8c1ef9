"""What an index in memory and a saved one share: how they take queries, and what they return."""

from typing import NamedTuple, SupportsIndex

from . import _native
from ._arguments import Floats, Integers
from ._data import Axes, Collection, Dataset, as_dataset
from ._features import settled_features
from ._native import Error, UsageError


class Neighbours(NamedTuple):
    """A row of k for each query, nearest first. Equal distances go to the lower index."""

    distances: Floats
    indices: Integers


def neighbours_of(result: _native.SearchResult, k: SupportsIndex) -> Neighbours:
    distances, indices = result.neighbours()
    return Neighbours(distances.reshape(-1, int(k)), indices.reshape(-1, int(k)))


def as_queries(queries: Collection, axes: Axes, references: Dataset) -> _native.Dataset:
    """For an index that makes the features itself."""
    native = as_dataset(queries, axes, references)._native
    _require_dimensions(native, references)
    return native


def as_compared(queries: Dataset, references: Dataset, features: str) -> _native.Dataset:
    """The queries under the features with which the references were prepared."""
    if settled_features(features, queries.features) != features:
        raise UsageError(f"the queries are the features {queries.features}, so give the references those too")
    if queries.features == references.features:
        _require_dimensions(queries._native, references)
    return queries._under(features)


def _require_dimensions(native: _native.Dataset, references: Dataset) -> None:
    if len(native) > 0 and native.dimensions() != references.dimensions:
        raise Error(
            f"mismatched dimensions: the references have {references.dimensions}, the queries {native.dimensions()}; "
            "the axes are (count, length, dimensions), so a single query goes in a list"
        )
