"""Times the Python package beside dtaidistance, aeon and tslearn, on one thread each, and prints a Markdown table.

    pip install . dtaidistance aeon tslearn
    python benchmarks/peers.py [--data DIR] [WORD...]

Everyone gets the same arrays, already in their own layout, and is warmed up first; our time includes building the
index. A peer with several ways to do a job is given its fastest one that answers right. A peer that lacks the job's
cost does the job with `squared`. The exit status is 1 if answers differ, or if we are under twice the fastest peer.
"""

import argparse
import heapq
import math
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

import numpy as np
import sketchwarp
from numpy.typing import NDArray

Array = NDArray[np.float64]
Way = Callable[[], Array]
TARGET = 2


@dataclass(frozen=True)
class Job:
    """The k least distances of each query or, with no k, the matrix of the references. Series have two axes."""

    name: str
    references: list[Array]
    queries: list[Array]
    k: int | None = 1
    cost: Literal["mean-abs", "squared", "euclidean"] = "squared"
    radius: int | None = None

    @property
    def is_pair(self) -> bool:
        return len(self.references) == len(self.queries) == 1

    @property
    def lengths(self) -> set[int]:
        return {len(series) for series in self.references + self.queries}

    def packed(self, series: list[Array]) -> Any:
        return np.array(series) if len(self.lengths) == 1 else series

    def answer_from(self, distances: Array) -> Array:
        return distances if self.k is None else np.sort(np.partition(distances, self.k - 1)[:, : self.k])


def ours(job: Job) -> Way:
    references, queries = job.packed(job.references), job.packed(job.queries)
    options: dict[str, Any] = {"cost": job.cost, "window": job.radius}
    if job.is_pair:
        return lambda: np.array([[sketchwarp.dtw(queries[0], references[0], **options)]])
    if job.k is None:
        return lambda: sketchwarp.matrix(references, threads=1, **options)
    return lambda: sketchwarp.Index(references, threads=1, **options).search(queries, job.k or 1).distances


def dtaidistance_ways(job: Job) -> Iterator[Way]:
    from dtaidistance import dtw, dtw_cc

    flat = job.references[0].shape[1] == 1
    references, queries = ([s.ravel() if flat else s for s in side] for side in (job.references, job.queries))
    power = 1 if job.cost == "euclidean" else 2
    window = 0 if job.radius is None else job.radius + 1
    options = {"window": window, "inner_dist": "euclidean" if job.cost == "euclidean" else "squared euclidean"}
    distance = dtw_cc.distance if flat else dtw_cc.distance_ndim

    def by_matrix(prune: bool) -> Array:
        count = len(queries)
        block = None if job.k is None else ((0, count), (count, count + len(references)))
        found = dtw.distance_matrix_fast(
            queries + references, block, block is not None, False, use_ndim=not flat, use_pruning=prune, **options
        )
        return job.answer_from(np.reshape(found, (-1, len(references))) ** power)

    def nearest(query: Array, bound: bool) -> list[float]:
        """Abandons each pair at the k-th best distance so far, as its SubsequenceSearch does, but with less Python."""
        best = [-math.inf] * (job.k or 1)
        for reference in references:
            if not bound or dtw_cc.lb_keogh(query, reference, window=window) <= -best[0]:
                cutoff = 0 if best[0] == -math.inf else -best[0]
                heapq.heappushpop(best, -distance(query, reference, max_dist=cutoff, **options))
        return sorted((-value) ** power for value in best)

    yield partial(by_matrix, True)
    yield partial(by_matrix, False)
    if job.k is not None and not job.is_pair:
        yield lambda: np.array([nearest(query, False) for query in queries])
        if flat and window:
            yield lambda: np.array([nearest(query, True) for query in queries])


def aeon_ways(job: Job) -> Iterator[Way]:
    from aeon.distances import dtw_pairwise_distance

    if job.radius is not None and len(job.lengths) > 1:
        return  # Its band follows the slanted diagonal, so it solves another problem.
    references, queries = (job.packed([s.T.copy() for s in side]) for side in (job.references, job.queries))
    window = None if job.radius is None else (job.radius + 0.5) / max(job.lengths)
    sides = (references,) if job.k is None else (queries, references)
    yield lambda: job.answer_from(dtw_pairwise_distance(*sides, window=window, n_jobs=1))


def tslearn_ways(job: Job) -> Iterator[Way]:
    """Calls the compiled kernel behind `cdist_dtw`, which itself spends far longer on trimming each pair in Python."""
    from tslearn.metrics._dtw import GLOBAL_CONSTRAINT_CODE, _njit_dtw

    band = GLOBAL_CONSTRAINT_CODE[None if job.radius is None else "sakoe_chiba"], job.radius, None

    def by_pairs() -> Array:
        if job.k is not None:
            return job.answer_from(np.square([[_njit_dtw(q, r, *band) for r in job.references] for q in job.queries]))
        lower = np.zeros((len(job.references),) * 2)
        for row, series in enumerate(job.references):
            lower[row, :row] = [_njit_dtw(series, other, *band) for other in job.references[:row]]
        return np.square(lower + lower.T)

    yield by_pairs


PEERS = {
    "dtaidistance": (dtaidistance_ways, {"squared", "euclidean"}),
    "aeon": (aeon_ways, {"squared"}),
    "tslearn": (tslearn_ways, {"squared"}),
}


def measure(way: Way) -> tuple[float, Array]:
    """The least time of as many runs as start within a fifth of a second, and the answer."""
    least, end = math.inf, time.perf_counter() + 0.2
    while True:
        start = time.perf_counter()
        answer = way()
        least = min(least, time.perf_counter() - start)
        if time.perf_counter() > end:
            return least, answer


def time_peer(peer: str, job: Job) -> float | None:
    """None if the peer cannot do the job, and infinity if every way of its own answers differently from us."""
    ways, costs = PEERS[peer]
    job = job if job.cost in costs else replace(job, cost="squared")
    expected = ours(job)()
    references, queries = ([s[:80] for s in side[:2]] for side in (job.references, job.queries))
    for way in ways(replace(job, references=references, queries=queries, k=job.k and 1, radius=job.radius and 1)):
        way()
    runs = [measure(way) for way in ways(job)]
    times = [seconds if np.allclose(answer, expected, rtol=1e-9) else math.inf for seconds, answer in runs]
    return min(times, default=None)


def walks(count: int, length: int, dimensions: int = 1, *, seed: int, shortest: int | None = None) -> list[Array]:
    """Random walks, z-normalised as in the UCR archive."""
    random = np.random.default_rng(seed)
    lengths = random.integers(shortest or length, length + 1, count)
    series = [random.normal(size=(points, dimensions)).cumsum(axis=0) for points in lengths]
    return [(walk - walk.mean(axis=0)) / walk.std(axis=0) for walk in series]


def arrays(data: sketchwarp.Dataset) -> list[Array]:
    return [np.array(series).reshape(len(series), -1) for series in data]


def jobs(data: Path | None) -> Iterator[Job]:
    """Queries are few, so that the peers finish. That counts against us, as fewer share the cost of the index."""
    if data:
        pair = sketchwarp.read_pair(data / "course/trainingsetverylarge.txt", data / "course/testset.txt")
    else:
        pair = sketchwarp.generate(10_000, 1), sketchwarp.generate(500, 2)
    sketches, queries = map(arrays, pair)
    few = queries[::63]
    yield Job("8 sketches in 10,000, k = 1", sketches, few, 1, "mean-abs")
    yield Job("the same, k = 7", sketches, few, 7, "mean-abs")
    yield Job("the same, k = 100", sketches, few, 100, "mean-abs")
    yield Job("one sketch in 10,000", sketches, few[:1], 1, "mean-abs")
    yield Job("500 sketches in 30", sketches[::334], queries, 1, "mean-abs")
    yield Job("8 sketches in 2,000, euclidean", sketches[::5], few, 1, "euclidean")
    fractional = [[sketch / math.pi for sketch in side] for side in (sketches[::5], few)]
    yield Job("the same, fractional, squared", fractional[0], fractional[1])
    yield Job("matrix of 300 sketches", queries[:300], [], None)
    if data:
        leaves, tests = (arrays(sketchwarp.read(next(data.glob(f"ucr/OSULeaf/*_{s}*")))) for s in ("TRAIN", "TEST"))
        yield Job("OSULeaf, 3 queries", leaves, tests[::81])
        yield Job("OSULeaf, 10 queries, radius 42", leaves, tests[::25], radius=42)
    yield Job("length 8: 20 in 5,000", walks(5000, 8, seed=1), walks(20, 8, seed=2))
    yield Job("length 5,000: 1 in 6", walks(6, 5000, seed=1), walks(1, 5000, seed=2))
    yield Job("12 dimensions, length 100: 5 in 500", walks(500, 100, 12, seed=1), walks(5, 100, 12, seed=2))
    unequal = walks(510, 200, seed=1, shortest=100)
    yield Job("lengths 100 to 200, radius 15: 10 in 500", unequal[10:], unequal[:10], radius=15)
    yield Job("one pair of 10,000 points", walks(1, 10_000, seed=1), walks(1, 10_000, seed=2))


def cell(seconds: float | None) -> str:
    if seconds is None or seconds == math.inf:
        return "cannot" if seconds is None else "DIFFERS"
    return f"{1000 * seconds:,.{0 if seconds >= 0.1 else 1 if seconds >= 0.01 else 2}f}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, help="a folder with course/ and ucr/ (default: generated sketches)")
    parser.add_argument("words", nargs="*", help="run only the jobs whose name holds one of these")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")

    print(f"| Job, in ms | sketchwarp | {' | '.join(f'{peer} {version(peer)}' for peer in PEERS)} | Ratio |")
    print("|---" + "|---:" * (len(PEERS) + 2) + "|")
    passed = True
    for job in jobs(arguments.data):
        if arguments.words and not any(word in job.name for word in arguments.words):
            continue
        own, _ = measure(ours(job))
        times = [time_peer(peer, job) for peer in PEERS]
        ratio = min(seconds for seconds in times if seconds is not None) / own
        passed = passed and ratio >= TARGET and math.inf not in times
        print(f"| {job.name} | {' | '.join(map(cell, [own, *times]))} | {ratio:.1f}× |", flush=True)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
