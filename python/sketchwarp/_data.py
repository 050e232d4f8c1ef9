"""Series, data sets and their files."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, SupportsIndex, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import STATE_VERSION, FilePath, Floats, Integers, as_count, as_floats, require_known_state, warn_of
from ._native import Error


@dataclass(frozen=True, eq=False)
class Sketch:
    """Pen positions, of shape (length, 2), and a flag for each that starts a stroke. Its default cost is mean-abs."""

    points: Floats
    stroke_starts: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.points)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.points, dtype) if copy else np.asarray(self.points, dtype)


Series: TypeAlias = ArrayLike | Sketch
Collection: TypeAlias = "Dataset | NDArray[Any] | Iterable[Series]"
LabelColumn: TypeAlias = Literal["first", "last", "none"] | None
Missing: TypeAlias = Literal["refuse", "interpolate"]


def as_series(series: Series, what: str) -> Floats:
    points = as_floats(series.points if type(series) is Sketch else series, what)
    if not 1 <= points.ndim <= 2:
        hint = "; to pass one series where many are expected, put it in a list" if points.ndim == 0 else ""
        raise Error(f"{what} has the shape {points.shape}, not (length,) or (length, dimensions){hint}")
    return points


def _from_block(block: Floats) -> _native.Dataset:
    if block.ndim > 3:
        raise Error(f"the data have the shape {block.shape}, not (count, length) or (count, length, dimensions)")
    count, length, dimensions = (*block.shape, 1)[:3]
    return _native.make_dataset(block.reshape(count * length, dimensions), np.full(count, length), None)


def _from_list(items: list[Any]) -> _native.Dataset:
    types = set(map(type, items))
    flags = _stroke_starts(items) if Sketch in types else None
    native = _native.gather(items, flags) if types <= {np.ndarray} else None
    if native is None:
        native = _native.gather([as_series(item, f"series {position}") for position, item in enumerate(items)], flags)
    assert native is not None
    return native


def _stroke_starts(items: list[Any]) -> NDArray[np.uint8]:
    """Among sketches, a bare array is one stroke."""
    flags = [item.stroke_starts if type(item) is Sketch else np.zeros(len(item), bool) for item in items]
    if list(map(len, flags)) != list(map(len, items)):
        raise Error("a sketch needs one stroke flag for each point")
    return np.asarray(np.concatenate(flags) != 0, np.uint8)


def as_native(data: Collection) -> _native.Dataset:
    if isinstance(data, Dataset):
        return data._native
    if isinstance(data, Sketch):
        raise Error("many series are expected here; put the one sketch in a list")
    if hasattr(data, "__array__"):
        array = np.asanyarray(data)
        return _from_block(as_floats(array, "the data")) if array.ndim > 1 else _from_list(list(array))
    if isinstance(data, str | bytes) or not isinstance(data, Iterable):
        raise Error(f"many series are expected here, not a {type(data).__name__}; sketchwarp.read reads a file")
    return _from_list(list(data))


class Dataset:
    """An immutable copy of series of any lengths, with a label for each. Calls take it without copying it again.

    A whole number picks one series, as an array or a `Sketch`; a slice, a mask or a list picks a `Dataset`.
    """

    def __init__(self, series: Collection, labels: ArrayLike | None = None) -> None:
        self._native = as_native(series)
        if labels is None and isinstance(series, Dataset):
            labels = series.labels
        if labels is not None:
            self.labels = np.array(labels)
            if self.labels.shape != (len(self),):
                raise Error(f"there are {len(self)} series, but the labels have the shape {self.labels.shape}")

    @classmethod
    def _adopt(cls, native: _native.Dataset) -> "Dataset":
        dataset = cls.__new__(cls)
        dataset._native = native
        return dataset

    @cached_property
    def labels(self) -> NDArray[Any]:
        """Those read from a file are text, and empty where there was none."""
        return np.array(self._native.labels(), str)

    @cached_property
    def lengths(self) -> Integers:
        lengths = self._native.lengths()
        lengths.flags.writeable = False
        return lengths

    @property
    def dimensions(self) -> int:
        return self._native.dimensions()

    @cached_property
    def _layout(self) -> tuple[Integers, Floats, NDArray[np.bool_] | None]:
        """Where each series starts, all the points, and all the stroke flags."""
        flags = self._native.stroke_starts().view(np.bool_) if self._native.are_sketches() else None
        return np.concatenate([[0], np.cumsum(self.lengths)]), self._native.points(), flags

    def __len__(self) -> int:
        return len(self._native)

    def __iter__(self) -> Iterator[Floats | Sketch]:
        return (self[position] for position in range(len(self)))

    @overload
    def __getitem__(self, key: int | np.integer[Any]) -> Floats | Sketch: ...
    @overload
    def __getitem__(self, key: slice | Sequence[int] | NDArray[Any]) -> "Dataset": ...
    def __getitem__(self, key: Any) -> "Floats | Sketch | Dataset":
        if not isinstance(key, int | np.integer):
            positions = np.arange(len(self))[key]
            chosen = Dataset._adopt(self._native.select(positions.astype(np.uintp)))
            if "labels" in vars(self):
                chosen.labels = self.labels[positions]
            return chosen
        starts, points, flags = self._layout
        position = range(len(self))[key]
        span = slice(starts[position], starts[position + 1])
        if flags is not None:
            return Sketch(points[span], flags[span].copy())
        return points[span, 0] if self.dimensions == 1 else points[span]

    def __repr__(self) -> str:
        kind = "sketches" if self._native.are_sketches() else "series"
        return f"<sketchwarp.Dataset of {len(self)} {kind} in {self.dimensions} dimensions>"

    def __getstate__(self) -> dict[str, Any]:
        _, points, flags = self._layout
        parts = {"points": points, "lengths": self.lengths, "stroke_starts": flags, "labels": self.labels}
        return {"version": STATE_VERSION, **parts}

    def __setstate__(self, state: dict[str, Any]) -> None:
        require_known_state(state["version"])
        flags = None if state["stroke_starts"] is None else state["stroke_starts"].view(np.uint8)
        self._native = _native.make_dataset(as_floats(state["points"], "the pickle"), state["lengths"], flags)
        self.labels = state["labels"]


def generate(count: SupportsIndex, seed: SupportsIndex = 1) -> Dataset:
    """Synthetic sketches of ten classes, as `sketchwarp generate` makes. Give references and tests different seeds."""
    return Dataset._adopt(_native.generate(as_count(count, "the count"), as_count(seed, "the seed", 2**64 - 1)))


def _read(
    paths: list[FilePath],
    limit: int | None,
    label_column: LabelColumn,
    dimensions: int | None,
    missing: Missing,
    features: str = "raw",
) -> list[Dataset]:
    limit = None if limit is None else as_count(limit, "limit")
    dimensions = None if dimensions is None else as_count(dimensions, "dimensions")
    datasets, notes = _native.read(paths, limit, label_column, dimensions, missing, features)
    warn_of(notes)
    return [Dataset._adopt(native) for native in datasets]


def read(
    path: FilePath,
    *,
    limit: int | None = None,
    label_column: LabelColumn = None,
    dimensions: int | None = None,
    missing: Missing = "refuse",
) -> Dataset:
    """Reads a file or a folder in any format that the program reads. Its notes become warnings."""
    return _read([path], limit, label_column, dimensions, missing)[0]


def read_pair(
    references: FilePath,
    queries: FilePath,
    *,
    limit: int | None = None,
    label_column: LabelColumn = None,
    dimensions: int | None = None,
    missing: Missing = "refuse",
    features: str = "raw",
) -> tuple[Dataset, Dataset]:
    """Reads both, gives each class one label in both, and refuses a pair that `features` could not compare."""
    first, second = _read([references, queries], limit, label_column, dimensions, missing, features)
    return first, second
