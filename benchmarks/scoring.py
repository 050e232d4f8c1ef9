"""Times `sketchwarp score` against its peers on generated files, and checks that the values agree.

    pip install hotcoco faster-coco-eval pycocotools scikit-learn
    python benchmarks/scoring.py detections --threads 1 --peers hotcoco faster_coco_eval
    python benchmarks/scoring.py auc

sketchwarp is timed as a whole process. A peer is timed after its import, and scikit-learn on arrays in memory.
The exit status is 1 if a value differs or sketchwarp is not twice as fast.
"""

import argparse
import contextlib
import csv
import importlib
import io
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

ROOT = Path(__file__).resolve().parents[1]
TARGET = 2.0
TOLERANCE = 1e-9
SIZES = ["_small", "_medium", "_large"]
COCO_FIGURES = [f"coco_ap{end}" for end in ["", "50", "75", *SIZES]] + [
    f"coco_ar{end}" for end in ["1", "10", "", *SIZES]
]

Job = Callable[[], list[float]]


def write_detections(truth: Path, results: Path, options: argparse.Namespace) -> None:
    """Of the results, a fifth or more are true boxes with noise, and the rest lie anywhere."""
    rng = np.random.default_rng(1)

    def scatter(count: int) -> Any:
        sides = np.exp(rng.uniform(2, 5.7, (count, 1)) + rng.normal(0, 0.25, (count, 2)))
        boxes = np.hstack([rng.uniform(0, 400, (count, 2)), sides])
        labels = (options.classes * rng.random(count) ** 3).astype(int) + 1
        return np.column_stack([rng.integers(1, options.images + 1, count), labels, boxes])

    true_rows = scatter(options.truths)
    near = true_rows[rng.integers(0, options.truths, max(options.boxes // 5, min(options.truths, options.boxes)))]
    near[:, 2:] = np.abs(near[:, 2:] + rng.normal(0, 0.08, (len(near), 4)) * near[:, [4, 5, 4, 5]])
    rows = np.vstack([near, scatter(options.boxes - len(near))])
    scores = rng.random(len(rows)) ** np.where(np.arange(len(rows)) < len(near), 1, 6)
    rows = np.column_stack([rows.round(2), scores.round(5)])[np.argsort(rows[:, 0], kind="stable")]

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
            for i, row in enumerate(true_rows.round(2).tolist())
        ],
    }
    truth.write_text(json.dumps(data_set))
    results.write_text(json.dumps([entry(row) | {"score": row[6]} for row in rows.tolist()]))


def run_sketchwarp(program: Path, arguments: list[str], names: list[str]) -> list[float]:
    output = subprocess.run([str(program), "score", *arguments], check=True, capture_output=True, text=True).stdout
    values = {row["metric"]: row["value"] for row in csv.DictReader(io.StringIO(output))}
    return [-1 if values[name] == "undefined" else float(values[name]) for name in names]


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


def detection_jobs(options: argparse.Namespace) -> dict[str, Job]:
    shape = f"{options.images}-{options.classes}-{options.truths}-{options.boxes}"
    truth, results = options.folder / f"truth-{shape}.json", options.folder / f"results-{shape}.json"
    if not results.exists():
        write_detections(truth, results, options)
    os.environ["RAYON_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = str(options.threads)
    arguments = ["detections", str(truth), str(results), "--threads", str(options.threads)]
    jobs: dict[str, Job] = {"sketchwarp": partial(run_sketchwarp, options.program, arguments, COCO_FIGURES)}
    for name in options.peers:
        peer = importlib.import_module("pycocotools.cocoeval" if name == "pycocotools" else name)
        jobs[name] = partial(run_coco_peer, peer, truth, results)
    return jobs


def auc_jobs(options: argparse.Namespace) -> dict[str, Job]:
    rng = np.random.default_rng(1)
    labels = (rng.random(options.scores) < 0.3).astype(int)
    scores = rng.normal(labels, 1).round(9)
    path = options.folder / f"scores-{options.scores}.csv"
    if not path.exists():
        path.write_text("true,score\n" + "".join(map("{},{}\n".format, labels.tolist(), scores.tolist())))
    roc_auc_score = importlib.import_module("sklearn.metrics").roc_auc_score
    return {
        "sketchwarp": partial(run_sketchwarp, options.program, ["labels", str(path)], ["auc"]),
        "scikit-learn": lambda: [roc_auc_score(labels, scores)],
    }


def best_run(job: Job, repeats: int) -> tuple[float, list[float]]:
    runs = []
    for _ in range(repeats):
        start = time.perf_counter()
        values = job()
        runs.append((time.perf_counter() - start, values))
    return min(runs)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("job", choices=["detections", "auc"])
    parser.add_argument("--program", type=Path, default=ROOT / "build/release/sketchwarp")
    parser.add_argument("--folder", type=Path, default=ROOT / "build/scoring", help="keeps the generated files")
    parser.add_argument(
        "--peers", nargs="*", default=["hotcoco"], choices=["hotcoco", "faster_coco_eval", "pycocotools"]
    )
    counts = {
        "threads": 1,
        "repeats": 3,
        "images": 5000,
        "classes": 80,
        "truths": 37_000,
        "boxes": 500_000,
        "scores": 10**7,
    }
    for name, default in counts.items():
        parser.add_argument(f"--{name}", type=int, default=default, help=f"default {default}")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    options.folder.mkdir(parents=True, exist_ok=True)
    jobs = detection_jobs(options) if options.job == "detections" else auc_jobs(options)
    our_seconds, our_values = best_run(jobs.pop("sketchwarp"), options.repeats)
    print(f"sketchwarp: {our_seconds:.3f} s, first value {our_values[0]:.6f}")
    passed = True
    for name, job in jobs.items():
        seconds, values = best_run(job, options.repeats)
        difference = max(abs(ours - theirs) for ours, theirs in zip(our_values, values, strict=True))
        print(f"{name}: {seconds:.3f} s, {seconds / our_seconds:.1f} times as long, values within {difference:.1e}")
        passed = passed and difference <= TOLERANCE and seconds >= TARGET * our_seconds
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
