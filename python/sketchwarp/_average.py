"""The typical shape of many series."""

from typing import Literal, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arguments import Floats, as_count, as_floats
from ._data import Axes, Collection, Dataset, Series, Sketch, as_dataset, channels_come_first
from ._native import UsageError
from ._options import Weights, Window, as_weights, native_options, with_features


def as_series_weights(sample_weight: ArrayLike | None, data: Dataset) -> Floats:
    """Empty for none."""
    if sample_weight is None:
        return np.empty(0)
    data._require_order_of_ids(sample_weight)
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
    series, and `weights` one for each channel. With `features`, it is the average of those.
    """
    data = as_dataset(series, axes)
    native = with_features(data._native, _native.Features(features))
    given = [] if isinstance(start, str) else [start]
    weights = () if weights is None else as_weights(weights)
    centre = _native.average(
        native,
        native_options("dtw", None, window, "symmetric1", False, False, weights, "auto", isa, threads),
        as_series_weights(sample_weight, data),
        start if isinstance(start, str) else "medoid",
        as_dataset(given, axes, data if features == "raw" else Dataset._adopt(native))._native,
        None if length is None else as_count(length, "the length"),
        as_count(rounds, "the rounds"),
    )
    return as_given(Dataset._adopt(centre)[0], axes)
