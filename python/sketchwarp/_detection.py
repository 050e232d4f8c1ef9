"""Viola-Jones detection."""

import os
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, TypeAlias

from numpy.typing import ArrayLike

from . import _native
from ._arguments import FilePath, Floats, Integers, as_count
from ._images import as_image

Size: TypeAlias = int | tuple[int, int]


class Detections(NamedTuple):
    """For each object: its x, y, width and height; how many windows it merges; and a score to rank it by."""

    boxes: Integers
    neighbours: Integers
    scores: Floats


@lru_cache(maxsize=8)
def _detector(path: Path, version: tuple[int, int, int]) -> _native.Detector:
    """`version` is only a key, by which a file that has changed is read again."""
    return _native.read_detector(path)


def _load(cascade: FilePath) -> _native.Detector:
    path = _native.find_cascade(cascade)
    if not path.is_file():
        return _native.read_detector(path)
    status = path.stat()
    return _detector(path, (status.st_ino, status.st_size, status.st_mtime_ns))


def _sides(size: Size, what: str) -> tuple[int, int]:
    width, height = size if isinstance(size, tuple | list) else (size, size)
    return as_count(width, what, 2**31 - 1), as_count(height, what, 2**31 - 1)


def detect(
    image: ArrayLike | FilePath,
    cascade: FilePath = _native.default_cascade,
    *,
    scale: float = 1.1,
    min_neighbours: int = 3,
    min_size: Size = 0,
    max_size: Size = 0,
    threads: int = 0,
) -> Detections:
    """Finds the boxes that OpenCV's detectMultiScale finds, in a file or in a grey or RGB array (not BGR).

    `cascade` is a file, or an installed model such as "eye"; the last few stay loaded. A size is one side or (width,
    height), and 0 sets no limit.
    """
    boxes, neighbours, scores = _load(cascade).detect(
        _native.read_image(image) if isinstance(image, str | os.PathLike) else as_image(image),
        scale,
        as_count(min_neighbours, "min_neighbours"),
        *_sides(min_size, "min_size"),
        *_sides(max_size, "max_size"),
        as_count(threads, "threads"),
    )
    return Detections(boxes.reshape(-1, 4), neighbours, scores)
