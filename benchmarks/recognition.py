"""Measures the recogniser on the real data: its errors, the drawing page's delay, and the time of `tune`.

    python benchmarks/recognition.py errors choices page tune --data DIR

Every choice of k is made by leave-one-out on the references.
"""

import gzip
import http.client
import json
import math
import subprocess
import tarfile
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import urlsplit

from runner import Options, best_of, command_line, main, report, rows, run, timed

CHOICES = [
    "raw",
    "znorm",
    "derivative",
    "normalise+resample:40+direction+pen+quantise",
    "normalise+resample:40+orientation+quantise",
    "normalise+resample:12+scan+quantise:12",
    "sort-strokes+sketch",
    "orient-strokes+sketch",
    "sketch",
]


def best_k(options: Options, references: Path, *arguments: object) -> dict[str, str]:
    table = run(options.program, "tune", references, *arguments, "--windows", "none", "--csv")
    return next(row for row in rows(table) if row["best"] == "1")


def course(options: Options) -> dict[str, tuple[Path, Path]]:
    folder = options.data / "course"
    names = {"small": "trainingset.txt", "large": "trainingsetverylarge.txt"}
    return {size: (folder / name, folder / "testset.txt") for size, name in names.items()}


def split(parent: Path, files: Iterable[tuple[str, bytes]]) -> tuple[Path, Path]:
    """Every fifth drawing of each file is a test, and the others are the references."""
    folders = parent / "references", parent / "tests"
    for name, content in files:
        for is_test, folder in enumerate(folders):
            folder.mkdir(parents=True, exist_ok=True)
            lines = [line for i, line in enumerate(content.splitlines()) if (i % 5 == 4) == is_test]
            (folder / name).write_bytes(b"\n".join(lines))
    return folders


def errors(options: Options) -> None:
    quickdraw = options.data / "quickdraw"
    five = ((path.stem, gzip.decompress(path.read_bytes())) for path in (quickdraw / "five_classes").iterdir())
    with tarfile.open(quickdraw / "simplified_25_per_class.tar.gz") as archive:
        many = [(Path(item.name).name, file.read()) for item in archive if (file := archive.extractfile(item))]
    sets = course(options)
    sets["five classes"] = split(options.scratch / "five", five)
    sets["344 classes"] = split(options.scratch / "many", many)
    limits = {("small", "sketch"): 45, ("large", "sketch"): 20}
    wrong = {}
    for name, (references, tests) in sets.items():
        for features in ("raw", "sketch"):
            k = best_k(options, references, "--features", features)["k"]
            (row,) = rows(run(options.program, "classify", references, tests, "--features", features, "-k", k, "--csv"))
            count = wrong[name, features] = int(row["errors"])
            limit = limits.get((name, features))
            measured = f"{count} errors of {row['total']}"
            report(f"{name}, {features}, k = {k}", measured, str(limit or ""), not limit or count <= limit)
    gain = 1 - wrong["five classes", "sketch"] / wrong["five classes", "raw"]
    report("five classes, sketch against raw", f"{gain:.0%} fewer errors", "35%", gain >= 0.35)


def choices(options: Options) -> None:
    """Leave-one-out errors on the small and the large references, each at its best k. There is no target."""
    for features, vote in [*((features, "majority") for features in CHOICES), ("sketch", "weighted")]:
        found = [best_k(options, path, "--features", features, "--vote", vote) for path, _ in course(options).values()]
        report(f"{features}, {vote}", ", ".join(f"{row['errors']} of {row['total']} (k = {row['k']})" for row in found))


def recognise(port: int, body: str) -> None:
    headers = {"Content-Type": "application/json", "Accept-Encoding": "gzip, deflate, br"}
    connection = http.client.HTTPConnection("127.0.0.1", port)
    connection.request("POST", "/recognise", body.encode(), headers)
    assert json.load(connection.getresponse())["votes"]
    connection.close()


def page(options: Options) -> None:
    """Raw drawings, as a pointer gives them, sent after each of their strokes."""
    files = sorted((options.data / "quickdraw/raw").iterdir())
    lines = [line for path in files for line in path.read_text().splitlines()]
    drawings = [[stroke[:2] for stroke in json.loads(line)["drawing"]] for line in lines]
    bodies = [json.dumps({"drawing": drawing[: i + 1]}) for drawing in drawings for i in range(len(drawing))]
    command = [options.program, "serve", course(options)["large"][0], "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        assert server.stdout
        try:
            port = urlsplit(server.stdout.readline()).port
            assert port, "the server did not start"
            delays = sorted(1000 * timed(recognise, port, body).seconds for body in bodies)
        finally:
            server.terminate()
    median, tail = (delays[math.ceil(share * len(delays)) - 1] for share in (0.5, 0.99))
    report(f"{len(delays)} answers", f"median {median:.2f} ms, 99th percentile {tail:.2f} ms", "10 ms", tail < 10)


def tune(options: Options) -> None:
    references = options.data / "ucr/OSULeaf/OSULeaf_TRAIN.tsv"
    seconds = best_of(3, run, options.program, "tune", references, "--threads", 1).seconds
    report("OSULeaf, 101 windows and 4 values of k", f"{seconds:.2f} s", "2 s", seconds < 2)


if __name__ == "__main__":
    main(command_line(__doc__), errors, choices, page, tune)
