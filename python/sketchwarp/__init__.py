"""Exact DTW search, Viola-Jones detection and their measures.

A series is an array of shape (length,) or (length, dimensions). The scikit-learn estimators are in
`sketchwarp.classifier` and `sketchwarp.cluster`, not imported here because scikit-learn is optional and slow to load.
"""

import os

from . import _native, peers
from ._arguments import Note
from ._average import average
from ._data import Dataset, Sketch, generate
from ._detection import Detections, detect
from ._dtw import Index, Neighbours, WarpingPath, dtw, matrix, path
from ._find import Matches, find
from ._images import read_image
from ._kernels import Searcher
from ._measures import adtw, edr, erp, frechet, lcss, msm, soft_dtw, soft_dtw_divergence, twe, wdtw
from ._native import Error, UsageError
from ._plugins import CheckedCase, Plugin, check
from ._read import read, read_pair
from ._run import run
from ._saved import SavedIndex
from ._scores import Boxes, Curve, Report, score_detections, score_labels, score_masks

__version__ = _native.version
__all__ = [
    "Boxes",
    "CheckedCase",
    "Curve",
    "Dataset",
    "Detections",
    "Error",
    "Index",
    "Matches",
    "Neighbours",
    "Note",
    "Plugin",
    "Report",
    "SavedIndex",
    "Searcher",
    "Sketch",
    "UsageError",
    "WarpingPath",
    "adtw",
    "average",
    "check",
    "detect",
    "dtw",
    "edr",
    "erp",
    "find",
    "frechet",
    "generate",
    "lcss",
    "matrix",
    "msm",
    "path",
    "peers",
    "read",
    "read_image",
    "read_pair",
    "run",
    "score_detections",
    "score_labels",
    "score_masks",
    "soft_dtw",
    "soft_dtw_divergence",
    "twe",
    "wdtw",
]

# A forked child would wait for ever on GNU OpenMP's threads, which only its parent has.
os.register_at_fork(before=_native.end_threads)
