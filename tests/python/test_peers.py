"""DTW beside dtaidistance, tslearn and aeon, as docs/elastic-peers.md maps it."""

import math

import numpy as np
import pytest
import sketchwarp as sw

RADII = [None, 0, 1, 4]


@pytest.mark.parametrize("radius", RADII)
def test_dtaidistance(pair, radius):
    peer = pytest.importorskip("dtaidistance.dtw_ndim")
    window = None if radius is None else radius + 1
    distance = sw.dtw(*pair, window=radius)
    assert peer.distance_fast(*pair, window=window) ** 2 == pytest.approx(distance)
    euclidean = peer.distance_fast(*pair, window=window, inner_dist="euclidean")
    assert euclidean == pytest.approx(sw.dtw(*pair, window=radius, cost="euclidean"))
    for cutoff in 0.99 * distance, 1.01 * distance:
        abandoned = peer.distance_fast(*pair, window=window, max_dist=math.sqrt(cutoff))
        assert abandoned**2 == pytest.approx(sw.dtw(*pair, window=radius, cutoff=cutoff))


@pytest.mark.parametrize("radius", RADII)
def test_tslearn(pair, radius):
    peer = pytest.importorskip("tslearn.metrics")
    band = {} if radius is None else {"global_constraint": "sakoe_chiba", "sakoe_chiba_radius": radius}
    steps, distance = peer.dtw_path(*pair, **band)
    assert distance**2 == pytest.approx(sw.dtw(*pair, window=radius))
    assert np.array_equal(steps, sw.path(*pair, window=radius).pairs)


def dtw_within(allowed, a, b):
    """The plain recurrence with the squared cost, over the allowed cells alone."""
    sums = np.full((len(a) + 1, len(b) + 1), math.inf)
    sums[0, 0] = 0
    for i, j in np.argwhere(allowed):
        sums[i + 1, j + 1] = np.sum((a[i] - b[j]) ** 2) + min(sums[i, j], sums[i, j + 1], sums[i + 1, j])
    return sums[-1, -1]


@pytest.mark.parametrize("share", [None, 0.0, 0.05, 0.15])
def test_aeon(pair, share):
    peer = pytest.importorskip("aeon.distances")
    a, b = pair
    radius = None if share is None else math.floor(share * len(a))
    expected = peer.dtw_distance(a.T.copy(), b.T.copy(), window=share)
    if share is None or len(a) == len(b):
        assert sw.dtw(a, b, window=radius) == pytest.approx(expected)
        return
    # For unequal lengths aeon's band is another set of cells. Each library is exact within its own.
    i, j = np.indices((len(a), len(b)))
    ours = (j - i >= min(0, len(b) - len(a)) - radius) & (j - i <= max(0, len(b) - len(a)) + radius)
    theirs = peer.create_bounding_matrix(len(a), len(b), window=share)
    assert not np.array_equal(ours, theirs)
    assert sw.dtw(a, b, window=radius) == pytest.approx(dtw_within(ours, a, b))
    assert expected == pytest.approx(dtw_within(theirs, a, b))
