"""Times `sketchwarp detect` and `train` against OpenCV.

    python benchmarks/detection.py detect PHOTO...
    python benchmarks/detection.py memory PHOTO
    python benchmarks/detection.py train FACES_STRIP OTHERS_STRIP --traincascade /path/to/opencv_traincascade

Everything runs on one thread. sketchwarp is timed as a whole process that reads its files, and OpenCV's detector on
pixels in memory. The exit status is 1 if boxes differ or a target is missed.
"""

import argparse
import csv
import itertools
import os
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

ROOT = Path(__file__).resolve().parents[1]
MODELS = Path("/usr/share/opencv4/haarcascades")
DETECTION_TARGETS = {"avx512": 10, "avx2": 6}
TRAINING_TARGET = 20
MAX_BYTES_A_PIXEL = 3
COPIES = 10
SAMPLES = 2000


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def timed(*command: object) -> Run:
    """GNU time measures the memory, since a child of this process would be charged with ours."""
    environment = os.environ | {"OPENCV_FOR_THREADS_NUM": "1", "OMP_NUM_THREADS": "1"}
    measured = ["/usr/bin/time", "--format=%M", *map(str, command)]
    start = time.perf_counter()
    result = subprocess.run(measured, check=True, capture_output=True, text=True, env=environment)
    return Run(time.perf_counter() - start, int(result.stderr.split()[-1]) * 1024 / 1e6, result.stdout)


def compare_detection(options: argparse.Namespace, folder: Path) -> bool:
    cv2.setNumThreads(1)
    met = True
    print("image,model,scale,opencv_ms,sketchwarp_ms,ratio")
    for photo, model, scale in itertools.product(options.photos, options.models, options.scales):
        image = cv2.imread(str(photo), cv2.IMREAD_GRAYSCALE)
        cv2.imwrite(str(folder / "photo.pgm"), image)
        path = MODELS / f"haarcascade_{model}.xml"
        peer = cv2.CascadeClassifier(str(path))
        command = [options.program, "detect", "--cascade", path, "--scale", scale, "--isa", options.isa]
        theirs = ours = float("inf")
        for _ in range(options.repeat):
            start = time.perf_counter()
            expected = peer.detectMultiScale(image, scale, 3)
            theirs = min(theirs, time.perf_counter() - start)
            seconds, _, table = timed(*command, *[folder / "photo.pgm"] * COPIES)
            ours = min(ours, seconds / COPIES)
        found = [[int(cell) for cell in row[1:5]] for row in list(csv.reader(table.splitlines()))[1:]]
        same = found == sorted(np.array(expected).tolist()) * COPIES
        print(f"{photo.name},{model},{scale},{1e3 * theirs:.0f},{1e3 * ours:.1f},{theirs / ours:.1f}", flush=True)
        if not same:
            print("the boxes differ", file=sys.stderr)
        met &= same and theirs / ours >= DETECTION_TARGETS.get(options.isa, 0)
    return met


def measure_memory(options: argparse.Namespace, folder: Path) -> bool:
    image = cv2.imread(str(options.photo), cv2.IMREAD_GRAYSCALE)
    print("megapixels,seconds,megabytes")
    for side in (3536, 5000, 7072):
        wide = np.tile(image, (1, side // image.shape[1] + 1))[:, :side]
        with (folder / "large.pgm").open("wb") as file:
            file.write(f"P5 {side} {side} 255\n".encode())
            for top in range(0, side, len(wide)):
                file.write(wide[: side - top].tobytes())
        seconds, megabytes, _ = timed(options.program, "detect", folder / "large.pgm")
        print(f"{side * side / 1e6:.1f},{seconds:.2f},{megabytes:.0f}")
    return 1e6 * megabytes <= MAX_BYTES_A_PIXEL * side * side


def compare_training(options: argparse.Namespace, folder: Path) -> bool:
    """Four stages of discrete AdaBoost on 2,000 positives and 2,000 negatives, with every feature."""
    faces = cv2.imread(str(options.faces), cv2.IMREAD_GRAYSCALE)
    side = faces.shape[1]
    patches = faces.reshape(-1, side * side).astype("<i2")
    header = struct.pack("<iihh", len(patches), side * side, 0, 0)
    (folder / "faces.vec").write_bytes(header + b"".join(b"\0" + patch.tobytes() for patch in patches))
    others = cv2.imread(str(options.others), cv2.IMREAD_GRAYSCALE).reshape(-1, side, side)
    across = int(len(others) ** 0.5)
    mosaic = others[: across * across].reshape(across, across, side, side).swapaxes(1, 2).reshape(across * side, -1)
    cv2.imwrite(str(folder / "others.png"), mosaic)
    (folder / "others.txt").write_text(f"{folder / 'others.png'}\n")

    ours, our_megabytes, table = timed(
        *[options.program, "train", "--positives", options.faces, "--backgrounds", folder / "others.png"],
        *f"--stages 4 --negatives {SAMPLES} --held-out {1 - SAMPLES / len(patches)}".split(),
        *["-o", folder / "ours.xml"],
    )
    stumps = sum(int(row["stumps"]) for row in csv.DictReader(table.splitlines()))
    print(f"sketchwarp: {ours:.2f} s, {stumps} stumps, {our_megabytes:.0f} MB", flush=True)
    theirs, their_megabytes, _ = timed(
        *[options.traincascade, "-data", folder, "-vec", folder / "faces.vec", "-bg", folder / "others.txt"],
        *f"-numPos {SAMPLES} -numNeg {SAMPLES} -numStages 4 -bt DAB -w {side} -h {side}".split(),
    )
    stumps = (folder / "cascade.xml").read_text().count("<internalNodes>")
    print(f"opencv_traincascade: {theirs:.1f} s, {stumps} stumps, {their_megabytes:.0f} MB")
    print(f"ratio: {theirs / ours:.1f}")
    return theirs / ours >= TRAINING_TARGET and our_megabytes < 4000


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--program", type=Path, default=ROOT / "build/release/sketchwarp")
    jobs = parser.add_subparsers(required=True)
    detect = jobs.add_parser("detect")
    detect.set_defaults(job=compare_detection)
    detect.add_argument("photos", type=Path, nargs="+")
    detect.add_argument("--models", nargs="+", default=["frontalface_default", "frontalface_alt"])
    detect.add_argument("--scales", type=float, nargs="+", default=[1.1, 1.25])
    detect.add_argument("--isa", default="avx512")
    detect.add_argument("--repeat", type=int, default=2)
    memory = jobs.add_parser("memory")
    memory.set_defaults(job=measure_memory)
    memory.add_argument("photo", type=Path)
    train = jobs.add_parser("train")
    train.set_defaults(job=compare_training)
    train.add_argument("faces", type=Path)
    train.add_argument("others", type=Path)
    train.add_argument("--traincascade", default="opencv_traincascade")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        return 0 if options.job(options, Path(folder)) else 1


if __name__ == "__main__":
    sys.exit(main())
