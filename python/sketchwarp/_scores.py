"""Scores of labels, boxes and masks, as `sketchwarp score` gives them."""

import os
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import FilePath, Floats, Integers, as_count, as_floats, encode, names_of
from ._images import as_image
from ._native import Error, UsageError

Scores: TypeAlias = dict[str, float | None]


class Curve(NamedTuple):
    """How many results are right and wrong among those that score at least each threshold."""

    thresholds: Floats
    true_positives: Integers
    false_positives: Integers


@dataclass(frozen=True)
class Report:
    """`report["f1"]` is `report.scores["f1"]`. An undefined score is None, and classes are named by text."""

    scores: Scores
    classes: dict[str, Scores] = field(default_factory=dict, repr=False)
    confusion: dict[tuple[str, str], int] = field(default_factory=dict, repr=False)
    curves: dict[str, Curve] = field(default_factory=dict, repr=False)
    notes: list[str] = field(default_factory=list)

    def __getitem__(self, measure: str) -> float | None:
        return self.scores[measure]


def _report(parts: "_native.ReportParts") -> Report:
    scores, classes, confusion, curves, notes = parts
    return Report(scores, classes, confusion, {name: Curve(*curve) for name, curve in curves.items()}, notes)


def _name(label: object) -> str | None:
    return None if label is None else names_of([label])[0]


def _score_rows(scores: ArrayLike | None, classes: ArrayLike | None) -> tuple[list[str], Floats]:
    """The class of each row of scores, and the rows. An empty name stands for the positive class."""
    if scores is None:
        return [], np.empty((0, 0))
    table = as_floats(scores, "scores")
    if table.ndim == 1:
        return [""], table[np.newaxis]
    if table.ndim != 2 or classes is None or np.shape(classes) != table.shape[1:]:
        raise UsageError(f"scores of the shape {table.shape} need `classes`, with the class of each column")
    return names_of(np.asarray(classes)), np.ascontiguousarray(table.T)


def score_labels(
    truth: ArrayLike,
    predicted: ArrayLike | None = None,
    *,
    scores: ArrayLike | None = None,
    classes: ArrayLike | None = None,
    positive: object = None,
) -> Report:
    """Scores predicted labels, ranking scores, or both.

    `scores` is one column, for the class `positive` (by default 1), or a column for each of `classes`. Measures of one
    class are averaged over the classes, unless there is a positive one.
    """
    true_names, true_codes = encode(truth, "the true labels")
    given_names, given_codes = encode([] if predicted is None else predicted, "the predicted labels")
    positions = {name: position for position, name in enumerate(dict.fromkeys(true_names + given_names))}
    given_codes = np.array([positions[name] for name in given_names], np.uint32).take(given_codes)
    rows = _score_rows(scores, classes)
    return _report(_native.score_labels(list(positions), true_codes, given_codes, *rows, _name(positive)))


class Boxes(NamedTuple):
    """Rows of x, y, width and height, and for each its image, its class and its score. None means one for all."""

    boxes: ArrayLike
    images: ArrayLike | None = None
    classes: ArrayLike | None = None
    scores: ArrayLike | None = None


def _annotations(source: Boxes | FilePath) -> _native.Annotations:
    if isinstance(source, str | os.PathLike):
        return _native.read_annotations(source)
    if not isinstance(source, Boxes):
        raise UsageError(f"boxes come from a path or from sketchwarp.Boxes, not from a {type(source).__name__}")
    boxes = as_floats(source.boxes, "boxes")
    if boxes.size > 0 and boxes.shape[1:] != (4,):
        raise Error(f"boxes have the shape (count, 4), not {boxes.shape}")
    count = boxes.size // 4
    images, image_codes = (["image"], np.zeros(count)) if source.images is None else encode(source.images, "the images")
    classes, class_codes = ([], np.zeros(count)) if source.classes is None else encode(source.classes, "the classes")
    scores = np.ones(count) if source.scores is None else as_floats(source.scores, "scores")
    columns: list[NDArray[Any]] = [scores, image_codes, class_codes]
    if any(column.shape != (count,) for column in columns):
        raise Error(f"each of the {count} boxes needs one image, one class and one score")
    table = np.column_stack([boxes.reshape(count, 4), *columns])
    return _native.make_annotations(table, images, classes, source.scores is not None)


def score_detections(
    truth: Boxes | FilePath,
    results: Boxes | FilePath,
    *,
    iou: float = 0.5,
    matching: Literal["voc", "coco", "optimal", "threshold"] = "voc",
    inclusive: bool = False,
    max_detections: int = 100,
    only_class: object = None,
    threads: int = 0,
) -> Report:
    """COCO's and VOC's measures, and more, of `Boxes` or of files in any format that the program reads."""
    sides = _annotations(truth), _annotations(results)
    limit, threads = as_count(max_detections, "max_detections"), as_count(threads, "threads")
    return _report(_native.score_detections(*sides, iou, matching, inclusive, limit, _name(only_class), threads))


def score_masks(
    truth: ArrayLike | FilePath, result: ArrayLike | FilePath, *, threshold: int | None = None, regions: bool = False
) -> Report:
    """Scores a mask, from an array or a file, whose object is what is not 0, or what is at least `threshold`.

    With `regions`, each value is a region of its own.
    """
    first, second = (
        _native.read_mask(mask, regions) if isinstance(mask, str | os.PathLike) else as_image(mask)
        for mask in (truth, result)
    )
    level = None if threshold is None else as_count(threshold, "threshold", 255)
    return Report(_native.score_masks(first, second, level, regions))
