"""Times each elastic measure against the fastest Python peer, on random walks, and checks that the values agree.

    pip install aeon tslearn dtaidistance dtw-python tsdistances && pip install --no-deps wildboar
    python benchmarks/measures.py matrices soft long short --isa avx2

All have one thread. Each peer is warmed up, gets its data in its own layout, and is called below its Python checks
where it can be. A row of matrices has three figures: for 64 points, for 512, and for 100 points of 12 channels. There
the channels share a path, except under MSM, which the peers have only for each channel alone.
"""

import inspect
import os
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from timeit import repeat
from typing import Any, NamedTuple

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", NUMBA_NUM_THREADS="1", RAYON_NUM_THREADS="1")

import numpy as np
import sketchwarp as sw
from runner import Options, best_of, command_line, main, report, timed

MEASURES = ["dtw", "wdtw", "adtw", "erp", "lcss", "edr", "msm", "twe", "frechet", "soft_dtw", "soft_dtw_divergence"]
# Rows, columns, length and channels.
SHAPES = [(64, 128, 64, 1), (4, 64, 512, 1), (16, 64, 100, 12)]
# Every other parameter has its default.
EPSILON = {"edr": {"epsilon": 0.25}}


class Way(NamedTuple):
    call: Callable[[], Any]
    # From our values to the peer's, or None where docs/elastic-peers.md says that it computes something else.
    expected: Callable[[Any], Any] | None = np.asarray


# A peer takes a measure and two arrays of shape (count, length, channels). It returns None if it lacks the measure.
Peer = Callable[[str, Any, Any], Way | None]


def aeon(measure: str, a: Any, b: Any) -> Way | None:
    function = getattr(import_module("aeon.distances"), f"{measure}{'_pairwise' * (len(b) > 1)}_distance", None)
    if function is None:
        return None
    x, y = (np.ascontiguousarray((block if len(b) > 1 else block[0]).swapaxes(-1, -2)) for block in (a, b))
    # Numba is slow to fill in arguments that are left out, so all are given.
    rest = {
        name: parameter.default for name, parameter in list(inspect.signature(function).parameters.items())[2:]
    } | EPSILON.get(measure, {})
    return Way(partial(function, x, y, *rest.values()), np.abs)


def tslearn(measure: str, a: Any, b: Any) -> Way | None:
    module = measure.removesuffix("_divergence")
    if module not in ("dtw", "lcss", "frechet", "soft_dtw"):
        return None
    function = getattr(import_module(f"tslearn.metrics._{module}"), f"_njit_{module}")
    rest = (*[1.0] * (module in ("lcss", "soft_dtw")), 0, None, None)

    def matrix() -> Any:
        values = [[function(x, y, *rest) for y in b] for x in a]
        if module == measure:
            return values
        rows, columns = ([function(x, x, *rest) / 2 for x in block] for block in (a, b))
        return values - np.add.outer(rows, columns)

    call = partial(function, a[0], b[0], *rest) if len(b) == 1 and module == measure else matrix
    return Way(call, np.sqrt if measure == "dtw" else partial(np.subtract, 1) if measure == "lcss" else np.asarray)


def wildboar(measure: str, a: Any, b: Any) -> Way | None:
    if measure not in MEASURES[:8] or (a.shape[2] > 1 and measure != "msm"):
        return None
    x, y = (np.ascontiguousarray(block.swapaxes(1, 2)) for block in (a, b))
    module = import_module("wildboar.distance._distance")
    metric = module._METRICS[measure](**EPSILON.get(measure, {}))
    return Way(
        lambda: sum(module._pairwise_distance(x, y, channel, metric, 1) for channel in range(a.shape[2])),
        {"dtw": np.sqrt, "wdtw": None, "adtw": None, "erp": None, "edr": None}.get(measure, np.asarray),
    )


def tsdistances(measure: str, a: Any, b: Any) -> Way | None:
    parameters = {"dtw": [], "wdtw": [0.05], "adtw": [1.0], "erp": [0.0], "lcss": [1.0], "msm": [], "twe": [0.001, 1.0]}
    if measure not in parameters or a.shape[2] > 1:
        return None
    function = getattr(import_module("tsdistances").tsd, measure)
    call = partial(function, a[..., 0].tolist(), b[..., 0].tolist(), 1.0, *parameters[measure], False, "cpu")
    return Way(call, None if measure == "erp" else np.asarray)


def dtaidistance(measure: str, a: Any, b: Any) -> Way | None:
    if measure != "dtw":
        return None
    compiled = import_module("dtaidistance.dtw_cc")
    if len(b) == 1:
        return Way(partial(compiled.distance, a.ravel(), b.ravel()), np.sqrt)
    both, block = np.concatenate([a, b]), ((0, len(a)), (len(a), len(a) + len(b)))
    if a.shape[2] == 1:
        return Way(partial(compiled.distance_matrix, both[..., 0], block=block), np.sqrt)
    return Way(partial(compiled.distance_matrix_ndim, both, a.shape[2], block=block), np.sqrt)


def dtw_python(measure: str, a: Any, b: Any) -> Way | None:
    if measure != "symmetric2":
        return None
    function = import_module("dtw").dtw
    return Way(lambda: function(a[0], b[0], "sqeuclidean", "symmetric2", distance_only=True).distance)


PEERS: list[Peer] = [aeon, tslearn, wildboar, tsdistances, dtaidistance, dtw_python]


def our_call(measure: str, a: Any, b: Any, isa: str | None) -> Callable[[], Any]:
    parameters: dict[str, Any] = EPSILON.get(measure, {})
    options: dict[str, Any] = {"isa": isa} if isa else {}
    if len(b) > 1:
        text = ":".join([measure.replace("_", "-"), *map(str, parameters.values())])
        return partial(sw.matrix, a, b, measure=text, independent=measure == "msm", threads=1, **options)
    if measure == "symmetric2":
        return partial(sw.dtw, a.ravel(), b.ravel(), steps="symmetric2", **options)
    return partial(getattr(sw, measure), a.ravel(), b.ravel(), **parameters, **options)


def walks(rows: int, columns: int, length: int, channels: int) -> tuple[Any, Any]:
    values = np.random.default_rng(1).normal(size=(rows + columns, length, channels)).cumsum(axis=1)
    values = (values - values.mean(axis=1, keepdims=True)) / values.std(axis=1, keepdims=True)
    return values[:rows], values[rows:]


def seconds_of(call: Callable[[], Any], first: float) -> float:
    """The best time of a call, given that of its first. Slow calls are not repeated, and quick ones are in a loop."""
    if first > 1e-3:
        return min(first, best_of(2, call).seconds) if first < 0.5 else first
    return min(repeat(call, number=200, repeat=7)) / 200


def race(measure: str, shape: tuple[int, ...], peers: list[Peer], isa: str | None) -> tuple[float, float, str]:
    """Our time, the fastest peer's, and its name."""
    a, b = walks(*shape)
    call = our_call(measure, a, b, isa)
    call()
    ours = timed(call)
    times = {}
    for peer in peers:
        if not (way := peer(measure, a, b)):
            continue
        if warm_up := peer(measure, a[:2, :20].copy(), b[:2, :20].copy()):
            warm_up.call()
        theirs = timed(way.call)
        if way.expected and not np.allclose(
            np.ravel(theirs.result), np.ravel(way.expected(ours.result)), rtol=1e-8, atol=0
        ):
            sys.exit(f"{peer.__name__} and sketchwarp differ under {measure}, for the shape {shape}")
        times[peer.__name__.replace("_", "-")] = seconds_of(way.call, theirs.seconds)
    fastest = min(times, key=times.__getitem__)
    return seconds_of(call, ours.seconds), times[fastest], fastest


def report_races(job: str, races: list[tuple[float, float, str]], target: float) -> None:
    def figure(ours: float, theirs: float, peer: str) -> str:
        return f"{theirs / ours:.1f}x {peer} ({f'{ours * 1e6:.1f} µs' if ours < 1e-4 else f'{ours * 1e3:.1f} ms'})"

    met = all(theirs >= target * ours for ours, theirs, _ in races)
    report(job, ", ".join(figure(*each) for each in races), f"{target:g}x", met)


def matrices(options: Options) -> None:
    for measure in MEASURES:
        report_races(f"Matrices, {measure}", [race(measure, shape, PEERS, options.isa) for shape in SHAPES], 20)


def soft(options: Options) -> None:
    report_races("Soft-DTW matrices", [race("soft_dtw", shape, [aeon], options.isa) for shape in SHAPES], 20)


def long(options: Options) -> None:
    for measure in [*MEASURES, "symmetric2"]:
        report_races(f"10,000 points, {measure}", [race(measure, (1, 1, 10_000, 1), PEERS, options.isa)], 8)


def short(options: Options) -> None:
    for measure in [*MEASURES, "symmetric2"]:
        report_races(f"50 points, {measure}", [race(measure, (1, 1, 50, 1), PEERS, options.isa)], 1)


if __name__ == "__main__":
    parser = command_line(__doc__)
    parser.add_argument("--isa", help="our instruction set; by default the widest")
    main(parser, matrices, soft, long, short)
