"""The search for patterns within long recordings."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import FilePath, Floats, Integers, Steps, as_count, as_floats, warn_of
from ._data import Axes, Dataset, Sketch, as_dataset, channels_come_first
from ._frames import as_frame, has_dated_index, is_frame
from ._native import Error, UsageError
from ._options import Cost, Weights, Window, as_weights, native_options
from ._plugins import Plugin, as_plugin
from ._read import Columns, _options

# The values of the library's `Times`.
_NO_TIMES, _NUMBERS, _DATES, _OF_DAY = range(4)


@dataclass(frozen=True, eq=False)
class Matches:
    """An entry for each match, by pattern and then nearest first. `pandas.DataFrame(found.columns())` tabulates them.

    Match i is of pattern `query[i]`, and is the points `start[i]:end[i]` of recording `series[i]`.
    Where there is a clock, they count in time order, whatever the order of the rows.
    """

    query: Integers
    rank: Integers
    series: Integers
    start: Integers
    end: Integers
    distance: Floats
    first_time: NDArray[Any] | None
    """Of the first point, if the recordings have a clock: numbers, datetime64, or timedelta64 for times of day."""
    last_time: NDArray[Any] | None
    id: NDArray[np.str_] | None
    """Of the recording, if a table or a folder gave ids."""
    gaps: int
    """How many runs of missing points, and jumps of the clock, the recordings have."""

    def __len__(self) -> int:
        return len(self.distance)

    def columns(self) -> dict[str, NDArray[Any]]:
        """The arrays, under the names of the program's columns."""
        return {name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)}


def _is_table(series: Any) -> bool:
    return is_frame(series) or has_dated_index(series)


def _listed(data: Any, what: str) -> list[Any]:
    """An array is one series, unless it has three axes. So is a list of numbers."""
    if isinstance(data, Dataset) or getattr(data, "ndim", 0) == 3:
        items = list(data)
    elif isinstance(data, Sketch) or _is_table(data) or hasattr(data, "__array__") or not hasattr(data, "__iter__"):
        items = [data]
    else:
        items = list(data)
        items = [items] if items and np.isscalar(items[0]) else items
    if not items:
        raise Error(f"there are no {what}")
    if any(map(_is_table, items)) and not all(map(_is_table, items)):
        raise Error(f"the {what} are both data frames and other series, whose channels have no names to be paired by")
    return items


def _frames(items: list[Any], what: str) -> list["_native.Frame"]:
    names = [f"the {what}"] if len(items) == 1 else [f"{what} {position}" for position in range(len(items))]
    frames = [item if is_frame(item) else item.to_frame("value") for item in items]
    return [as_frame(frame, name, like_array=True) for frame, name in zip(frames, names, strict=True)]


def _points(series: Any, name: str, axes: Axes) -> Floats:
    points = as_floats(series, name)
    if not 1 <= points.ndim <= 2 or points.size == 0:
        raise Error(f"{name} has the shape {points.shape}, not (length,) or (length, dimensions)")
    points = np.ascontiguousarray(points.T) if channels_come_first(axes) else points
    return points.reshape(len(points), -1)


def _reading(source: "_native.Source", table: dict[str, Any]) -> _native.ReadOptions:
    """Each row of a frame is a point, unless the caller says otherwise."""
    rows = table["rows"] or ("points" if isinstance(source, list) else None)
    return _options(None, None, **table | {"rows": rows})


def _in_order(patterns: Dataset, channels: str | Sequence[str]) -> Dataset:
    """Channels that the caller names are paired as they are given, so a data set's must be put in that order."""
    if not patterns.channels:
        return patterns
    names = channels.split(",") if isinstance(channels, str) else list(map(str, channels))
    native, notes = _native.pair_channels(patterns._native, list(patterns.channels), names)
    warn_of(notes)
    return Dataset._adopt(native)


def _patterns(patterns: Any, table: dict[str, Any]) -> Dataset:
    if isinstance(patterns, Dataset):
        return patterns if table["channels"] is None else _in_order(patterns, table["channels"])
    source: _native.Source
    if isinstance(patterns, str | os.PathLike):
        source = patterns
    else:
        items = _listed(patterns, "patterns")
        if not _is_table(items[0]):
            return as_dataset(items, table["axes"] or "points,channels")
        source = _frames(items, "pattern")
    parts, notes = _native.read_patterns(source, _reading(source, table))
    warn_of(notes)
    return Dataset._from_input(parts)


def _refuse_options_of_tables(table: dict[str, Any], patterns: Any) -> None:
    """For recordings that are arrays, on which such an option would silently have no effect."""
    given = [name for name, value in table.items() if value is not None and name not in ("axes", "missing")]
    if table["missing"] != "refuse" or (given and not isinstance(patterns, str | os.PathLike)):
        raise UsageError(f"`{[*given, 'missing'][0]}` is for recordings in files and data frames, not in arrays")


def _varying(patterns: Dataset) -> list[bool]:
    """For each channel, whether it changes within some pattern."""
    spans = [np.ptp(np.reshape(pattern, (-1, patterns.dimensions)), axis=0) for pattern in map(np.asarray, patterns)]
    return [bool(span) for span in np.max(spans, axis=0)]


def _times(seconds: Floats, kinds: NDArray[np.uint8]) -> NDArray[Any] | None:
    known = set(kinds.tolist()) - {_NO_TIMES}
    if known not in ({_DATES}, {_OF_DAY}):
        return seconds if known else None
    return np.round(seconds * 1e6).astype("datetime64[us]" if known == {_DATES} else "timedelta64[us]")


def _matches(parts: "_native.MatchParts", ids: list[str], kinds: NDArray[np.uint8]) -> Matches:
    places, numbers, gaps = parts
    query, rank, series, start, end = places.reshape(-1, 5).T.copy()
    distance, first, last = numbers.reshape(-1, 3).T.copy()
    named = np.array(ids, str)[series] if any(ids) else None
    return Matches(query, rank, series, start, end, distance, _times(first, kinds), _times(last, kinds), named, gaps)


def find(
    recordings: Any,
    patterns: Any,
    k: SupportsIndex | None = None,
    *,
    cutoff: float | None = None,
    length: Literal["fixed", "free"] = "fixed",
    features: Literal["znorm", "raw"] | None = None,
    measure: str = "dtw",
    cost: Cost = None,
    window: Window = "default",
    steps: Steps = "symmetric1",
    normalised: bool = False,
    independent: bool = False,
    weights: Weights = None,
    axes: Axes = None,
    kernel: str = "auto",
    isa: str | None = None,
    threads: int = 0,
    plugin: Plugin | FilePath | None = None,
    label_column: str | None = None,
    id_column: Columns = None,
    time_column: Columns = None,
    channels: Columns = None,
    channel_column: str | None = None,
    rows: Literal["points", "series"] | None = None,
    header: bool | None = None,
    dates: Literal["dmy", "mdy", "ymd"] | None = None,
    missing: Literal["refuse", "interpolate"] = "refuse",
) -> Matches:
    """The k nearest matches of each pattern that do not overlap: by default one, or with a cutoff all within it.

    Recordings and patterns are each one array, a data frame, a list of either, a `Dataset` or a path. An array of two
    axes is one series, of shape (length, dimensions). A file is streamed, and a C-ordered float64 array is not copied.
    No match includes a NaN or an infinity, or spans a jump of the clock; but an array or a `Dataset` has no clock.

    A match of "fixed" length is as long as its pattern; both are z-normalised unless `features` is "raw", and the
    window is "10%" unless it is given (None is no limit). One of "free" length is raw, and starts and ends anywhere.
    The distance's options are those of `dtw`, and those from `label_column` on, for tables, those of `read`.
    """
    table = {
        "label_column": label_column,
        "id_column": id_column,
        "time_column": time_column,
        "channels": channels,
        "channel_column": channel_column,
        "rows": rows,
        "header": header,
        "dates": dates,
        "missing": missing,
        "axes": axes,
    }
    has_window = window != "default"
    plugin = None if plugin is None else as_plugin(plugin)
    weights = () if weights is None else as_weights(weights)
    band = window if has_window else None
    distance = native_options(
        measure, cost, band, steps, normalised, independent, weights, kernel, isa, threads, plugin=plugin
    )
    count = None if k is None else as_count(k, "k")
    options = _native.FindOptions(count, cutoff, length, features, has_window, distance)
    wanted = _patterns(patterns, table)

    source: _native.Source
    if isinstance(recordings, str | os.PathLike):
        source = recordings
    else:
        items = _listed(recordings, "recordings")
        if not _is_table(items[0]):
            _refuse_options_of_tables(table, patterns)
            ids: list[str] = []
            if isinstance(recordings, Dataset):
                wanted, axes = as_dataset(wanted, like=recordings), None
                ids = [] if recordings.ids is None else recordings.ids.tolist()
            arrays = [_points(item, f"recording {position}", axes) for position, item in enumerate(items)]
            return _matches(_native.find_in_arrays(arrays, wanted._native, options), ids, np.zeros(0, np.uint8))
        source = _frames(items, "recording")
    parts, ids, kinds, notes = _native.find_in_source(
        source, _reading(source, table), wanted._native, list(wanted.channels), _varying(wanted), options
    )
    warn_of(notes)
    return _matches(parts, ids, kinds)
