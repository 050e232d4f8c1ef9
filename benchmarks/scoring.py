"""Times `sketchwarp score` against its peers on generated files, and checks that the values agree.

    pip install hotcoco faster-coco-eval pycocotools scikit-learn
    python benchmarks/scoring.py detections --threads 1 --peers hotcoco faster_coco_eval
    python benchmarks/scoring.py auc

sketchwarp is timed as a whole process. A peer is timed after its import, and scikit-learn on arrays in memory.
"""

import contextlib
import importlib
import io
import json
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from runner import Options, best_of, command_line, main, report, report_speed_up, rows, run

TARGET = 2.0
TOLERANCE = 1e-9
SIZES = ["_small", "_medium", "_large"]
COCO_FIGURES = [f"coco_ap{end}" for end in ["", "50", "75", *SIZES]] + [
    f"coco_ar{end}" for end in ["1", "10", "", *SIZES]
]


def write_detections(truth: Path, results: Path, options: Options) -> None:
    """Of the results, a fifth or more are true boxes with noise, and the rest lie anywhere."""
    rng = np.random.default_rng(1)

    def scatter(count: int) -> Any:
        sides = np.exp(rng.uniform(2, 5.7, (count, 1)) + rng.normal(0, 0.25, (count, 2)))
        boxes = np.hstack([rng.uniform(0, 400, (count, 2)), sides])
        labels = (options.classes * rng.random(count) ** 3).astype(int) + 1
        return np.column_stack([rng.integers(1, options.images + 1, count), labels, boxes])

    truths = scatter(options.truths)
    near = truths[rng.integers(0, options.truths, max(options.boxes // 5, min(options.truths, options.boxes)))]
    near[:, 2:] = np.abs(near[:, 2:] + rng.normal(0, 0.08, (len(near), 4)) * near[:, [4, 5, 4, 5]])
    found = np.vstack([near, scatter(options.boxes - len(near))])
    scores = rng.random(len(found)) ** np.where(np.arange(len(found)) < len(near), 1, 6)
    found = np.column_stack([found.round(2), scores.round(5)])[np.argsort(found[:, 0], kind="stable")]

    def entry(row: list[float]) -> dict[str, Any]:
        return {"image_id": int(row[0]), "category_id": int(row[1]), "bbox": row[2:6]}

    data_set = {
        "info": {},
        "images": [
            {"id": i + 1, "file_name": f"{i + 1}.jpg", "width": 640, "height": 480} for i in range(options.images)
        ],
        "categories": [{"id": i + 1, "name": f"class {i + 1}"} for i in range(options.classes)],
        "annotations": [
            entry(row) | {"id": i + 1, "area": round(0.7 * row[4] * row[5], 2), "iscrowd": int(i % 100 == 0)}
            for i, row in enumerate(truths.round(2).tolist())
        ],
    }
    truth.write_text(json.dumps(data_set))
    results.write_text(json.dumps([entry(row) | {"score": row[6]} for row in found.tolist()]))


def run_coco_peer(peer: ModuleType, truth: Path, results: Path) -> list[float]:
    with contextlib.redirect_stdout(io.StringIO()):
        data_set = getattr(peer, "COCO", None) or importlib.import_module("pycocotools.coco").COCO
        true_boxes = data_set(str(truth))
        evaluator = getattr(peer, "COCOeval_faster", None) or peer.COCOeval
        evaluation = evaluator(true_boxes, true_boxes.loadRes(str(results)), "bbox")
        evaluation.evaluate()
        evaluation.accumulate()
        evaluation.summarize()
    return list(evaluation.stats[: len(COCO_FIGURES)])


def compare(
    options: Options, arguments: list[object], metrics: list[str], peers: dict[str, Callable[[], list[float]]]
) -> None:
    ours = best_of(options.repeats, run, options.program, "score", *arguments)
    printed = {row["metric"]: row["value"] for row in rows(ours.result)}
    values = [-1 if printed[name] == "undefined" else float(printed[name]) for name in metrics]
    report("sketchwarp", f"{ours.seconds:.3f} s, {metrics[0]} {values[0]:.6f}")
    for name, peer in peers.items():
        theirs = best_of(options.repeats, peer)
        report_speed_up(f"against {name}", ours.seconds, theirs.seconds, TARGET)
        difference = max(abs(a - b) for a, b in zip(values, theirs.result, strict=True))
        report(f"values of {name}", f"within {difference:.1e}", f"{TOLERANCE:g}", difference <= TOLERANCE)


def detections(options: Options) -> None:
    truth, results = options.scratch / "truth.json", options.scratch / "results.json"
    write_detections(truth, results, options)
    os.environ["RAYON_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = str(options.threads)
    peers: dict[str, Callable[[], list[float]]] = {}
    for name in options.peers:
        module = importlib.import_module("pycocotools.cocoeval" if name == "pycocotools" else name)
        peers[name] = partial(run_coco_peer, module, truth, results)
    compare(options, ["detections", truth, results, "--threads", options.threads], COCO_FIGURES, peers)


def auc(options: Options) -> None:
    rng = np.random.default_rng(1)
    labels = (rng.random(options.scores) < 0.3).astype(int)
    scores = rng.normal(labels, 1).round(9)
    path = options.scratch / "scores.csv"
    path.write_text("true,score\n" + "".join(map("{},{}\n".format, labels.tolist(), scores.tolist())))
    roc_auc_score = importlib.import_module("sklearn.metrics").roc_auc_score
    compare(options, ["labels", path], ["auc"], {"scikit-learn": lambda: [roc_auc_score(labels, scores)]})


if __name__ == "__main__":
    parser = command_line(__doc__)
    peer_names = ["hotcoco", "faster_coco_eval", "pycocotools"]
    parser.add_argument("--peers", nargs="*", default=["hotcoco"], choices=peer_names)
    counts = dict(threads=1, repeats=3, images=5000, classes=80, truths=37_000, boxes=500_000, scores=10**7)
    for option, default in counts.items():
        parser.add_argument(f"--{option}", type=int, default=default, help=f"default {default}")
    main(parser, detections, auc)
