"""What an index in memory and a saved one share: how they take queries, and what they return."""

from typing import NamedTuple, SupportsIndex

from . import _native
from ._arguments import Floats, Integers
from ._data import Axes, Collection, Dataset, as_dataset
from ._native import Error


class Neighbours(NamedTuple):
    """A row of k for each query, nearest first. Equal distances go to the lower index."""

    distances: Floats
    indices: Integers


def neighbours_of(result: _native.SearchResult, k: SupportsIndex) -> Neighbours:
    distances, indices = result.neighbours()
    return Neighbours(distances.reshape(-1, int(k)), indices.reshape(-1, int(k)))


def as_queries(queries: Collection, axes: Axes, references: Dataset) -> _native.Dataset:
    native = as_dataset(queries, axes, references)._native
    if len(native) > 0 and native.dimensions() != references.dimensions:
        raise Error(
            f"mismatched dimensions: the references have {references.dimensions}, the queries {native.dimensions()}; "
            "the axes are (count, length, dimensions), so a single query goes in a list"
        )
    return native
