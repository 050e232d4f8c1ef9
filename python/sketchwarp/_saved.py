"""The saved index: references in a file that is mapped, not parsed."""

import os
import threading
from collections.abc import Callable
from typing import Any, NamedTuple, SupportsIndex, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import STATE_VERSION, FilePath, Integers, as_count, names_of, require_known_state, warn_of
from ._data import Axes, Collection, Dataset, as_dataset
from ._native import UsageError
from ._neighbours import Neighbours, as_queries, neighbours_of
from ._options import as_weights, native_options
from ._plugins import as_plugin

T = TypeVar("T")


def names_in(data: Dataset) -> _native.SeriesNames:
    labels = []
    # Labels that Python has not asked for are still only in the native data set.
    if "labels" in vars(data):
        labels = names_of("" if label is None or label != label else label for label in data.labels.tolist())
    ids = [] if data.ids is None else list(map(str, data.ids))
    return _native.SeriesNames(
        labels, ids, list(data.channels), data._point_names, data._has_course_numbers, data._are_raw_drawings
    )


def _as_numbers(indices: ArrayLike) -> NDArray[np.uintp]:
    array = np.ravel(indices)
    if array.size > 0 and (array.dtype.kind not in "iu" or array.min() < 0):
        raise UsageError("the indices of a saved index are whole numbers of 0 or more")
    return array.astype(np.uintp)


class _Opened(NamedTuple):
    native: _native.SavedIndex
    sample: Dataset
    """A few of the series, which tell how to read those that are compared with them."""


class SavedIndex:
    """An index in a file, as `Index.open` gives it. Threads may share it, and it pickles as its path.

    It keeps the state that it opened until its own next change, or `refresh`. A series keeps its index for good, so
    after a removal the indices have gaps. A change is refused if another index has since taken the path.
    """

    def __init__(self, path: FilePath, *, axes: Axes = None, **options: Any) -> None:
        self.path = os.path.abspath(path)
        self._axes = axes
        self._options = options
        self._refreshing = threading.Lock()
        self.refresh()

    def refresh(self) -> None:
        """Opens the file again, to see what others have changed."""
        self._open(lambda: _native.open_index(self.path))

    def _open(self, open_file: Callable[[], _native.SavedIndex]) -> None:
        with self._refreshing:
            native = open_file()
            if self._options:
                native = native.with_settings(*self._overruled(native.settings()))
            self._opened = _Opened(native, Dataset._from_input(native.select(_as_numbers(native.numbers(16)))))

    def _overruled(self, stored: list[str]) -> tuple[_native.Features, _native.Options]:
        features, measure, cost, window, steps, normalised, independent, *weights = stored
        distance = {"measure": measure, "cost": cost or None, "window": window, "steps": steps}
        parts = {"normalised": normalised, "independent": independent, "weights": list(map(float, weights)) or None}
        engine = {"kernel": "auto", "isa": None, "threads": 0, "plugin": None}
        options: dict[str, Any] = {"features": features, **distance, **parts, **engine}
        for name in self._options.keys() - options.keys():
            raise TypeError(f"an index has no option {name!r}")
        options.update(self._options)
        options["weights"] = () if options["weights"] is None else as_weights(options["weights"])
        options["plugin"] = None if options["plugin"] is None else as_plugin(options["plugin"])
        return _native.Features(options.pop("features")), native_options(**options)

    def __len__(self) -> int:
        return len(self._opened.native)

    def __repr__(self) -> str:
        return f"<sketchwarp.SavedIndex of {len(self)} series in {self.path}>"

    @property
    def features(self) -> str:
        return self._opened.native.settings()[0]

    @property
    def measure(self) -> str:
        """The measure in use, with all its parameters."""
        return self._opened.native.measure()

    @property
    def cost(self) -> str:
        return self._opened.native.cost()

    @property
    def indices(self) -> Integers:
        """Of the series that it has, in order."""
        native = self._opened.native
        return native.numbers(len(native))

    def search(self, queries: Collection, k: SupportsIndex = 1) -> Neighbours:
        """The k nearest references of each query. Put a single query in a list."""
        native, sample = self._opened
        data = as_dataset(queries, self._axes, sample)
        warn_of(native.check_scales(data._native, data._are_raw_drawings))
        return neighbours_of(native.search(as_queries(data, self._axes, sample), as_count(k, "k")), k)

    def select(self, indices: ArrayLike) -> Dataset:
        """The series with these indices, row after row, with their labels as text and their ids."""
        return Dataset._from_input(self._opened.native.select(_as_numbers(indices)))

    def add(self, series: Collection, labels: ArrayLike | None = None) -> Integers:
        """Appends the series to the file, and returns their indices."""
        data = Dataset(as_dataset(series, self._axes, self._opened.sample), labels)
        first, notes = self._change(_native.add_to_index, data._native, names_in(data)) if len(data) > 0 else (0, [])
        warn_of(notes)
        return np.arange(first, first + len(data))

    def remove(self, indices: ArrayLike) -> None:
        """Removes these series from the file, or none if one is not there. `compact` frees their space."""
        self._change(_native.remove_from_index, _as_numbers(indices))

    def compact(self) -> None:
        """Writes the file anew, without what was removed. The indices stay."""
        self._change(_native.compact_index)

    def _change(self, write: Callable[..., T], *arguments: Any) -> T:
        native = self._opened.native
        result = write(native, *arguments)
        self._open(native.reopened)
        return result

    def __getstate__(self) -> dict[str, Any]:
        """The instruction set is left out, as the next machine may lack it."""
        options = {name: value for name, value in self._options.items() if name != "isa"}
        return {"version": STATE_VERSION, "path": self.path, "axes": self._axes, **options}

    def __setstate__(self, state: dict[str, Any]) -> None:
        require_known_state(state.pop("version"))
        SavedIndex.__init__(self, **state)
