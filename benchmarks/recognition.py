"""Measures the recogniser on the real data: its errors, its speed, the drawing page's delay, and `tune`.

    python benchmarks/recognition.py errors choices speed page tune --data DIR

Every choice of k is made by leave-one-out on the references. The baseline for speed is `--kernel early-abandon`, or
with --baseline a program as in search.py. The exit status is 1 if a target is missed.
"""

import argparse
import csv
import gzip
import http.client
import io
import json
import math
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

ROOT = Path(__file__).resolve().parents[1]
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


def least_seconds(*command: object) -> float:
    """Of the whole process, in three runs."""
    times = []
    for _ in range(3):
        start = time.perf_counter()
        subprocess.run(list(map(str, command)), capture_output=True, check=True)
        times.append(time.perf_counter() - start)
    return min(times)


@dataclass
class Bench:
    program: Path
    baseline: Path | None
    data: Path
    scratch: Path

    def rows(self, *arguments: object) -> list[dict[str, str]]:
        command = [str(self.program), *map(str, arguments), "--csv"]
        return list(
            csv.DictReader(io.StringIO(subprocess.run(command, capture_output=True, text=True, check=True).stdout))
        )

    def seconds(self, *arguments: object) -> float:
        return least_seconds(self.program, *arguments, "--threads", 1)

    def best(self, references: Path, *arguments: object) -> dict[str, str]:
        return next(row for row in self.rows("tune", references, *arguments) if row["best"] == "1")

    def course(self, name: str) -> tuple[Path, Path]:
        return self.data / f"course/{name}.txt", self.data / "course/testset.txt"

    def split(self, name: str, files: Iterable[tuple[str, bytes]]) -> tuple[Path, Path]:
        """Every fifth drawing of each file is a test, and the others are the references."""
        folders = self.scratch / name / "references", self.scratch / name / "tests"
        for file_name, content in files:
            for is_test, folder in enumerate(folders):
                folder.mkdir(parents=True, exist_ok=True)
                lines = [line for i, line in enumerate(content.splitlines()) if (i % 5 == 4) == is_test]
                (folder / file_name).write_bytes(b"\n".join(lines))
        return folders


def errors(bench: Bench) -> bool:
    five = (
        (path.stem, gzip.decompress(path.read_bytes())) for path in (bench.data / "quickdraw/five_classes").iterdir()
    )
    with tarfile.open(bench.data / "quickdraw/simplified_25_per_class.tar.gz") as archive:
        many = [(Path(item.name).name, file.read()) for item in archive if (file := archive.extractfile(item))]
    sets = {
        "small": bench.course("trainingset"),
        "large": bench.course("trainingsetverylarge"),
        "five classes": bench.split("five", five),
        "344 classes": bench.split("many", many),
    }
    wrong = {}
    for name, (references, tests) in sets.items():
        for features in ("raw", "sketch"):
            k = bench.best(references, "--features", features, "--windows", "none")["k"]
            (row,) = bench.rows("classify", references, tests, "--features", features, "-k", k)
            wrong[name, features] = int(row["errors"])
            print(f"{name}, {features}, k = {k}: {row['errors']} errors of {row['total']}")
    gain = 1 - wrong["five classes", "sketch"] / wrong["five classes", "raw"]
    return wrong["small", "sketch"] <= 45 and wrong["large", "sketch"] <= 20 and gain >= 0.35


def choices(bench: Bench) -> bool:
    """Leave-one-out errors on the small and the large references, each at its best k. There is no target."""
    for features, vote in [*((features, "majority") for features in CHOICES), ("sketch", "weighted")]:
        arguments = "--features", features, "--vote", vote, "--windows", "none"
        found = [bench.best(bench.course(name)[0], *arguments) for name in ("trainingset", "trainingsetverylarge")]
        print(f"{features}, {vote}:", ", ".join(f"{row['errors']} of {row['total']} (k = {row['k']})" for row in found))
    return True


def speed(bench: Bench) -> bool:
    """Against a plain search of the raw points."""
    files = bench.course("trainingsetverylarge")
    sketch = bench.seconds("search", *files, "-k", 5, "--features", "sketch")
    if bench.baseline:
        plain = least_seconds(bench.baseline, *files, 5, "mean-abs", -1)
    else:
        plain = bench.seconds("search", *files, "-k", 5, "--kernel", "early-abandon")
    print(f"plain {plain:.2f} s, sketch {sketch:.3f} s: {plain / sketch:.1f} times as fast")
    return plain / sketch >= 20


def page(bench: Bench) -> bool:
    """Raw drawings, as a pointer gives them, sent after each of their strokes."""
    lines = [
        line for path in sorted((bench.data / "quickdraw/raw").iterdir()) for line in path.read_text().splitlines()
    ]
    drawings = [[stroke[:2] for stroke in json.loads(line)["drawing"]] for line in lines]
    bodies = [json.dumps({"drawing": drawing[: i + 1]}) for drawing in drawings for i in range(len(drawing))]
    headers = {"Content-Type": "application/json", "Accept-Encoding": "gzip, deflate, br"}
    command = [str(bench.program), "serve", str(bench.course("trainingsetverylarge")[0]), "--port", "0"]
    delays = []
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        assert server.stdout
        try:
            port = urlsplit(server.stdout.readline()).port
            for body in bodies:
                start = time.perf_counter()
                connection = http.client.HTTPConnection("127.0.0.1", port)
                connection.request("POST", "/recognise", body.encode(), headers)
                assert json.load(connection.getresponse())["votes"]
                connection.close()
                delays.append(1000 * (time.perf_counter() - start))
        finally:
            server.terminate()
    median, tail = (sorted(delays)[math.ceil(share * len(delays)) - 1] for share in (0.5, 0.99))
    print(f"{len(delays)} answers: median {median:.2f} ms, 99th percentile {tail:.2f} ms")
    return tail < 10


def tune(bench: Bench) -> bool:
    """Also shows the learned windows beside those of the UCR archive's table."""
    with (bench.data / "ucr/DataSummary.csv").open(encoding="utf-8-sig") as table:
        published = {row[2]: row[8] for row in csv.reader(table)}
    for references in sorted(bench.data.glob("ucr/*/*_TRAIN.tsv")):
        name = references.parent.name
        if name in ("DodgerLoopDay", "PickupGestureWiimoteZ"):  # The table used altered copies of these.
            continue
        best = bench.best(references, "-k", 1)
        tests = references.with_name(f"{name}_TEST.tsv")
        (row,) = bench.rows("classify", references, tests, "-k", 1, "--window", best["window"])
        print(f"{name}: {float(row['error_rate']):.4f} ({best['window']}), published {published[name]}")
    seconds = bench.seconds("tune", bench.data / "ucr/OSULeaf/OSULeaf_TRAIN.tsv")
    print(f"OSULeaf, 101 windows and 4 values of k: {seconds:.2f} s")
    return seconds < 2


def main() -> int:
    jobs = {job.__name__: job for job in (errors, choices, speed, page, tune)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("jobs", nargs="+", choices=jobs)
    parser.add_argument("--data", type=Path, default=os.environ.get("SKETCHWARP_DATA", ROOT / "data"))
    parser.add_argument("--program", type=Path, default=ROOT / "build/release/sketchwarp")
    parser.add_argument("--baseline", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.program, options.baseline, options.data, Path(scratch))
        missed = [name for name in options.jobs if not jobs[name](bench)]
    print(f"missed: {', '.join(missed)}" if missed else "every target is met")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
