"""The typical shape of many series."""

from typing import Literal, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arguments import Floats, as_count, as_floats
from ._data import Axes, Collection, Dataset, Series, Sketch, as_operand, channels_come_first
from ._features import settled_features
from ._frames import is_frame
from ._native import Error, UsageError
from ._options import Weights, Window, as_weights, native_options


def as_members(series: Collection, axes: Axes) -> Dataset:
    """The series to average or cluster. A frame that has a clock and no ids is one series, which is seldom meant."""
    data = as_operand(series, axes)
    if is_frame(series) and len(data) == 1 and data.ids is None and data.lengths[0] > 1 and data.channels:
        raise Error(
            f"the frame is read as one series of {data.lengths[0]} points and {data.dimensions} channels; if each row "
            "is a series, pass the columns of values with to_numpy(), or transposed if each column is one; if it has "
            "several series, name their ids with read(frame, id_column=...); if one is meant, put it in a list"
        )
    return data


def as_starts(series: Collection, axes: Axes, data: Dataset, features: str) -> _native.Dataset:
    """Series like the data, or centres of the same features."""
    starts = as_operand(series, axes, data)
    if settled_features(features, starts.features) != features:
        raise UsageError(f"the start is of the features {starts.features}, so give those for the data too")
    return starts._under(features)


def as_series_weights(sample_weight: ArrayLike | None, data: Dataset) -> Floats:
    """Empty for none."""
    if sample_weight is None:
        return np.empty(0)
    data._require_order_of_ids(sample_weight, "`sample_weight`")
    weights = as_floats(sample_weight, "`sample_weight`")
    if weights.shape != (len(data),):
        raise UsageError(f"there are {len(data)} series, but `sample_weight` has the shape {weights.shape}")
    return weights


def as_given(centre: Floats | Sketch, axes: Axes) -> Floats | Sketch:
    """A copy for the user to keep, with the axes in the user's order."""
    if isinstance(centre, Sketch):
        if centre.points.shape[1] == 2:
            return Sketch(centre.points.copy(), centre.stroke_starts)
        centre = centre.points
    return np.atleast_2d(centre.T).copy() if channels_come_first(axes) else centre.copy()


def average(
    series: Collection,
    *,
    start: Literal["medoid", "mean"] | Series = "medoid",
    rounds: SupportsIndex = 100,
    length: SupportsIndex | None = None,
    sample_weight: ArrayLike | None = None,
    window: Window = None,
    weights: Weights = None,
    features: str = "raw",
    axes: Axes = None,
    isa: str | None = None,
    threads: int = 0,
) -> Floats | Sketch:
    """The DTW barycentre of the series (DBA), under the squared cost. That of sketches is a `Sketch`.

    The centre starts as the medoid, of a sample if there are over 500 series, as the mean, or as a series of yours. It
    is stretched to `length`, and moves until it rests or `rounds` are over. `sample_weight` has a number for each
    series, and `weights` one for each channel. With `features`, it is the average of those: an array whose
    `features` names them, so that no later call applies them to it again.
    """
    data = as_members(series, axes)
    features = settled_features(features, data.features)
    given = [] if isinstance(start, str) else [start]
    weights = () if weights is None else as_weights(weights)
    centre = _native.average(
        data._under(features),
        native_options("dtw", None, window, "symmetric1", False, False, weights, "auto", isa, threads),
        as_series_weights(sample_weight, data),
        start if isinstance(start, str) else "medoid",
        as_starts(given, axes, data, features),
        None if length is None else as_count(length, "the length"),
        as_count(rounds, "the rounds"),
    )
    return as_given(Dataset._adopt(centre, features)[0], axes)
