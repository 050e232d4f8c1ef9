"""Each line of the manual's table "Coming from another library"."""

import math

import numpy as np
import pytest
import sketchwarp as sw

RADII = [None, 0, 1, 4]


@pytest.fixture(params=[(30, 30), (22, 30), (30, 22)], ids=str)
def pair(request, random):
    return [random.normal(size=(length, 2)).cumsum(axis=0) for length in request.param]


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


@pytest.mark.parametrize("share", [None, 0.0, 0.05, 0.15])
def test_aeon(pair, share):
    peer = pytest.importorskip("aeon.distances")
    a, b = pair
    radius = None if share is None else math.floor(share * len(a))
    same = peer.dtw_distance(a.T.copy(), b.T.copy(), window=share) == pytest.approx(sw.dtw(a, b, window=radius))
    if share is None or len(a) == len(b):
        assert same
    elif share == 0:
        assert not same, "its band for unequal lengths is no longer different"
