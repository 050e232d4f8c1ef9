"""The options that the distances and the search share."""

import atexit
from functools import lru_cache
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arguments import Steps, as_count, as_floats
from ._native import UsageError
from ._plugins import Plugin

Cost: TypeAlias = Literal["mean-abs", "squared", "euclidean"] | None
Window: TypeAlias = int | str | None
Weights: TypeAlias = ArrayLike | None


def as_weights(weights: ArrayLike) -> tuple[float, ...]:
    array = as_floats(weights, "`weights`")
    if array.ndim != 1 or array.size == 0:
        raise UsageError(f"`weights` must have one number for each channel, not the shape {array.shape}")
    return tuple(array.tolist())


@lru_cache(maxsize=256, typed=True)
def native_options(
    measure: str,
    cost: Cost,
    window: Window,
    steps: Steps,
    normalised: bool,
    independent: bool,
    weights: tuple[float, ...],
    kernel: str,
    isa: str | None,
    threads: int,
    of_sketches: bool = False,
    plugin: Plugin | None = None,
) -> _native.Options:
    if isinstance(window, float | np.floating):
        raise UsageError(f"the window {window} is ambiguous: give a whole radius, as 4, or a share, as '10%'")
    if plugin is not None and kernel not in ("auto", plugin.name):
        raise UsageError(f"give either the kernel {kernel} or the plug-in {plugin.name}")
    distance = measure, cost, str(window), steps, bool(normalised), bool(independent), weights
    threads = as_count(threads, "threads")
    return _native.Options(*distance, kernel, isa, threads, of_sketches, plugin._native if plugin else None)


def with_features(native: _native.Dataset, features: _native.Features) -> _native.Dataset:
    return native if features.is_raw() or len(native) == 0 else features.apply(native)


# `typing` keeps modules alive past the end, where nanobind would report the cached options as a leak.
atexit.register(native_options.cache_clear)
