"""Data sets from files and data frames."""

import os
from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

import numpy as np

from . import _native
from ._arguments import as_count, warn_of
from ._data import Axes, Dataset
from ._frames import as_frame, is_frame, only_series, options_for_one, points_of
from ._native import UsageError

Columns: TypeAlias = str | Sequence[str] | None


def _source(source: Any, name: str) -> "_native.Source":
    if isinstance(source, str | os.PathLike):
        return source
    if hasattr(source, "to_frame") and not is_frame(source):
        source = source.to_frame()
    if is_frame(source):
        return [as_frame(source, name)]
    if isinstance(source, list | tuple) and source and all(map(is_frame, source)):
        return [as_frame(frame, f"frame {position} of {name}") for position, frame in enumerate(source)]
    raise UsageError(f"{name} must be a path or data frames, not a {type(source).__name__}; Dataset takes arrays")


def _options(limit: int | None, dimensions: int | None, **named: Any) -> _native.ReadOptions:
    limit = None if limit is None else as_count(limit, "limit")
    options = _native.ReadOptions(limit, None if dimensions is None else as_count(dimensions, "dimensions"), False)
    for name, value in named.items():
        if value is not None:
            is_list = hasattr(value, "__iter__") and not isinstance(value, str)
            options.set(name, ",".join(map(str, value)) if is_list else str(value))
    return options


def read(
    path: Any,
    *,
    limit: int | None = None,
    label_column: str | None = None,
    id_column: Columns = None,
    time_column: Columns = None,
    channels: Columns = None,
    channel_column: str | None = None,
    rows: Literal["points", "series"] | None = None,
    header: bool | None = None,
    dates: Literal["dmy", "mdy", "ymd"] | None = None,
    axes: Axes = None,
    dimensions: int | None = None,
    missing: Literal["refuse", "interpolate"] = "refuse",
) -> Dataset:
    """Reads a file, a folder, a data frame or a list of frames, by the program's rules and with its options.

    What the program would note, such as the columns that it used, becomes a warning of the class `Note`.
    """
    arguments = dict(locals())
    parts, notes = _native.read(_source(arguments.pop("path"), "the data"), _options(**arguments))
    warn_of(notes)
    return Dataset._from_input(parts)


def read_pair(
    references: Any,
    queries: Any,
    *,
    limit: int | None = None,
    label_column: str | None = None,
    id_column: Columns = None,
    time_column: Columns = None,
    channels: Columns = None,
    channel_column: str | None = None,
    rows: Literal["points", "series"] | None = None,
    header: bool | None = None,
    dates: Literal["dmy", "mdy", "ymd"] | None = None,
    axes: Axes = None,
    dimensions: int | None = None,
    missing: Literal["refuse", "interpolate"] = "refuse",
    features: str = "raw",
) -> tuple[Dataset, Dataset]:
    """Reads both as `read` does, pairs their channels and classes, and refuses what `features` could not compare."""
    arguments = {name: value for name, value in locals().items() if name not in ("references", "queries", "features")}
    sources = _source(references, "the references"), _source(queries, "the queries")
    first, second, notes = _native.read_pair(*sources, _options(**arguments), features)
    warn_of(notes)
    return Dataset._from_input(first), Dataset._from_input(second)


def pair_of_frames(a: Any, b: Any) -> tuple[Any, Any]:
    """Two series, with each that is a frame made an array. The columns of two frames are paired by name."""
    if is_frame(a) and is_frame(b):
        sources = [as_frame(a, "series 0", like_array=True)], [as_frame(b, "series 1", like_array=True)]
        first, second, notes = _native.read_pair(*sources, options_for_one(), None)
        warn_of(notes)
        return only_series(first), only_series(second)
    if is_frame(b):
        b, a = pair_of_frames(b, a)
        return a, b
    return points_of(a, "the frame", (*np.shape(b), 1, 1)[1]), b
