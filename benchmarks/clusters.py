"""Times averages and k-means against their peers, judges the clusters, and clusters 300,000 series.

    pip install aeon tslearn dtaidistance
    python benchmarks/clusters.py averages means quality large --isa avx2

All have one thread, and each peer is warmed up. The program's time is that of the whole process. k-means has the same
starts and rounds everywhere: with up to 30 rounds of averaging in each, which tslearn does not let one change, and with
one, which leaves aeon alone. The centres are checked against dtaidistance's, and the clusters against tslearn's.
"""

import os
import sys
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", NUMBA_NUM_THREADS="1")

import numpy as np
import sketchwarp as sw
from runner import Options, best_of, command_line, main, peak_megabytes, report, report_speed_up, rows, run, timed
from sketchwarp.cluster import KMeans


def ucr(options: Options, name: str) -> tuple[Any, Any]:
    """Both splits together, as (count, length, 1), and their labels."""
    table = np.vstack([np.loadtxt(options.data / f"ucr/{name}/{name}_{split}.tsv") for split in ("TRAIN", "TEST")])
    return np.ascontiguousarray(table[:, 1:, None]), table[:, 0]


def jobs(options: Options) -> Iterator[tuple[str, Any, int]]:
    """A name, series of the shape (count, length, channels), and a number of clusters."""
    sketches = sw.read(options.data / "course/trainingset.txt")
    motions = sw.read_pair(*(options.data / f"formats/BasicMotions_{split}.ts" for split in ("TRAIN", "TEST")))
    # The peers' averages need one length.
    resampled = [sw.average([sketch], length=48, rounds=0) for sketch in sketches]
    every = {
        "OSULeaf": (ucr(options, "OSULeaf")[0][:100], 6),
        "SwedishLeaf": (ucr(options, "SwedishLeaf")[0][:400], 15),
        "ItalyPowerDemand": (ucr(options, "ItalyPowerDemand")[0], 2),
        "sketches": (np.array(resampled), 10),
        "BasicMotions": (np.array([series for split in motions for series in split]), 4),
    }
    for name, (series, k) in every.items():
        if name in (options.only or every):
            yield f"{name}, {' x '.join(map(str, series.shape))}", series, k


def program_on(options: Options, command: str, series: Any, *arguments: object) -> Callable[[], str]:
    np.save(path := options.scratch / "series.npy", series)
    isa = ["--isa", options.isa] if options.isa else []
    return partial(run, options.program, command, path, "--axes", "points,channels", "--threads", 1, *isa, *arguments)


def report_both(job: str, python: float, program: float, peer: str, theirs: float, target: float) -> None:
    """Each way of calling meets the target or misses it alone."""
    report_speed_up(f"{job}, from Python, against {peer}", python, theirs, target)
    report_speed_up(f"{job}, by the program, against {peer}", program, theirs, target)


def averages(options: Options) -> None:
    dba = partial(import_module("dtaidistance.dtw_barycenter").dba_loop, max_it=10, thr=None, use_c=True)
    for name, series, _ in jobs(options):
        plain = series[..., 0].copy() if series.shape[2] == 1 else series
        theirs = best_of(2, dba, plain, plain.mean(axis=0))
        ours = best_of(5, partial(sw.average, series, start="mean", rounds=10, isa=options.isa, threads=1))
        if not np.allclose(ours.result, theirs.result, rtol=1e-9, atol=1e-12):
            sys.exit(f"dtaidistance and sketchwarp differ on {name}")
        arguments = "--start", "mean", "--rounds", 10, "-o", options.scratch / "centre.npy"
        program = best_of(5, program_on(options, "average", series, *arguments))
        report_both(f"DBA, {name}", ours.seconds, program.seconds, "dtaidistance", theirs.seconds, 20)


def tslearn(series: Any, k: int, rounds: int, averaging: int) -> Any:
    means = import_module("tslearn.clustering").TimeSeriesKMeans
    return means(k, metric="dtw", init=series[:k], max_iter=rounds, max_iter_barycenter=averaging, tol=0).fit(series)


def aeon(series: Any, k: int, rounds: int, averaging: int) -> Any:
    series = np.ascontiguousarray(series.swapaxes(1, 2))
    means = import_module("aeon.clustering").TimeSeriesKMeans
    # Its last round only assigns.
    settings = {"n_init": 1, "max_iter": rounds + 1, "tol": 0, "average_params": {"max_iters": averaging}}
    return means(k, init=series[:k], distance="dtw", **settings).fit(series)


def means(options: Options) -> None:
    rounds = 2
    for name, series, k in jobs(options):
        for averaging, peers in (30, [tslearn, aeon]), (1, [aeon]):
            theirs = {}
            for peer in peers:
                peer(series[:10, :10].copy(), 2, 1, 1)
                theirs[peer.__name__] = timed(peer, series, k, rounds, averaging)
            settings: dict[str, Any] = {"max_iter": rounds, "averaging_rounds": averaging, "tol": 0, "isa": options.isa}
            ours = best_of(3, KMeans(k, init=series[:k], threads=1, **settings).fit, series)
            if "tslearn" in theirs and np.mean(ours.result.labels_ == theirs["tslearn"].result.labels_) < 0.98:
                sys.exit(f"tslearn and sketchwarp differ on {name}")
            arguments = "-k", k, "--start", ",".join(map(str, range(k))), "--rounds", rounds, "--tolerance", 0
            call = program_on(
                options, "cluster", series, *arguments, "--averaging-rounds", averaging, "--silhouette", 0
            )
            fastest = min(theirs, key=theirs.__getitem__)
            job = f"k-means, {name}, k = {k}, averaging {averaging}"
            report_both(job, ours.seconds, best_of(3, call).seconds, fastest, theirs[fastest].seconds, 30)


def quality(options: Options) -> None:
    """With the defaults. The published figures are of single runs, so only the means compare."""
    score = import_module("sklearn.metrics").adjusted_rand_score
    ours, published = [], []
    for row in rows((options.data / "ucr/published_clustering.csv").read_text()):
        series, labels = ucr(options, row["dataset"])
        estimators = [KMeans(len(set(labels)), random_state=seed + 1, threads=1) for seed in range(options.seeds)]
        fits = [timed(estimator.fit_predict, series) for estimator in estimators]
        ours.append(np.mean([score(labels, fit.result) for fit in fits]))
        published.append(float(row["dba_k_means"]))
        seconds = np.mean([fit.seconds for fit in fits])
        report(f"Adjusted Rand index, {row['dataset']}", f"{ours[-1]:.3f} in {seconds:.2f} s ({published[-1]:.3f})")
    target = np.mean(published) - 0.02
    report("Adjusted Rand index, mean", f"{np.mean(ours):.3f}", f"{target:.3f}", bool(np.mean(ours) >= target))


def write_walks(path: Path, count: int) -> float:
    """Random walks, which have no clusters to find and so take many rounds. Returns their size in megabytes."""
    walks = np.random.default_rng(1).normal(size=(count, 100)).cumsum(axis=1)
    np.save(path, (walks - walks.mean(axis=1, keepdims=True)) / walks.std(axis=1, keepdims=True))
    return walks.nbytes / 1e6


def large(options: Options) -> None:
    isa = ["--isa", options.isa] if options.isa else []
    for method in "means", "medoids":
        if method not in (options.only or [method]):
            continue
        size = write_walks(path := options.scratch / "walks.npy", options.count)
        command = options.program, "cluster", path, "-k", 10, "--method", method, "--threads", 1, *isa
        job = timed(peak_megabytes, *command)
        peak, _ = job.result
        measured = f"{job.seconds:.1f} s, {peak:.0f} MB for {size:.0f} MB of data"
        report(
            f"{options.count:,} series into 10, {method}",
            measured,
            "twice the data, and 100 MB",
            peak <= 2 * size + 100,
        )


if __name__ == "__main__":
    parser = command_line(__doc__)
    parser.add_argument("--isa", help="our instruction set; by default the widest")
    parser.add_argument("--only", action="append", help="one data set of the races, or one method of `large`")
    parser.add_argument("--seeds", type=int, default=3, help="for `quality`")
    parser.add_argument("--count", type=int, default=300_000, help="the series of `large`")
    main(parser, averages, means, quality, large)
