"""Python's functions and objects, as kernels of an experiment."""

import functools
import heapq
import inspect
import math
from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arguments import Floats, Integers
from ._data import Dataset
from ._fingerprint import fingerprint
from ._native import Error, UsageError

RadiusOf: TypeAlias = Callable[[int], int | None]

# The settings that a kernel need not name while they have these values, and what it cannot do without them.
_OPTIONAL_SETTINGS = {
    "steps": ("symmetric1", "take the steps {}"),
    "normalised": (False, "normalise"),
    "independent": (False, "align each channel alone"),
    "weights": (None, "weight the channels"),
    "slope": (None, "keep to Itakura's parallelogram"),
}


class Searcher(Protocol):
    """Is built once and then searched. `build` may also name settings, such as `radius` and `cost`."""

    def build(self, references: list[Floats]) -> object: ...

    def search(self, queries: list[Floats], k: int) -> tuple[ArrayLike, ArrayLike]:
        """The distances and the indices, each with a row of k for each query, nearest first."""


def _keywords_of(function: Callable[..., Any]) -> set[str]:
    """Without those to which a partial has given values of its own."""
    try:
        return set(inspect.signature(function).parameters) - set(getattr(function, "keywords", ()))
    except ValueError:  # Compiled functions may have no signature.
        return set()


def _arrays_of(data: _native.Dataset) -> list[Floats]:
    return [np.array(series) for series in Dataset._adopt(data)]


class _PairSearcher:
    """Offers a function each reference in turn, with the k-th least distance so far as its cutoff."""

    def __init__(self, function: Callable[..., float], radius_of: RadiusOf, keywords: set[str]) -> None:
        self._function = function
        self._radius_of = functools.cache(radius_of) if "radius" in keywords else None
        self._takes_cutoff = "cutoff" in keywords

    def build(self, references: list[Floats], **settings: Any) -> None:
        self._references = references
        self._settings = settings

    def search(self, queries: list[Floats], k: int) -> tuple[ArrayLike, ArrayLike]:
        nearest = -np.array([self._negated_nearest(query, k) for query in queries])
        return nearest[..., 0], nearest[..., 1].astype(np.int64)

    def _negated_nearest(self, query: Floats, k: int) -> list[tuple[float, int]]:
        settings = dict(self._settings)
        heap = [(-math.inf, -len(self._references))] * k
        for index, reference in enumerate(self._references):
            if self._radius_of:
                settings["radius"] = self._radius_of(max(len(query), len(reference)))
            if self._takes_cutoff:
                settings["cutoff"] = -heap[0][0]
            distance = float(self._function(query, reference, **settings))
            if math.isnan(distance):
                raise Error(f"it gave nan for reference {index}")
            heapq.heappushpop(heap, (-distance, -index))
        return sorted(heap, reverse=True)


class Contender:
    """What the harness calls. The attributes are read by native/parts/harness.cpp."""

    def __init__(self, name: str, thing: Any) -> None:
        self._is_searcher = hasattr(thing, "build") and hasattr(thing, "search")
        if inspect.isclass(thing) or not (self._is_searcher or callable(thing)):
            raise UsageError(
                f"the kernel {name!r} must be a function of two series, an object with `build` and `search`, or a "
                f"plug-in, not {thing!r}"
            )
        self._thing = thing
        self._keywords = _keywords_of(thing.build if self._is_searcher else thing)
        self.approximate = bool(getattr(thing, "approximate", False))
        self.takes_parameter = "parameter" in self._keywords
        self.version = str(getattr(thing, "version", ""))
        self.checksum = fingerprint([thing, self.version, self.approximate])

    def __call__(
        self,
        references: _native.Dataset,
        queries: _native.Dataset,
        k: int,
        settings: dict[str, Any],
        radius_of: RadiusOf,
        time: Callable[[str, Callable[[], object]], None],
    ) -> tuple[Floats, Integers] | str:
        """The neighbours' distances and indices, flat, or else why it failed."""
        try:
            known, asked = _arrays_of(references), _arrays_of(queries)
            searcher, settings = self._searcher(known, asked, settings, radius_of)
            # A first call may import or compile, which is no part of its time.
            searcher.build(known[: max(k, 2)], **settings)
            searcher.search(asked[:1], k)
            time("prepare_seconds", lambda: searcher.build(known, **settings))
            answer: dict[str, Any] = {}
            time("seconds", lambda: answer.update(found=searcher.search(asked, k)))
            distances, indices = (np.array(part) for part in answer["found"])
            if distances.size != len(asked) * k or indices.shape != distances.shape or indices.dtype.kind not in "iu":
                raise Error(f"`search` must return distances and then whole indices, each of shape ({len(asked)}, {k})")
            return distances.astype(np.float64).ravel(), indices.astype(np.int64).ravel()
        except Exception as error:
            return str(error) if isinstance(error, Error) else f"it raised {type(error).__name__}: {error}"

    def _searcher(
        self, references: Sequence[Floats], queries: Sequence[Floats], settings: dict[str, Any], radius_of: RadiusOf
    ) -> tuple[Any, dict[str, Any]]:
        """What is built and searched, and the settings that it names."""
        if radius_of(1) is not None and not self._keywords & {"radius", "radius_of"}:
            raise Error("it has no free argument `radius`, so it cannot keep to a window")
        for name, (usual, task) in _OPTIONAL_SETTINGS.items():
            if settings[name] != usual and name not in self._keywords:
                raise Error(f"it has no free argument `{name}`, so it cannot {task.format(settings[name])}")
        if settings.get("parameter", 0.5).is_integer():
            settings["parameter"] = int(settings["parameter"])
        settings["radius_of"] = functools.cache(lambda m, n: radius_of(max(m, n)))
        settings = {name: value for name, value in settings.items() if name in self._keywords}
        if not self._is_searcher:
            return _PairSearcher(self._thing, radius_of, self._keywords), settings
        if "radius" in self._keywords:
            shortest = max(min(map(len, references)), min(map(len, queries)))
            radius = radius_of(max(map(len, [*references, *queries])))
            if radius is not None and radius_of(shortest) != min(radius, shortest):
                raise Error("a window in percent gives these pairs different radii, so `build` needs `radius_of`")
            settings["radius"] = radius
        return self._thing, settings
