"""Series and data sets."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NoReturn, SupportsIndex, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import STATE_VERSION, Floats, Integers, as_count, as_floats, names_of, require_known_state, warn_of
from ._features import FeatureArray, common_features, features_of
from ._frames import as_frame, has_dated_index, is_frame, options_for_many, options_for_one, points_of
from ._native import Error
from ._options import with_features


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
Axes: TypeAlias = str | Sequence[str] | None


def as_series(series: Any, what: str) -> Floats:
    if type(series) is not np.ndarray and has_dated_index(series):
        return points_of(series.to_frame("value"), what, 1)
    points = as_floats(series.points if type(series) is Sketch else series, what)
    if not 1 <= points.ndim <= 2:
        hint = "; to pass one series where many are expected, put it in a list" if points.ndim == 0 else ""
        raise Error(f"{what} has the shape {points.shape}, not (length,) or (length, dimensions){hint}")
    return points


def channels_come_first(axes: Axes) -> bool:
    return axes is not None and _native.channels_come_first(axes if isinstance(axes, str) else ",".join(axes))


def ask_about_axes(points: int, channels: int) -> NoReturn:
    length = "one point" if points == 1 else f"{points} points"
    raise Error(
        f"in the usual order (length, dimensions), every series is {length} of {channels} dimensions; "
        'say axes="channels,points" if they are the other way round, as in aeon, or else axes="points,channels"'
    )


def seems_transposed(points: int, channels: int) -> bool:
    """Of separate series that all have one shape. Were they transposed, their lengths could not differ."""
    return channels > 3 * points > 0


def _from_block(block: Floats, axes: Axes, like: "Dataset | None") -> _native.Dataset:
    if block.ndim > 3:
        raise Error(f"the data have the shape {block.shape}, not (count, length) or (count, length, dimensions)")
    if block.ndim == 3 and channels_come_first(axes):
        block = np.ascontiguousarray(block.swapaxes(1, 2))
    count, length, dimensions = (*block.shape, 1)[:3]
    if axes is None and dimensions > length > 0 and (like is None or dimensions != like.dimensions):
        ask_about_axes(length, dimensions)
    if block.ndim == 2 and length == 1 < count and like is not None and like.lengths.max(initial=1) > 1:
        raise Error(f"an array of shape {block.shape} may be one series or {count}; put each series in a list")
    return _native.make_dataset(block.reshape(count * length, dimensions), np.full(count, length), None)


def _from_list(items: list[Any], axes: Axes, like: "Dataset | None") -> _native.Dataset:
    if channels_come_first(axes):
        items = [item if type(item) is Sketch else np.transpose(item) for item in items]
    types = set(map(type, items))
    flags = _stroke_starts(items) if Sketch in types else None
    native = _native.gather(items, flags) if types <= {np.ndarray} else None
    if native is None:
        native = _native.gather([as_series(item, f"series {position}") for position, item in enumerate(items)], flags)
    assert native is not None
    is_in_doubt = axes is None and len(items) > 0 and (like is None or native.dimensions() != like.dimensions)
    if is_in_doubt and seems_transposed(len(items[0]), native.dimensions()) and len(set(map(len, items))) == 1:
        ask_about_axes(len(items[0]), native.dimensions())
    return native


def _stroke_starts(items: list[Any]) -> NDArray[np.uint8]:
    """Among sketches, a bare array is one stroke."""
    flags = [item.stroke_starts if type(item) is Sketch else np.zeros(len(item), bool) for item in items]
    if list(map(len, flags)) != list(map(len, items)):
        raise Error("a sketch needs one stroke flag for each point")
    return np.asarray(np.concatenate(flags) != 0, np.uint8)


def _from_frames(frames: list["_native.Frame"], options: _native.ReadOptions, like: "Dataset | None") -> "Dataset":
    if like is None:
        parts, notes = _native.read(frames, options)
    else:
        parts, notes = _native.read_queries(frames, options, like.dimensions, list(like.channels), like._point_names)
    warn_of(notes)
    return Dataset._from_input(parts)


def _from_list_of_frames(items: list[Any], like: "Dataset | None") -> "Dataset":
    if not all(map(is_frame, items)):
        raise Error("the list has both data frames and other series, whose channels have no names to be paired by")
    read = _from_frames(
        [as_frame(item, f"frame {i}", like_array=True) for i, item in enumerate(items)], options_for_one(), like
    )
    if len(read) != len(items):
        raise Error(f"the {len(items)} frames hold {len(read)} series, by their ids; pass them as one frame")
    return read


def _paired(data: "Dataset", like: "Dataset") -> "Dataset":
    if data._point_names != like._point_names and sorted(data._point_names) == sorted(like._point_names):
        raise Error("the data sets have the same columns in another order; read them together, with read_pair")
    if not data.channels or not like.channels or data.channels == like.channels:
        return data
    paired = Dataset(data)
    paired._native, notes = _native.pair_channels(data._native, list(data.channels), list(like.channels))
    paired.channels = like.channels
    warn_of(notes)
    return paired


def _axes_for(features: str, axes: Axes) -> Axes:
    """Features may well have more channels than points."""
    return axes if features == "raw" else axes or "points,channels"


def as_dataset(data: Collection, axes: Axes = None, like: "Dataset | None" = None) -> "Dataset":
    """As `as_operand`, for a caller that would take features for points."""
    dataset = as_operand(data, axes, like)
    dataset._require_points()
    return dataset


def as_operand(data: Collection, axes: Axes = None, like: "Dataset | None" = None) -> "Dataset":
    """`like` is what the data will be compared with. Channels that have names are put in its order."""
    if isinstance(data, Dataset):
        return data if like is None else _paired(data, like)
    if isinstance(data, Sketch):
        raise Error("many series are expected here; put the one sketch in a list")
    if is_frame(data):
        has_channels = like is not None and len(like.channels) > 0
        return _from_frames([as_frame(data, "the frame")], options_for_many(has_channels), like)
    if hasattr(data, "__array__"):
        data = np.asanyarray(data)
        if data.ndim > 1:
            axes = _axes_for(features_of(data), axes)
            return Dataset._adopt(_from_block(as_floats(data, "the data"), axes, like), features_of(data))
    if isinstance(data, str | bytes) or not isinstance(data, Iterable):
        raise Error(f"many series are expected here, not a {type(data).__name__}; sketchwarp.read reads a file")
    items = list(data)
    types = set(map(type, items))
    if any(map(is_frame, types)):
        return _from_list_of_frames(items, like)
    features = common_features(items) if FeatureArray in types else "raw"
    return Dataset._adopt(_from_list(items, _axes_for(features, axes), like), features)


class Dataset:
    """An immutable copy of series of any lengths, with a label for each. Calls take it without copying it again.

    A whole number picks one series, as an array or a `Sketch`; a slice, a mask or a list picks a `Dataset`.
    """

    ids: NDArray[np.str_] | None = None
    """The user's name for each series, if a table gave them."""
    channels: tuple[str, ...] = ()
    """The name of each dimension, if a table gave them."""
    features: str = "raw"
    """The features that the series already are, if they are centres of those. They are not applied again."""
    _point_names: list[str] = []
    _has_course_numbers = False
    _are_raw_drawings = False

    def __init__(self, series: Collection, labels: ArrayLike | None = None, *, axes: Axes = None) -> None:
        given = as_operand(series, axes)
        vars(self).update(vars(given))
        self._native: _native.Dataset = given._native
        if labels is not None:
            self._has_course_numbers &= np.array_equal(labels, self.labels)
            self._require_order_of_ids(labels)
            self.labels = np.array(labels)
            if self.labels.shape != (len(self),):
                raise Error(f"there are {len(self)} series, but the labels have the shape {self.labels.shape}")

    @classmethod
    def _adopt(cls, native: _native.Dataset, features: str = "raw") -> "Dataset":
        dataset = cls.__new__(cls)
        dataset._native = native
        dataset.features = features
        return dataset

    @classmethod
    def _from_input(cls, parts: "_native.InputParts") -> "Dataset":
        native, ids, channels, point_names, has_course_numbers, features, are_raw_drawings = parts
        dataset = cls._adopt(native, features)
        dataset.ids = np.array(ids, str) if ids else None
        dataset.channels = tuple(channels)
        dataset._point_names = point_names
        dataset._has_course_numbers = has_course_numbers
        dataset._are_raw_drawings = are_raw_drawings
        return dataset

    def _require_points(self) -> None:
        if self.features != "raw":
            raise Error(
                f"these series are the features {self.features}, which would be taken for points here; "
                "an Index in memory can use them, and np.array makes points of each"
            )

    def _under(self, features: str) -> _native.Dataset:
        """What is compared, given features that `settled_features` has agreed to."""
        return with_features(self._native, _native.Features(features if self.features == "raw" else "raw"))

    def _require_order_of_ids(self, labels: Any, what: str = "the labels") -> None:
        """Labels go by position, here as in scikit-learn. Those that `groupby` made are sorted by id instead."""
        if self.ids is None or not hasattr(labels, "iloc") or labels.index.names == [None] or len(labels) != len(self):
            return
        keys = ["/".join(names_of(key if isinstance(key, tuple) else [key])) for key in labels.index]
        if keys != self.ids.tolist():
            raise Error(
                f"the index of {what} is not the ids of the series, in the order in which they first appear; "
                f"make {what} with groupby(..., sort=False), or pass an array in that order"
            )

    def _names(self) -> dict[str, Any]:
        """What a file or a table said of the whole data set."""
        names = "channels", "features", "_point_names", "_has_course_numbers", "_are_raw_drawings"
        return {name: getattr(self, name) for name in names}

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
    def shape(self) -> tuple[int]:
        """With it, scikit-learn splits a data set into data sets, which keep their ids and channels."""
        return (len(self),)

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
            vars(chosen).update(self._names(), ids=None if self.ids is None else self.ids[positions])
            if "labels" in vars(self):
                chosen.labels = self.labels[positions]
            return chosen
        starts, points, flags = self._layout
        position = range(len(self))[key]
        span = slice(starts[position], starts[position + 1])
        values = points[span, 0] if self.dimensions == 1 else points[span]
        if self.features != "raw":
            return FeatureArray.of(values, self.features)
        return values if flags is None else Sketch(points[span], flags[span].copy())

    def __repr__(self) -> str:
        kind = "sketches" if self._native.are_sketches() else "series"
        channels = f": {', '.join(self.channels)}" if self.channels else ""
        return f"<sketchwarp.Dataset of {len(self)} {kind} in {self.dimensions} dimensions{channels}>"

    def __getstate__(self) -> dict[str, Any]:
        _, points, flags = self._layout
        parts = {"points": points, "lengths": self.lengths, "stroke_starts": flags, "labels": self.labels}
        return {"version": STATE_VERSION, **parts, "names": {**self._names(), "ids": self.ids}}

    def __setstate__(self, state: dict[str, Any]) -> None:
        require_known_state(state["version"])
        flags = None if state["stroke_starts"] is None else state["stroke_starts"].view(np.uint8)
        self._native = _native.make_dataset(as_floats(state["points"], "the pickle"), state["lengths"], flags)
        self.labels = state["labels"]
        vars(self).update(state.get("names", {}))


def generate(count: SupportsIndex, seed: SupportsIndex = 1) -> Dataset:
    """Synthetic sketches of ten classes, as `sketchwarp generate` makes. Give references and tests different seeds."""
    sketches = Dataset._adopt(_native.generate(as_count(count, "the count"), as_count(seed, "the seed", 2**64 - 1)))
    sketches._has_course_numbers = True
    return sketches
