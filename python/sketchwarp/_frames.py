"""Hands a data frame's columns to the library's table reader, which has all the rules."""

from typing import Any

import numpy as np

from . import _native
from ._arguments import Floats, as_floats, distinct, warn_of

_EPOCH = np.datetime64(0, "s")
_SECOND = np.timedelta64(1, "s")


def is_frame(thing: Any) -> bool:
    """Of pandas or polars, or the type of one. Neither is imported for it."""
    kind = thing if isinstance(thing, type) else type(thing)
    return hasattr(kind, "columns") and hasattr(kind, "dtypes")


def has_dated_index(series: Any) -> bool:
    """Whether it is a pandas Series with a clock, which like a frame is read in time order."""
    return hasattr(series, "to_frame") and hasattr(series, "index") and series.index.dtype.kind in "mM"


def _text(value: Any) -> str:
    if isinstance(value, tuple):
        return " ".join(map(_text, value))
    if isinstance(value, bool):
        return str(int(value))
    is_missing = value is None or (not isinstance(value, str) and str(value) in ("nan", "NaT", "<NA>"))
    return "" if is_missing else str(value).encode(errors="backslashreplace").decode()


def _column(name: Any, series: Any) -> "_native.FrameColumn":
    # Of dates with a zone, `values` gives those of UTC.
    values = np.asarray(getattr(series, "values", series))
    kind = values.dtype.kind
    if kind in "mM":
        return _text(name), (values - _EPOCH if kind == "M" else values) / _SECOND, None, [], kind == "M"
    if kind == "f":
        return _text(name), as_floats(values, "a column"), None, [], False
    if kind in "biu" and np.can_cast(values.dtype, np.int64):
        return _text(name), None, np.require(values, np.int64, ["C", "A"]), [], False
    try:
        cells, codes = distinct(values)
    except TypeError:
        raise _native.Error(f"the cells of column {name!r} are series themselves; pass a list of series") from None
    return _text(name), None, codes.astype(np.int64), [_text(cell) for cell in cells], False


def as_frame(frame: Any, name: str, *, like_array: bool = False) -> "_native.Frame":
    """The index comes first, as columns, unless it only numbers the rows."""
    index = getattr(frame, "index", None)
    if index is None:
        return name, len(frame), [_column(title, frame[title]) for title in frame.columns], 0, like_array
    if index.names == [None] and index.dtype.kind in "iu":
        levels = []
    else:
        titles = ["index" if title is None else title for title in index.names]
        levels = [_column(title, index.get_level_values(level)) for level, title in enumerate(titles)]
    return name, len(frame), levels + [_column(*item) for item in frame.items()], len(levels), like_array


def options_for_one() -> _native.ReadOptions:
    """For a frame that stands for one series."""
    options = _native.ReadOptions(None, None, False)
    options.set("rows", "points")
    options.set("label_column", "none")
    return options


def options_for_many(has_channels: bool) -> _native.ReadOptions:
    """For a frame that stands for many. Unless its names say otherwise, a row is a series, as in an array."""
    options = _native.ReadOptions(None, None, True)
    if not has_channels:
        options.set("label_column", "none")
    return options


def only_series(parts: "_native.InputParts") -> Floats:
    if len(parts[0]) > 1:
        raise _native.Error(f"one series is expected here, but by its ids the frame holds {len(parts[0])}")
    return parts[0].points()


def points_of(frame: Any, name: str, dimensions: int) -> Floats:
    """A frame as one series, to be compared with arrays of so many dimensions."""
    parts, notes = _native.read_queries([as_frame(frame, name, like_array=True)], options_for_one(), dimensions, [], [])
    warn_of(notes)
    return only_series(parts)
