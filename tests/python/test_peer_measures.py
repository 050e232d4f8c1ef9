"""The other measures, the step patterns and the parallelogram beside the peers, as docs/elastic-peers.md maps them."""

import itertools
import math
import typing

import numpy as np
import pytest
import sketchwarp as sw
from pytest import approx

STEPS = typing.get_args(sw._arguments.Steps)
pytestmark = pytest.mark.filterwarnings("ignore:The 'window' and:FutureWarning")


def band(radius):
    """Our band as a window function of dtw-python's."""
    return lambda i, j, query_size, reference_size: (
        (j - i >= min(0, reference_size - query_size) - radius)
        & (j - i <= max(0, reference_size - query_size) + radius)
    )


@pytest.mark.parametrize("steps", STEPS)
@pytest.mark.parametrize("radius", [None, 0, 3])
@pytest.mark.parametrize(("cost", "method"), [("euclidean", "euclidean"), ("squared", "sqeuclidean")])
def test_dtw_python(pair, steps, radius, cost, method):
    peer = pytest.importorskip("dtw")
    window = {} if radius is None else {"window_type": band(radius)}
    if radius is not None and len(pair[0]) == len(pair[1]):
        window = {"window_type": "sakoechiba", "window_args": {"window_size": radius}}
    theirs = peer.dtw(*pair, dist_method=method, step_pattern=steps, **window)
    options = {"steps": steps, "cost": cost, "window": radius}
    assert sw.dtw(*pair, **options) == approx(theirs.distance)
    normalised = theirs.distance / sum(map(len, pair)) if steps == "symmetric1" else theirs.normalizedDistance
    assert sw.dtw(*pair, **options, normalised=True) == approx(normalised)
    pairs, costs = sw.path(*pair, **options)
    assert costs.sum() == approx(theirs.distance)
    # The absolute difference in one channel makes ties between paths.
    if cost == "squared" or pair[0].shape[1] > 1:
        assert np.array_equal(pairs.T, [theirs.index1, theirs.index2])


@pytest.mark.parametrize("steps", STEPS[2:])
def test_dtw_python_finds_no_path_where_we_find_none(steps, random):
    peer = pytest.importorskip("dtw")
    series = [random.normal(size=length) for length in range(1, 12)]
    distances = sw.matrix(series, steps=steps, cost="euclidean")
    assert np.isinf(distances).any()
    for (i, a), (j, b) in itertools.product(enumerate(series), repeat=2):
        if distances[i, j] < math.inf:
            assert distances[i, j] == approx(peer.dtw(a, b, step_pattern=steps, distance_only=True).distance)
            continue
        with pytest.raises(ValueError, match="No warping path"):
            peer.dtw(a, b, step_pattern=steps, distance_only=True)
        for call in sw.dtw, sw.path:
            with pytest.raises(sw.Error, match="no path"):
                call(a, b, steps=steps)


def cells_on_paths(allowed):
    """Those of the allowed cells that lie on a path from corner to corner."""

    def reached(cells):
        found = np.zeros(np.add(cells.shape, 1), bool)
        found[0, 0] = True
        for i, j in np.argwhere(cells):
            found[i + 1, j + 1] = found[i : i + 2, j : j + 2].any()
        return found[1:, 1:]

    return reached(allowed) & np.flip(reached(np.flip(allowed)))


def our_cells(m, n, window):
    """Those that lie on a path, as the distances show them.

    Put a spike at point i of one series of zeros, and at point j of another. Turning one spike over raises the cost
    of the cell (i, j) and of no other. Every path counts in soft-DTW, so that rises if the cell is on a path.
    """
    options = {"measure": "soft-dtw", "window": window}
    return sw.matrix(np.eye(m), np.eye(n), **options) + 1e-11 < sw.matrix(np.eye(m), -np.eye(n), **options)


@pytest.mark.parametrize("slope", [1.2, 1.5, 2, 3])
def test_the_parallelogram_is_tslearns_cell_for_cell(slope):
    peer = pytest.importorskip("tslearn.metrics")
    for m, n in itertools.product([2, 3, 6, 7, 10, 13, 18], repeat=2):
        try:
            theirs = cells_on_paths(peer.itakura_mask(m, n, float(slope)))
        except RuntimeWarning:
            theirs = np.zeros((m, n), bool)
        assert np.array_equal(our_cells(m, n, f"itakura:{slope}"), theirs), (m, n)


@pytest.mark.parametrize(
    ("window", "region"),
    [
        (None, {}),
        (0, {"global_constraint": "sakoe_chiba", "sakoe_chiba_radius": 0}),
        (3, {"global_constraint": "sakoe_chiba", "sakoe_chiba_radius": 3}),
        ("itakura", {"global_constraint": "itakura", "itakura_max_slope": 2.0}),
    ],
)
def test_tslearn(pair, window, region):
    peer = pytest.importorskip("tslearn.metrics")
    assert sw.dtw(*pair, window=window) == approx(peer.dtw(*pair, **region) ** 2)
    assert sw.frechet(*pair, window=window) == approx(peer.frechet(*pair, **region))
    for gamma in 0.01, 2.0:
        assert sw.soft_dtw(*pair, gamma=gamma, window=window) == approx(peer.soft_dtw(*pair, gamma, **region))
        divergence = peer.soft_dtw_normalized(*pair, gamma, **region)
        assert sw.soft_dtw_divergence(*pair, gamma=gamma, window=window) == approx(divergence)
    if window != "itakura":
        assert sw.lcss(*pair, epsilon=0.9, window=window) == approx(1 - peer.lcss(*pair, 0.9, **region))


AEON = {
    "wdtw:0.2": {"g": 0.2},
    "adtw:0.3": {"warp_penalty": 0.3},
    "erp:0.5": {"g": 0.5},
    "lcss:0.9": {"epsilon": 0.9},
    "edr:0.9": {"epsilon": 0.9},
    "msm:0.3": {"c": 0.3},
    "twe:0.1:0.5": {"nu": 0.1, "lmbda": 0.5},
}


@pytest.fixture
def aeon():
    peer = pytest.importorskip("aeon.distances")
    pytest.importorskip("aeon", minversion="1.7")

    def distance(name, a, b, **options):
        a, b = (np.array(series, float).reshape(len(series), -1).T.copy() for series in (a, b))
        return getattr(peer, f"{name}_distance")(a, b, **options)

    return distance


@pytest.mark.parametrize("measure", AEON)
def test_aeon(aeon, pair, measure):
    a, b = pair
    name = measure.split(":")[0]
    assert sw.peers.Aeon._MEASURES[name][1] == list(AEON[measure])
    for radius in [None, 1, 4] if len(a) == len(b) else [None]:
        options = AEON[measure] | {"window": radius and (radius + 0.5) / len(a)}
        ours = sw.dtw(a, b, measure=measure, window=radius, independent=name == "msm")
        assert ours == approx(aeon(name, a, b, **options))
        alone = sum(aeon(name, x, y, **options) for x, y in zip(a.T, b.T, strict=True))
        assert sw.dtw(a, b, measure=measure, window=radius, independent=True) == approx(alone)


def test_where_aeon_differs(aeon, random):
    walks = random.normal(size=(2, 12, 2)).cumsum(axis=1)
    dependent = aeon("msm", *walks, window=None, independent=False, c=1.0)
    assert all(sw.msm(*walks, cost=cost) != approx(dependent) for cost in ("squared", "euclidean"))
    a, b = [0, 0.1, 0.3, 0.2], [0, 0.2, 0.2, 0.1]
    assert sw.soft_dtw(a, b) == approx(-aeon("soft_dtw", a, b, window=None))
    assert sw.soft_dtw(a, a) < 0 == aeon("soft_dtw", a, a, window=None)
    assert sw.edr([0], [1], epsilon=1) == 0 == aeon("edr", [0], [1], epsilon=math.nextafter(1, 2), window=None)
    assert aeon("edr", [0], [1], epsilon=1.0, window=None) == 1
    assert sw.lcss([0, 5, 0], [0, 9, 0], window=0) == approx(1 / 3)
    assert aeon("lcss", [0, 5, 0], [0, 9, 0], epsilon=1.0, window=0.0) == approx(2 / 3)


@pytest.fixture
def wildboar():
    """Its `pairwise_distance` without the checks, which need an older scikit-learn than aeon does."""
    peer = pytest.importorskip("wildboar.distance._distance")

    def distance(name, a, b, **parameters):
        a, b = (np.array(series, float).reshape(1, 1, -1) for series in (a, b))
        return peer._pairwise_distance(a, b, 0, peer._METRICS[name](**parameters), 1).item()

    return distance


def test_wildboar(wildboar, pair):
    for a, b in zip(*(series.T for series in pair), strict=True):
        assert sw.dtw(a, b) == approx(wildboar("dtw", a, b) ** 2)
        assert sw.lcss(a, b, epsilon=0.4) == approx(wildboar("lcss", a, b, epsilon=0.4))
        assert sw.msm(a, b, s=0.3) == approx(wildboar("msm", a, b, c=0.3))
        assert sw.twe(a, b, nu=0.1, lambda_=0.5) == approx(wildboar("twe", a, b, stiffness=0.1, penalty=0.5))


def test_where_wildboar_differs(wildboar):
    a, b = [0, 5, 5], [0, 1, 5]
    assert sw.wdtw(b, a, g=1) == sw.wdtw(a, b, g=1) == approx(wildboar("wdtw", b, a, g=1) ** 2)
    assert wildboar("wdtw", a, b, g=1) < wildboar("wdtw", b, a, g=1)
    assert [sw.adtw(a, b), wildboar("adtw", b, a) ** 2, wildboar("adtw", a, b) ** 2] == approx([3, 3, 2])
    assert [sw.erp([1, 5, 5], [5, 5, 0]), wildboar("erp", [1, 5, 5], [5, 5, 0])] == [1, 9]
    assert sw.edr([9, 1, 2], [1, 2, 7], epsilon=0.25) == approx(2 / 3)
    assert wildboar("edr", [9, 1, 2], [1, 2, 7], epsilon=0.25) == approx(1 / 3)
