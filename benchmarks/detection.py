"""Times `sketchwarp detect` and `train` against OpenCV.

    python benchmarks/detection.py detect memory --photos PHOTO...
    python benchmarks/detection.py train --strips FACES OTHERS --traincascade /path/to/opencv_traincascade

Everything runs on one thread. sketchwarp is timed as a whole process that reads its files, and OpenCV's detector on
pixels in memory. `memory` tiles the first photo.
"""

import itertools
import os
import struct
import sys
from pathlib import Path

import cv2
import numpy as np
from runner import Options, best_of, command_line, main, peak_megabytes, report, report_speed_up, rows, run, timed

MODELS = Path("/usr/share/opencv4/haarcascades")
DETECTION_TARGETS = {"avx512": 10, "avx2": 6}
TRAINING_TARGET = 20
MAX_BYTES_A_PIXEL = 3
COPIES = 10
SAMPLES = 2000


def photos(options: Options) -> list[Path]:
    return list(options.photos or sys.exit("this part needs --photos"))


def detect(options: Options) -> None:
    copy = options.scratch / "photo.pgm"
    for photo, model, scale in itertools.product(photos(options), options.models, options.scales):
        image = cv2.imread(str(photo), cv2.IMREAD_GRAYSCALE)
        cv2.imwrite(str(copy), image)
        path = MODELS / f"haarcascade_{model}.xml"
        theirs = best_of(options.repeat, cv2.CascadeClassifier(str(path)).detectMultiScale, image, scale, 3)
        command = [options.program, "detect", "--cascade", path, "--scale", scale, "--isa", options.isa]
        ours = best_of(options.repeat, run, *command, *[copy] * COPIES)
        name = f"{photo.name}, {model}, {scale}"
        found = [[int(cell) for cell in list(row.values())[1:5]] for row in rows(ours.result)]
        if found != sorted(np.array(theirs.result).tolist()) * COPIES:
            sys.exit(f"{name}: the boxes differ from OpenCV's")
        report_speed_up(name, ours.seconds / COPIES, theirs.seconds, DETECTION_TARGETS.get(options.isa, 0))


def memory(options: Options) -> None:
    image = cv2.imread(str(photos(options)[0]), cv2.IMREAD_GRAYSCALE)
    path = options.scratch / "large.pgm"
    for side in (3536, 5000, 7072):
        cv2.imwrite(str(path), np.tile(image, [side // length + 1 for length in image.shape])[:side, :side])
        process = timed(peak_megabytes, options.program, "detect", path)
        megabytes, megapixels = process.result[0], side * side / 1e6
        report(f"{megapixels:.1f} megapixels", f"{process.seconds:.2f} s, {megabytes:.0f} MB")
    share = megabytes / megapixels
    report("bytes a pixel of the largest", f"{share:.2f}", str(MAX_BYTES_A_PIXEL), share <= MAX_BYTES_A_PIXEL)


def train(options: Options) -> None:
    """Four stages of discrete AdaBoost on 2,000 positives and 2,000 negatives, with every feature."""
    folder = options.scratch
    faces_strip, others_strip = options.strips or sys.exit("this part needs --strips")
    faces = cv2.imread(str(faces_strip), cv2.IMREAD_GRAYSCALE)
    side = faces.shape[1]
    patches = faces.reshape(-1, side * side).astype("<i2")
    header = struct.pack("<iihh", len(patches), side * side, 0, 0)
    (folder / "faces.vec").write_bytes(header + b"".join(b"\0" + patch.tobytes() for patch in patches))
    others = cv2.imread(str(others_strip), cv2.IMREAD_GRAYSCALE).reshape(-1, side, side)
    across = int(len(others) ** 0.5)
    mosaic = others[: across * across].reshape(across, across, side, side).swapaxes(1, 2).reshape(across * side, -1)
    cv2.imwrite(str(folder / "others.png"), mosaic)
    (folder / "others.txt").write_text(f"{folder / 'others.png'}\n")

    ours = timed(
        peak_megabytes,
        *[options.program, "train", "--positives", faces_strip, "--backgrounds", folder / "others.png"],
        *f"--stages 4 --negatives {SAMPLES} --held-out {1 - SAMPLES / len(patches)}".split(),
        *["-o", folder / "ours.xml"],
    )
    megabytes, table = ours.result
    stumps = sum(int(row["stumps"]) for row in rows(table))
    report("sketchwarp train", f"{stumps} stumps, {megabytes:.0f} MB", "4 GB", megabytes < 4000)
    theirs = timed(
        peak_megabytes,
        *[options.traincascade, "-data", folder, "-vec", folder / "faces.vec", "-bg", folder / "others.txt"],
        *f"-numPos {SAMPLES} -numNeg {SAMPLES} -numStages 4 -bt DAB -w {side} -h {side}".split(),
    )
    stumps = (folder / "cascade.xml").read_text().count("<internalNodes>")
    report("opencv_traincascade", f"{stumps} stumps, {theirs.result[0]:.0f} MB")
    report_speed_up("training", ours.seconds, theirs.seconds, TRAINING_TARGET)


if __name__ == "__main__":
    cv2.setNumThreads(1)
    os.environ["OPENCV_FOR_THREADS_NUM"] = os.environ["OMP_NUM_THREADS"] = "1"
    parser = command_line(__doc__)
    parser.add_argument("--photos", type=Path, nargs="+")
    parser.add_argument("--models", nargs="+", default=["frontalface_default", "frontalface_alt"])
    parser.add_argument("--scales", type=float, nargs="+", default=[1.1, 1.25])
    parser.add_argument("--isa", default="avx512")
    parser.add_argument("--repeat", type=int, default=2)
    parser.add_argument("--strips", type=Path, nargs=2, metavar=("FACES", "OTHERS"))
    parser.add_argument("--traincascade", default="opencv_traincascade")
    main(parser, detect, memory, train)
