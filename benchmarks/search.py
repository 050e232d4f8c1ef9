"""Times whole `sketchwarp` processes against a plain scalar search, and checks that the neighbours agree.

    python benchmarks/search.py targets kernels threads million --data DIR

The baseline is `--kernel early-abandon`, or with --baseline a program that takes `REFERENCES QUERIES K COST RADIUS`
and prints the CSV of `search`. Speed targets are for AVX-512, and half without it. The exit status is 1 if one is
missed.
"""

import argparse
import csv
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[1]
OTHER_UCR_SETS = ["ACSF1", "ArrowHead", "CBF", "SwedishLeaf", "SyntheticControl", "Trace"]


@dataclass
class Job:
    name: str
    references: Path
    queries: Path
    k: int = 1
    cost: str = "squared"
    radius: int = -1

    def arguments(self) -> list[object]:
        window = "none" if self.radius < 0 else self.radius
        return ["search", self.references, self.queries, "-k", self.k, "--cost", self.cost, "--window", window]


@dataclass
class Run:
    seconds: float
    megabytes: float
    neighbours: list[tuple[str, float]]


def run_once(command: list[object]) -> Run:
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            raise subprocess.CalledProcessError(process.returncode, process.args)
        output.seek(0)
        neighbours = [(row.get("index", "0"), float(row["distance"])) for row in csv.DictReader(output)]
        return Run(seconds, usage.ru_maxrss / 1024, neighbours)


def run_median(command: list[object]) -> Run:
    """The median of nine runs, or of as many as start within a second."""
    runs = [run_once(command)]
    while len(runs) < 9 and sum(run.seconds for run in runs) < 1:
        runs.append(run_once(command))
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


@dataclass
class Bench:
    program: Path
    baseline: Path | None
    data: Path
    scratch: Path
    isa: str
    missed: list[str] = field(default_factory=list)

    def ours(self, *arguments: object, threads: int = 1) -> Run:
        return run_median([self.program, *arguments, "--threads", threads, "--isa", self.isa])

    def plain(self, job: Job) -> Run:
        if self.baseline is None:
            return self.ours(*job.arguments(), "--kernel", "early-abandon")
        return run_median([self.baseline, job.references, job.queries, job.k, job.cost, job.radius])

    def sketches(self, k: int = 1, references: str = "trainingsetverylarge") -> Job:
        course = self.data / "course"
        return Job(f"{references}, k = {k}", course / f"{references}.txt", course / "testset.txt", k, "mean-abs")

    def ucr(self, name: str, radius: int = -1) -> Job:
        title = name if radius < 0 else f"{name}, radius {radius}"
        stem = self.data / "ucr" / name / name
        return Job(title, Path(f"{stem}_TRAIN.tsv"), Path(f"{stem}_TEST.tsv"), radius=radius)

    def long_pair(self) -> Job:
        paths = [self.scratch / "a_TRAIN.tsv", self.scratch / "b_TEST.tsv"]
        for seed, path in enumerate(paths):
            walk = np.random.default_rng(seed).normal(size=30_000).cumsum()
            np.savetxt(path, [[1, *walk]], fmt="%.6f", delimiter="\t")
        return Job("one pair of 30,000 points", paths[0], paths[1])

    def report(self, name: str, measured: str, target: str, met: bool) -> None:
        print(f"| {name} | {measured} | {target} |{'' if met else ' MISSED'}", flush=True)
        if not met:
            self.missed.append(name)

    def report_speed_up(self, name: str, detail: str, ratio: float, target: float) -> None:
        target /= 1 if self.isa == "avx512" else 2
        self.report(name, f"{ratio:.1f}x{detail}", f"{target:g}x" if target else "", ratio >= target)

    def compare(self, name: str, plain: Run, ours: Run, target: float = 0) -> float:
        if ours.neighbours != plain.neighbours:
            sys.exit(f"{name}: the neighbours differ from the baseline's")
        detail = f" ({1000 * ours.seconds:.1f} ms against {1000 * plain.seconds:.0f} ms)"
        self.report_speed_up(name, detail, plain.seconds / ours.seconds, target)
        return plain.seconds / ours.seconds


def targets(bench: Bench) -> None:
    main_job = bench.sketches()
    plain = bench.plain(main_job)
    bench.compare(main_job.name, plain, bench.ours(*main_job.arguments()), 60)
    simd = bench.ours(*main_job.arguments(), "--kernel", "simd")
    bench.compare("the same, --kernel simd", plain, simd, 25)
    bench.report("its memory", f"{simd.megabytes:.0f} MB", "64 MB", simd.megabytes < 64)
    matrix = bench.ours("matrix", main_job.queries, main_job.references, "-o", bench.scratch / "matrix.npy")
    ratio = matrix.seconds / simd.seconds
    bench.report("their matrix, to .npy", f"{ratio:.2f} times as long as simd", "1.5", ratio <= 1.5)

    for job, target in [(bench.sketches(7), 50), (bench.ucr("OSULeaf"), 55), (bench.ucr("OSULeaf", 42), 15)]:
        bench.compare(job.name, bench.plain(job), bench.ours(*job.arguments()), target)
    pair = bench.long_pair()
    bench.compare(pair.name, bench.plain(pair), bench.ours("distance", pair.references, pair.queries), 15)

    ratios = []
    for job in map(bench.ucr, OTHER_UCR_SETS):
        plain = bench.plain(job)
        ratio = bench.compare(job.name, plain, bench.ours(*job.arguments()))
        ratios += [ratio] if plain.seconds >= 0.3 else []
    name = f"geometric mean of the {len(ratios)} that take the baseline 0.3 s"
    bench.report_speed_up(name, "", statistics.geometric_mean(ratios), 40)


def kernels(bench: Bench) -> None:
    """`auto` against the best of the vector kernels."""
    jobs = [bench.sketches(1), bench.sketches(7), bench.sketches(100, "trainingset"), bench.long_pair()]
    for job in [*jobs, bench.ucr("OSULeaf"), bench.ucr("OSULeaf", 42), bench.ucr("CBF"), bench.ucr("SwedishLeaf")]:
        rivals = ["simd", "simd-pruned"] if job.cost == "mean-abs" else ["simd", "simd-pruned", "simd-pair"]
        best, name = min((bench.ours(*job.arguments(), "--kernel", name).seconds, name) for name in rivals)
        ratio = bench.ours(*job.arguments()).seconds / best
        bench.report(f"auto on {job.name}", f"{ratio:.2f} times as long as {name}", "1.15", ratio <= 1.15)


def threads(bench: Bench) -> None:
    """Searching the references for themselves keeps the time of reading them out of the ratio."""
    job = bench.sketches(2)
    job.queries = job.references
    ratio = bench.ours(*job.arguments()).seconds / bench.ours(*job.arguments(), threads=2).seconds
    bench.report("two threads, 10,000 in 10,000", f"{ratio:.2f}x", "1.8x", ratio >= 1.8)


def write_perturbed(source: Path, target: Path, copies: int) -> None:
    """Each copy of the course file has every point moved by up to 6 on each axis."""
    lines = source.read_text().splitlines()[1:]
    points = np.array([line.split() for line in lines if " " in line], dtype=int)
    template = "".join("%d %d %d\n" if " " in line else f"{line}\n" for line in lines)
    random = np.random.default_rng(1)
    with target.open("w") as output:
        output.write(f"{copies * sum(' ' not in line for line in lines) // 2}\n")
        for _ in range(copies):
            moved = (points + random.integers(-6, 7, points.shape) * [1, 1, 0]).clip(0, 255)
            output.write(template % tuple(moved.ravel().tolist()))


def million(bench: Bench) -> None:
    small = bench.sketches()
    large = Job("a million", bench.scratch / "million.txt", small.queries, cost=small.cost)
    write_perturbed(small.references, large.references, 100)

    def nanoseconds_per_pair(job: Job, references: int) -> tuple[Run, float]:
        one_query = bench.ours(*job.arguments(), "-i", 0)
        return one_query, 1e9 * (bench.ours(*job.arguments()).seconds - one_query.seconds) / (499 * references)

    _, before = nanoseconds_per_pair(small, 10_000)
    loaded, after = nanoseconds_per_pair(large, 1_000_000)
    measured = f"{loaded.seconds:.2f} s, {loaded.megabytes:.0f} MB"
    bench.report("load and index a million", measured, "3 s, 1 GB", loaded.seconds < 3 and loaded.megabytes < 953)
    bench.report("time a reference at a million", f"{after:.1f} ns", f"{before:.1f} ns at 10,000", after <= before)


def main() -> int:
    parts = {part.__name__: part for part in (targets, kernels, threads, million)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--data", type=Path, default=os.environ.get("SKETCHWARP_DATA", ROOT / "data"))
    parser.add_argument("--program", type=Path, default=ROOT / "build/release/sketchwarp")
    parser.add_argument("--baseline", type=Path)
    parser.add_argument("--isa")
    arguments = parser.parse_args()
    listed = subprocess.run([arguments.program, "kernels"], capture_output=True, text=True, check=True).stdout
    isa = arguments.isa or list(csv.DictReader(listed.splitlines()))[-1]["isa"]

    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments.program, arguments.baseline, arguments.data, Path(scratch), isa)
        print(f"| Job ({isa}) | Measured | Target |\n|---|---|---|")
        for name in arguments.parts:
            parts[name](bench)
    return 1 if bench.missed else 0


if __name__ == "__main__":
    sys.exit(main())
