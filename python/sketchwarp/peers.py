"""dtaidistance, aeon and tslearn as kernels for `sketchwarp.run`, each by its fastest way to an exact answer."""

import heapq
import math
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from typing import Any, TypeAlias

import numpy as np

from ._arguments import Floats, Integers
from ._native import Error

RadiusOf: TypeAlias = Callable[[int, int], int | None]


def _version(package: str) -> str:
    from importlib.metadata import version  # It is slow to load.

    return f"{package} {version(package)}"


def _parse(measure: str, cost: str, known_costs: dict[str, list[str]]) -> tuple[str, list[float]]:
    """The measure's name and parameters. It fails unless the peer has that cost for that measure."""
    name, *numbers = measure.split(":")
    if cost not in known_costs.get(name, []):
        raise Error(f"it does not compute {measure} with the cost {cost}")
    return name, [float(number) for number in numbers]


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
        _parse(measure, cost, {"dtw": ["squared", "euclidean"]})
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

    # Each measure's cost, and aeon's names for its parameters.
    _MEASURES = {
        "dtw": ("squared", []),
        "wdtw": ("squared", ["g"]),
        "adtw": ("squared", ["warp_penalty"]),
        "erp": ("euclidean", ["g"]),
        "lcss": ("euclidean", ["epsilon"]),
        "edr": ("euclidean", ["epsilon"]),
        "msm": ("euclidean", ["c"]),
        "twe": ("euclidean", ["nu", "lmbda"]),
    }

    def __init__(self) -> None:
        self.version = _version("aeon")

    def build(
        self, references: list[Floats], measure: str, cost: str, radius: int | None, independent: bool, threads: int
    ) -> None:
        self._name, numbers = _parse(measure, cost, {name: [own] for name, (own, _) in self._MEASURES.items()})
        if references[0].ndim > 1 and independent != (self._name == "msm"):
            raise Error("it aligns each channel alone under msm, and under no other measure")
        if radius == 0 and self._name in ("erp", "lcss", "edr"):
            raise Error(f"at a radius of 0 its {self._name} is another distance")
        if self._name == "edr":  # It matches below epsilon, and not at it.
            numbers = [math.nextafter(numbers[0], math.inf)]
        self._options = {"n_jobs": threads, **dict(zip(self._MEASURES[self._name][1], numbers, strict=True))}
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
    """The compiled functions behind its `cdist_dtw` and the like, which spend far longer trimming pairs in Python."""

    _COSTS = {
        "dtw": ["squared"],
        "lcss": ["euclidean"],
        "frechet": ["euclidean"],
        "soft-dtw": ["squared"],
        "soft-dtw-divergence": ["squared"],
    }

    def __init__(self) -> None:
        self.version = _version("tslearn")

    def build(
        self, references: list[Floats], measure: str, cost: str, radius_of: RadiusOf, slope: float | None
    ) -> None:
        from tslearn.metrics import _dtw

        self._name, numbers = _parse(measure, cost, self._COSTS)
        module = self._name.removesuffix("-divergence").replace("-", "_")
        compiled = getattr(import_module(f"tslearn.metrics._{module}"), f"_njit_{module}")
        region = "itakura" if slope else None if radius_of(1, 1) is None else "sakoe_chiba"
        code = _dtw.GLOBAL_CONSTRAINT_CODE[region]
        self._compare: Callable[[Floats, Floats], float] = lambda a, b: compiled(
            a, b, *numbers, code, radius_of(len(a), len(b)), slope
        )
        self._references = [series.reshape(len(series), -1) for series in references]
        if self._name == "soft-dtw-divergence":
            self._halves = self._halves_of(self._references)

    def search(self, queries: list[Floats], k: int) -> tuple[Floats, Integers]:
        queries = [series.reshape(len(series), -1) for series in queries]
        values = np.array([[self._compare(query, other) for other in self._references] for query in queries])
        if self._name == "dtw":
            values **= 2
        elif self._name == "lcss":
            values = 1 - values
        elif self._name == "soft-dtw-divergence":
            values -= self._halves_of(queries)[:, None] + self._halves
        return _nearest(values, k)

    def _halves_of(self, collection: list[Floats]) -> Floats:
        return np.array([self._compare(series, series) / 2 for series in collection])


def installed() -> dict[str, Any]:
    """An adapter for each of the three that can be imported, by its name."""
    adapters: dict[str, type] = {"dtaidistance": Dtaidistance, "aeon": Aeon, "tslearn": Tslearn}
    return {name: adapter() for name, adapter in adapters.items() if find_spec(name)}
