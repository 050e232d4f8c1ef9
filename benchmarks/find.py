"""Times `sketchwarp find` as a whole process on float64 .npy recordings, and checks its answers against others'.

    python benchmarks/find.py fixed --yardstick PROGRAM --isa avx512 avx2
    python benchmarks/find.py threads awkward memory
    pip install dtaidistance tslearn wildboar && python benchmarks/find.py free peers --ucr-mon PROGRAM

The first nine tenths of a recording are searched, for patterns that are cut at random from the rest. The yardstick is a
scalar program by the UCR Suite's method. It takes RECORDING.npy PATTERN.npy RADIUS, and prints a table of the start,
the distance and the seconds of its search alone. UCR-MON reads text, and its time includes that. All have one thread.
"""

import math
import os
import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from statistics import geometric_mean
from typing import Any

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", NUMBA_NUM_THREADS="1")

import numpy as np
from runner import Options, Timed, best_of, command_line, main, peak_megabytes, report, rows, run, timed

# A file and its column. Random walks have none.
RECORDINGS = {
    "ecg": ("ecg_mitdb100.tsv.gz", 0),
    "power": ("power_pjme.txt.gz", 0),
    "acceleration": ("accel_daphnet_s02.tsv.gz", 1),
    "walk": None,
}
LENGTHS = [128, 256, 512, 1024]
BANDS = [5, 10]


def walk(points: int) -> Any:
    return np.random.default_rng(1).normal(size=points).cumsum()


class Recording:
    def __init__(self, options: Options, name: str, points: int = 1_100_000) -> None:
        source = RECORDINGS[name]
        whole = np.loadtxt(options.data / "recordings" / source[0], usecols=source[1]) if source else walk(points)
        self.values, self.rest = np.split(whole, [len(whole) * 9 // 10])
        self.options = options
        self.random = np.random.default_rng(2)
        self.file: Path = options.scratch / "recording.npy"
        self.pattern_file: Path = options.scratch / "pattern.npy"
        np.save(self.file, self.values)

    def patterns(self, length: int) -> Iterator[Any]:
        """Each is in `pattern_file` until the next is asked for."""
        for start in self.random.integers(len(self.rest) - length, size=self.options.patterns):
            np.save(self.pattern_file, self.rest[start : start + length])
            yield self.rest[start : start + length]

    def command(self, *more: object, threads: int = 1, isa: str | None = None) -> list[object]:
        isa = isa or self.options.isa[0]
        files = self.file, self.pattern_file
        return [self.options.program, "find", *files, "--csv", "--threads", threads, "--isa", isa, *more]

    def find(self, *more: object, threads: int = 1, isa: str | None = None) -> Timed[dict[str, str]]:
        call = best_of(3, run, *self.command(*more, threads=threads, isa=isa))
        return Timed(call.seconds, rows(call.result)[0])


def check(name: str, ours: Timed[dict[str, str]], distance: float) -> None:
    if not math.isclose(float(ours.result["distance"]), distance, rel_tol=1e-4):
        report(name, f"a distance of {ours.result['distance']}", str(distance), met=False)


def report_ratios(name: str, ratios: list[float], target: str = "", met: bool = True) -> None:
    spread = f"from {min(ratios):.1f}x to {max(ratios):.1f}x, in {len(ratios)} searches"
    report(name, f"{geometric_mean(ratios):.2f}x ({spread})", target, met)


def fixed(options: Options) -> None:
    every_ratio: list[float] = []
    every_slowdown: list[float] = []
    for name in options.recordings:
        recording = Recording(options, name)
        ratios: dict[str, list[float]] = {isa: [] for isa in options.isa}
        slowdowns = []
        for length, band in product(LENGTHS, BANDS):
            radius = math.ceil(length * band / 100)
            for _ in recording.patterns(length):
                theirs = rows(run(options.yardstick, recording.file, recording.pattern_file, radius))[0]
                ours = {isa: recording.find("--window", radius, isa=isa) for isa in options.isa}
                for isa, found in ours.items():
                    check(name, found, float(theirs["distance"]))
                    ratios[isa].append(float(theirs["seconds"]) / found.seconds)
                first = ours[options.isa[0]].seconds
                slowdowns.append(recording.find("--window", radius, "-k", 100).seconds / first)
                if ratios[options.isa[0]][-1] < 8:
                    times = f"{1000 * first:.1f} ms against {1000 * float(theirs['seconds']):.0f} ms"
                    report(f"{name}, {length} points, {band}%", times, "8x", met=False)
        for isa, some in ratios.items():
            report_ratios(f"{name}, {isa}, against the yardstick", some)
        report_ratios(f"{name}, time of k = 100", slowdowns)
        every_ratio += ratios[options.isa[0]]
        every_slowdown += slowdowns
    report_ratios("Against the yardstick", every_ratio, "25x", geometric_mean(every_ratio) >= 25)
    report_ratios("Time of k = 100", every_slowdown, "3x at most", geometric_mean(every_slowdown) <= 3)


def free(options: Options) -> None:
    from dtaidistance.subsequence.dtw import subsequence_alignment
    from tslearn.metrics import dtw_subsequence_path

    def dtaidistance(pattern: Any, values: Any) -> float:
        return float(subsequence_alignment(pattern, values, penalty=0, use_c=True).matching_function().min())

    for name in options.recordings:
        recording = Recording(options, name)
        ratios = []
        # The peers keep the whole matrix, which limits the pattern's length.
        for pattern in (each for length in LENGTHS[:2] for each in recording.patterns(length)):
            dtw_subsequence_path(pattern, pattern)
            tslearn = timed(dtw_subsequence_path, pattern, recording.values)
            ours = recording.find("--length", "free")
            check(name, ours, tslearn.result[1] ** 2)
            ratios.append(min(tslearn.seconds, timed(dtaidistance, pattern, recording.values).seconds) / ours.seconds)
        report_ratios(f"{name}, free length, against the faster peer", ratios, "15x", geometric_mean(ratios) >= 15)


def peers(options: Options) -> None:
    from wildboar.distance import pairwise_subsequence_distance

    # Both round the radius down.
    length, band = 256, 0.05
    for name in options.recordings:
        recording = Recording(options, name)
        texts = options.scratch / "recording.txt", options.scratch / "pattern.txt"
        np.savetxt(texts[0], recording.values, "%.12g")
        ratios: dict[str, list[float]] = {"UCR-MON": [], "wildboar": []}
        for pattern in recording.patterns(length):
            np.savetxt(texts[1], pattern, "%.12g")
            ours = recording.find("--window", int(length * band))
            ucr_mon = timed(run, options.ucr_mon, *texts, length, band)
            check(name, ours, float(re.findall(r"Distance : (\S+)", ucr_mon.result)[0]) ** 2)
            ratios["UCR-MON"].append(ucr_mon.seconds / ours.seconds)
            how = {"metric": "scaled_dtw", "metric_params": {"r": band}}
            wildboar = timed(pairwise_subsequence_distance, pattern, recording.values, **how)
            ratios["wildboar"].append(wildboar.seconds / ours.seconds)
        for peer, some in ratios.items():
            report_ratios(f"{name}, against {peer}", some)


def threads(options: Options) -> None:
    for name, points, length, more in [
        ("ecg", 0, 1024, []),
        ("walk", 11_000_000, 128, []),
        ("walk", 11_000_000, 1024, []),
        ("walk", 11_000_000, 1024, ["--length", "free"]),
    ]:
        recording = Recording(options, name, points)
        ratios = [
            recording.find(*more).seconds / recording.find(*more, threads=2).seconds for _ in recording.patterns(length)
        ]
        title = f"Two threads, {name}, {length} points{', free length' * bool(more)}"
        report_ratios(title, ratios, "1.8x", geometric_mean(ratios) >= 1.8)


def awkward(options: Options) -> None:
    """Recordings on which running sums or floats fail."""
    recording = Recording(options, "walk")
    next(recording.patterns(256))
    values, places = recording.values, np.arange(len(recording.values))
    usual = recording.find().seconds
    for name, changed in {
        "An offset of 1e12": values + 1e12,
        "Values of 1e-200": values * 1e-200,
        "A spike of 1e30 every 1,000 points": np.where(places % 1000 == 0, 1e30, values),
        "A gap every 1,000 points": np.where(places % 1000 == 0, np.nan, values),
        "Flat for half of each 4,000 points": np.where(places % 4000 < 2000, 7, values),
        "Flat throughout": 0 * values,
        "Repeating every 1,000 points": values[places % 1000],
    }.items():
        np.save(recording.file, changed)
        report(name, f"{recording.find().seconds / usual:.1f}x the time of the plain walk")


def memory(options: Options) -> None:
    peaks = []
    for points in 11_000_000, 111_111_112:
        recording = Recording(options, "walk", points)
        next(recording.patterns(256))
        call = timed(peak_megabytes, *recording.command("-k", 100))
        peaks.append(call.result[0])
        measured = f"{peaks[-1]:.0f} MB, {call.seconds:.2f} s"
        report(f"{len(recording.values):,} points, k = 100", measured, "no growth", peaks[-1] < 1.2 * peaks[0])


if __name__ == "__main__":
    parser = command_line(__doc__)
    parser.add_argument("--yardstick", type=Path)
    parser.add_argument("--ucr-mon", type=Path)
    parser.add_argument("--isa", nargs="+", default=["avx512"], help="the targets are for the first")
    parser.add_argument("--recordings", nargs="+", choices=RECORDINGS, default=list(RECORDINGS))
    parser.add_argument("--patterns", type=int, default=2, help="for each length and band")
    main(parser, fixed, free, peers, threads, awkward, memory)
