"""Checks and conversions that several calls share."""

import inspect
import operator
import os
import warnings
from collections.abc import Iterable
from typing import Any, Literal, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._native import Error, UsageError, canonical_labels, label_ranks

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]
FilePath: TypeAlias = str | os.PathLike[str]
Steps: TypeAlias = Literal["symmetric1", "symmetric2", "asymmetric", "symmetricP05", "symmetricP1", "symmetricP2"]

FLOAT64 = np.dtype(np.float64)
STATE_VERSION = 1


def as_floats(values: Any, what: str) -> Floats:
    """A C-ordered float64 array, copied only if need be. A masked value becomes a NaN, which the library refuses."""
    if type(values) is np.ndarray and values.dtype is FLOAT64:
        flags = values.flags
        if flags.c_contiguous and flags.aligned:
            return values
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "biufO":
            raise TypeError(f"its type is {array.dtype}")
        floats = array.astype(FLOAT64, order="C", copy=not array.flags.aligned)
    except (TypeError, ValueError) as cause:
        raise Error(f"{what} is not an array of real numbers: {cause}") from None
    mask = getattr(values, "mask", None)
    return np.where(mask, np.nan, floats) if isinstance(mask, np.ndarray) else floats


def as_count(value: SupportsIndex, what: str, most: int = 2**63 - 1) -> int:
    try:
        count = operator.index(value)
    except TypeError:
        count = -1
    if not 0 <= count <= most:
        raise UsageError(f"{what} must be a whole number from 0 to {most}, not {value!r}")
    return count


def names_of(labels: Iterable[Any]) -> list[str]:
    """Labels as the library knows them: text, in which 1, 1.0, "1.0" and True are the same."""
    texts = (str(int(label) if isinstance(label, bool | np.bool_) else label) for label in labels)
    return canonical_labels([text.encode(errors="backslashreplace").decode() for text in texts])


def distinct(array: NDArray[Any]) -> tuple[list[Any], NDArray[Any]]:
    """The distinct values, and each value's position in them, without the sort that makes np.unique slow."""
    if array.size > 0 and array.dtype.kind in "biu" and array.min() >= 0 and array.max() <= array.size:
        numbers = array.astype(np.intp, copy=False)
        present = np.bincount(numbers) > 0
        return np.flatnonzero(present).tolist(), (present.cumsum(dtype=np.uint32) - 1).take(numbers)
    values = array.tolist()
    positions = {value: position for position, value in enumerate(dict.fromkeys(values))}
    return list(positions), np.fromiter(map(positions.__getitem__, values), np.uint32, len(values))


def encode(labels: Any, what: str) -> tuple[list[str], NDArray[np.uint32]]:
    """The distinct names among the labels, lowest first, and each label's position in them."""
    array = np.asarray(labels)
    if array.ndim != 1:
        raise Error(f"{what} must have one axis, not the shape {array.shape}")
    values, codes = distinct(array)
    if any(label is None or label != label or label == "" for label in values):
        raise Error(f"one of {what} is missing")
    names = names_of(values)
    ranks = label_ranks(names)
    return [name for _, name in sorted(set(zip(ranks, names, strict=True)))], np.array(ranks, np.uint32).take(codes)


class Note(UserWarning):
    """What a reader tells the user although nothing failed, such as which columns it used."""


def warn_of(notes: Iterable[str]) -> None:
    """Points each warning at the user's own line."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    for note in notes:
        warnings.warn(note, Note, stacklevel=level)


def require_known_state(version: int) -> None:
    if version > STATE_VERSION:
        raise Error(f"this pickle is of version {version}, from a later release of sketchwarp")
