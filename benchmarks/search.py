"""Times whole `sketchwarp` processes against a plain scalar search, and checks that the neighbours agree.

    python benchmarks/search.py targets features million --data DIR

The baseline is `--kernel early-abandon`. The speed-ups of `targets` are for AVX-512, and half without it.
"""

import statistics
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
from runner import (
    Options,
    Timed,
    best_of,
    command_line,
    main,
    median,
    peak_megabytes,
    report,
    report_speed_up,
    rows,
    run,
)
from saved_index import perturbed

OTHER_UCR_SETS = ["ACSF1", "ArrowHead", "CBF", "SwedishLeaf", "SyntheticControl", "Trace"]


class Job(NamedTuple):
    references: Path
    queries: Path
    k: int = 1
    cost: str = "squared"
    radius: int = -1


def sketches(options: Options, k: int = 1) -> Job:
    return Job(options.data / "course/trainingsetverylarge.txt", options.data / "course/testset.txt", k, "mean-abs")


def ucr(options: Options, name: str, radius: int = -1) -> Job:
    folder = options.data / "ucr" / name
    return Job(folder / f"{name}_TRAIN.tsv", folder / f"{name}_TEST.tsv", radius=radius)


def long_pair(options: Options) -> Job:
    job = Job(options.scratch / "a_TRAIN.tsv", options.scratch / "b_TEST.tsv")
    for seed, path in enumerate([job.references, job.queries]):
        walk = np.random.default_rng(seed).normal(size=30_000).cumsum()
        np.savetxt(path, [[1, *walk]], fmt="%.6f", delimiter="\t")
    return job


def ours(options: Options, *arguments: object) -> list[object]:
    return [options.program, *arguments, "--threads", 1, *(["--isa", options.isa] if options.isa else [])]


def search(options: Options, job: Job, *more: object) -> list[object]:
    settings = "-k", job.k, "--cost", job.cost, "--window", "none" if job.radius < 0 else job.radius
    return ours(options, "search", job.references, job.queries, *settings, *more)


def plain(options: Options, job: Job) -> list[object]:
    return search(options, job, "--kernel", "early-abandon")


def neighbours(process: Timed[str]) -> list[tuple[str, float]]:
    return [(row.get("index", "0"), float(row["distance"])) for row in rows(process.result)]


def targets(options: Options) -> None:
    isa = options.isa or rows(run(options.program, "kernels"))[-1]["isa"]
    share = 1 if isa == "avx512" else 0.5

    def compare(name: str, job: Job, target: float, command: list[object] | None = None) -> tuple[float, float]:
        theirs, mine = median(run, *plain(options, job)), median(run, *(command or search(options, job)))
        if neighbours(mine) != neighbours(theirs):
            sys.exit(f"{name}: the neighbours differ from the baseline's")
        report_speed_up(name, mine.seconds, theirs.seconds, share * target)
        return mine.seconds, theirs.seconds

    job = sketches(options)
    compare(f"500 sketches in 10,000, k = 1, {isa}", job, 100)
    compare("the same, k = 7", sketches(options, 7), 100)
    simd = search(options, job, "--kernel", "simd")
    simd_seconds, _ = compare("the same, k = 1, --kernel simd", job, 18, simd)
    megabytes, _ = peak_megabytes(*simd)
    report("its memory", f"{megabytes:.0f} MB", "64 MB", megabytes < 64)
    matrix = ours(options, "matrix", job.queries, job.references, "-o", options.scratch / "matrix.npy")
    ratio = median(run, *matrix).seconds / simd_seconds
    report("their matrix, to .npy", f"{ratio:.2f} times as long as simd", "1.5", ratio <= 1.5)

    compare("OSULeaf", ucr(options, "OSULeaf"), 55)
    compare("the same, radius 42", ucr(options, "OSULeaf", 42), 15)
    pair = long_pair(options)
    compare("one pair of 30,000 points", pair, 14, ours(options, "distance", pair.references, pair.queries))

    times = [compare(name, ucr(options, name), 0) for name in OTHER_UCR_SETS]
    ratios = [theirs / mine for mine, theirs in times if theirs >= 0.3]
    mean, target = statistics.geometric_mean(ratios), 40 * share
    name = f"geometric mean of the {len(ratios)} that take the baseline 0.3 s"
    report(name, f"{mean:.1f}x", f"{target:g}x", mean >= target)


def features(options: Options) -> None:
    """The baseline searches the raw points, so its neighbours are others."""
    job = sketches(options, 5)
    sketch = best_of(3, run, *ours(options, "search", job.references, job.queries, "-k", 5, "--features", "sketch"))
    report_speed_up("--features sketch, k = 5", sketch.seconds, best_of(3, run, *plain(options, job)).seconds, 40)


def million(options: Options) -> None:
    small = sketches(options)
    large = small._replace(references=options.scratch / "million.txt")
    with large.references.open("wb") as file:
        file.writelines(perturbed(options, 10**6))

    def load_seconds_and_pair_nanoseconds(job: Job, references: int) -> tuple[float, float]:
        one_query = median(run, *search(options, job, "-i", 0)).seconds
        return one_query, 1e9 * (median(run, *search(options, job)).seconds - one_query) / (499 * references)

    _, before = load_seconds_and_pair_nanoseconds(small, 10_000)
    seconds, after = load_seconds_and_pair_nanoseconds(large, 1_000_000)
    megabytes, _ = peak_megabytes(*search(options, large, "-i", 0))
    report("load and index a million", f"{seconds:.2f} s", "3 s", seconds < 3)
    report("its memory", f"{megabytes:.0f} MB", "1 GB", megabytes < 1000)
    report("time a reference at a million", f"{after:.1f} ns", f"{before:.1f} ns at 10,000", after <= before)


if __name__ == "__main__":
    parser = command_line(__doc__)
    parser.add_argument("--isa")
    main(parser, targets, features, million)
