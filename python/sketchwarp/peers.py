"""dtaidistance, aeon and tslearn as kernels for `sketchwarp.run`, each by its fastest way to an exact answer."""

import heapq
import math
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any, TypeAlias

import numpy as np

from ._arguments import Floats, Integers
from ._native import Error

RadiusOf: TypeAlias = Callable[[int, int], int | None]


def _version(package: str) -> str:
    from importlib.metadata import version  # It is slow to load.

    return f"{package} {version(package)}"


def _require(measure: str, cost: str, measures: list[str], costs: list[str]) -> None:
    if measure.split(":")[0] not in measures or cost not in costs:
        raise Error(f"it does not compute {measure} with the cost {cost}")


def _nearest(distances: Floats, k: int) -> tuple[Floats, Integers]:
    unordered = np.argpartition(distances, k - 1)[:, :k]
    indices = np.take_along_axis(unordered, np.take_along_axis(distances, unordered, 1).argsort(), 1)
    return np.take_along_axis(distances, indices, 1), indices


class Dtaidistance:
    """Abandons each pair at the k-th least distance so far, behind LB_Keogh where that applies.

    That is the method of its SubsequenceSearch, with less Python around the C calls.
    """

    def __init__(self) -> None:
        self.version = _version("dtaidistance")

    def build(self, references: list[Floats], measure: str, cost: str, radius_of: RadiusOf) -> None:
        _require(measure, cost, ["dtw"], ["squared", "euclidean"])
        self._references = references
        self._power = 2 if cost == "squared" else 1
        self._radius_of = radius_of
        self._lengths = {len(series) for series in references}
        self._cost = "squared euclidean" if cost == "squared" else "euclidean"

    def search(self, queries: list[Floats], k: int) -> tuple[Floats, Integers]:
        nearest = -np.array([self._negated_nearest(query, k) for query in queries])
        return nearest[..., 0] ** self._power, nearest[..., 1].astype(np.int64)

    def _negated_nearest(self, query: Floats, k: int) -> list[tuple[float, int]]:
        from dtaidistance import dtw_cc

        distance = dtw_cc.distance if query.ndim == 1 else dtw_cc.distance_ndim
        radii = {length: self._radius_of(len(query), length) for length in self._lengths}
        by_length = {n: {"window": 0 if r is None else r + 1, "inner_dist": self._cost} for n, r in radii.items()}
        is_bounded = query.ndim == 1 and None not in radii.values()
        heap = [(-math.inf, 0)] * k
        for index, reference in enumerate(self._references):
            cutoff, options = -heap[0][0], by_length[len(reference)]
            if not is_bounded or dtw_cc.lb_keogh(query, reference, **options) <= cutoff:
                found = distance(query, reference, max_dist=0 if cutoff == math.inf else cutoff, **options)
                heapq.heappushpop(heap, (-found, -index))
        return sorted(heap, reverse=True)


class Aeon:
    """Its compiled matrix of distances, which is what its own classifier uses."""

    def __init__(self) -> None:
        self.version = _version("aeon")

    def build(self, references: list[Floats], measure: str, cost: str, radius: int | None, threads: int) -> None:
        _require(measure, cost, ["dtw", "adtw"], ["squared"])
        self._name, *numbers = measure.split(":")
        self._options: dict[str, Any] = {"n_jobs": threads}
        if self._name == "adtw":
            self._options["warp_penalty"] = float(numbers[0])
        self._radius = radius
        self._references = self._channels_first(references)

    def search(self, queries: list[Floats], k: int) -> tuple[Floats, Integers]:
        from aeon import distances

        window = None
        if self._radius is not None:
            if isinstance(self._references, list) or {len(query) for query in queries} != {self._references.shape[2]}:
                raise Error("between unequal lengths its band follows the slanted diagonal, which is another distance")
            window = min((self._radius + 0.5) / len(queries[0]), 1.0)
        matrix = getattr(distances, f"{self._name}_pairwise_distance")
        return _nearest(matrix(self._channels_first(queries), self._references, window=window, **self._options), k)

    @staticmethod
    def _channels_first(collection: list[Floats]) -> Any:
        turned = [np.ascontiguousarray(series.reshape(len(series), -1).T) for series in collection]
        return np.array(turned) if len({series.shape for series in turned}) == 1 else turned


class Tslearn:
    """The compiled function behind its `cdist_dtw`, which itself spends far longer on trimming each pair in Python."""

    def __init__(self) -> None:
        self.version = _version("tslearn")

    def build(self, references: list[Floats], measure: str, cost: str, radius_of: RadiusOf) -> None:
        _require(measure, cost, ["dtw"], ["squared"])
        self._references = [series.reshape(len(series), -1) for series in references]
        self._radius_of = radius_of

    def search(self, queries: list[Floats], k: int) -> tuple[Floats, Integers]:
        from tslearn.metrics._dtw import GLOBAL_CONSTRAINT_CODE, _njit_dtw

        code = GLOBAL_CONSTRAINT_CODE[None if self._radius_of(1, 1) is None else "sakoe_chiba"]
        distances = [
            [_njit_dtw(query, other, code, self._radius_of(len(query), len(other)), None) for other in self._references]
            for query in (series.reshape(len(series), -1) for series in queries)
        ]
        return _nearest(np.square(distances), k)


def installed() -> dict[str, Any]:
    """An adapter for each of the three that can be imported, by its name."""
    adapters: dict[str, type] = {"dtaidistance": Dtaidistance, "aeon": Aeon, "tslearn": Tslearn}
    return {name: adapter() for name, adapter in adapters.items() if find_spec(name)}
