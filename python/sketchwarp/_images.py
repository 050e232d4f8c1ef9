"""Images between files, arrays and the library."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import FilePath
from ._native import Error


def read_image(path: FilePath) -> NDArray[np.uint8]:
    """Reads PNG, JPEG or PNM, upright, as (height, width) for grey or (height, width, 3) for RGB."""
    pixels = _native.read_image(path).pixels()
    return pixels[:, :, 0] if pixels.shape[2] == 1 else pixels


def _as_bytes(array: NDArray[Any]) -> NDArray[np.uint8]:
    if array.dtype.kind not in "biuf":
        raise Error(f"an image cannot be of the type {array.dtype}")
    with np.errstate(invalid="ignore"):
        pixels = array.astype(np.uint8, order="C", copy=False)
    if array.dtype not in (np.uint8, np.bool_) and not np.array_equal(pixels, array):
        raise Error("pixels must be whole numbers from 0 to 255; for levels from 0 to 1, pass (255 * image).round()")
    return pixels


def as_image(image: ArrayLike) -> _native.Image:
    """Takes grey, RGB or RGBA, with the channels last. Alpha is ignored."""
    array = np.asarray(image)
    if array.ndim == 2:
        array = array[:, :, np.newaxis]
    if array.ndim != 3 or array.shape[2] not in (1, 3, 4) or array.size == 0:
        raise Error(f"an image has the shape (height, width) or (height, width, channels), not {np.shape(image)}")
    if array.shape[0] * array.shape[1] > _native.max_image_pixels:
        raise Error(f"an image may have {_native.max_image_pixels} pixels, and this has the shape {np.shape(image)}")
    return _native.make_image(_as_bytes(array[:, :, :3]))
