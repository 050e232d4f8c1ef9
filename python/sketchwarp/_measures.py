"""A function for each elastic measure. Each is `dtw` with that `measure`, and takes its other options."""

from functools import lru_cache
from typing import TYPE_CHECKING, TypedDict

from ._arguments import FilePath
from ._data import Axes, Series
from ._dtw import dtw
from ._native import UsageError
from ._options import Cost, Weights, Window
from ._plugins import Plugin

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Options(TypedDict, total=False):
    """Those of `dtw`, but for `measure` and `steps`."""

    cost: Cost
    window: Window
    normalised: bool
    independent: bool
    weights: Weights
    cutoff: float
    features: str
    axes: Axes
    kernel: str
    isa: str | None
    plugin: Plugin | FilePath | None


@lru_cache(maxsize=256)
def _text(name: str, *parameters: float) -> str:
    try:
        return ":".join([name, *(repr(float(parameter)) for parameter in parameters)])
    except (TypeError, ValueError):
        raise UsageError(f"the parameters of {name} must be numbers, not {', '.join(map(repr, parameters))}") from None


def wdtw(a: Series, b: Series, *, g: float = 0.05, **options: "Unpack[Options]") -> float:
    """Weighted DTW: a cost counts the more, the farther apart its points are in time. `g` is how steeply."""
    return dtw(a, b, measure=_text("wdtw", g), **options)


def adtw(a: Series, b: Series, *, penalty: float = 1, **options: "Unpack[Options]") -> float:
    """Amerced DTW: each step off the diagonal also pays `penalty`."""
    return dtw(a, b, measure=_text("adtw", penalty), **options)


def erp(a: Series, b: Series, *, g: float = 0, **options: "Unpack[Options]") -> float:
    """Edit distance with real penalty: a point without a partner pays its cost to the value `g`."""
    return dtw(a, b, measure=_text("erp", g), **options)


def lcss(a: Series, b: Series, *, epsilon: float = 1, **options: "Unpack[Options]") -> float:
    """The share of the shorter series outside the longest common subsequence. Points match at a cost <= `epsilon`."""
    return dtw(a, b, measure=_text("lcss", epsilon), **options)


def edr(a: Series, b: Series, *, epsilon: float, **options: "Unpack[Options]") -> float:
    """The fewest edits, as a share of the longer series. Points are equal at a cost <= `epsilon`.

    A quarter of the data's standard deviation is the usual `epsilon`.
    """
    return dtw(a, b, measure=_text("edr", epsilon), **options)


def msm(a: Series, b: Series, *, s: float = 1, **options: "Unpack[Options]") -> float:
    """Move-split-merge: a move pays its cost, and a split or a merge at least `s`."""
    return dtw(a, b, measure=_text("msm", s), **options)


def twe(a: Series, b: Series, *, nu: float = 0.001, lambda_: float = 1, **options: "Unpack[Options]") -> float:
    """Time warp edit distance: `nu` is the stiffness, a price on lag, and `lambda_` the penalty for a deletion."""
    return dtw(a, b, measure=_text("twe", nu, lambda_), **options)


def frechet(a: Series, b: Series, **options: "Unpack[Options]") -> float:
    """The discrete Fréchet distance: the greatest cost along a path, on the path that makes it least."""
    return dtw(a, b, measure="frechet", **options)


def soft_dtw(a: Series, b: Series, *, gamma: float = 1, **options: "Unpack[Options]") -> float:
    """Soft-DTW: a smooth minimum over all paths, which tends to DTW as `gamma` tends to 0. It may be negative."""
    return dtw(a, b, measure=_text("soft-dtw", gamma), **options)


def soft_dtw_divergence(a: Series, b: Series, *, gamma: float = 1, **options: "Unpack[Options]") -> float:
    """Soft-DTW less half of each series' value with itself, so that equal series are at 0."""
    return dtw(a, b, measure=_text("soft-dtw-divergence", gamma), **options)
