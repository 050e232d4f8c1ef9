"""`sketchwarp.find`, against `dtw` on every window and against the program."""

import os
import signal
import threading
import tracemalloc

import numpy as np
import pytest
import sketchwarp as sw

pytestmark = pytest.mark.filterwarnings("ignore::sketchwarp.Note")


@pytest.fixture
def walk(random):
    return random.normal(size=(300, 2)).cumsum(axis=0)


@pytest.mark.parametrize(
    "options",
    [{}, {"features": "raw", "window": None}, {"measure": "msm", "window": 1}, {"weights": [1, 3], "cost": "mean-abs"}],
    ids=str,
)
def test_the_best_match_is_the_nearest_window(walk, options):
    recording, pattern = walk[:280], walk[280:]
    usual = {"features": "znorm", "window": "10%"}
    distances = [sw.dtw(pattern, recording[start : start + 20], **usual | options) for start in range(261)]
    found = sw.find(recording, pattern, **options)
    assert (found.start.tolist(), found.distance.tolist()) == ([np.argmin(distances)], [min(distances)])
    assert list(found.columns()) == ["query", "rank", "series", "start", "end", "distance"]


def test_lists_hold_several_and_nan_is_a_gap(walk):
    whole = walk[:, 0]
    broken = whole.copy()
    broken[105] = np.nan
    found = sw.find([broken, whole[50:].tolist()], [whole[100:120], whole[200:230]], cutoff=0)
    assert np.column_stack([found.query, found.rank, found.series, found.start, found.end]).tolist() == [
        [0, 1, 1, 50, 70],
        [1, 1, 0, 200, 230],
        [1, 2, 1, 150, 180],
    ]
    assert found.gaps == 1
    assert len(sw.find(whole, [0, 1, 0, 5], cutoff=0)) == 0


def test_a_free_length_and_transposed_arrays(walk):
    found = sw.find([9, 9, 1, 2, 2, 2, 3, 9], [1, 2, 3], length="free")
    assert (found.start[0], found.end[0], found.distance[0]) == (2, 7, 0)
    assert sw.find(walk.T, walk[40:60].T, axes="channels,points").start[0] == 40


def test_frames_are_paired_by_name_and_give_times(walk):
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame(walk, pd.date_range("2024-01-01", periods=300, freq="250ms"), ["a", "b"])
    frame.iloc[7, 0] = np.nan
    found = sw.find(frame, frame.iloc[41:60][["b", "a"]])
    assert (found.start[0], found.distance[0], found.gaps) == (41, 0, 1)
    assert (found.first_time[0], found.last_time[0]) == (frame.index[41], frame.index[59])
    assert sw.find(frame["b"], walk[41:60, 1]).first_time[0] == frame.index[41]
    assert sw.find(frame, sw.read(frame.iloc[41:60][["b", "a"]]), channels=["a", "b"]).distance[0] == 0

    people = pd.DataFrame({"subject": ["x"] * 100 + ["y"] * 200, "v": walk[:, 0]})
    found = sw.find(people, walk[130:150, 0])
    assert (found.id[0], found.start[0], found.first_time) == ("y", 30, None)


def test_a_data_set_does_not_lose_a_jump_in_silence(tmp_path):
    (tmp_path / "hole.csv").write_text("time,v\n0,1\n1,1\n2,2\n90,7\n91,1\n")
    with pytest.warns(sw.Note, match="from 2 to 90; the times are not kept"):
        data = sw.read(tmp_path / "hole.csv")
    assert [len(sw.find(one, [2, 7], features="raw", cutoff=0)) for one in (data, tmp_path / "hole.csv")] == [1, 0]


@pytest.mark.parametrize("times", [["1", "2", "3"], ["2024-01-01", "2024-01-02", "2024-01-03"]])
def test_empty_rows_of_a_frame_are_as_in_its_file(tmp_path, times):
    pd = pytest.importorskip("pandas")
    path = tmp_path / "a.csv"
    path.write_text("time,v\n,\n{},1\n,\n{},5\n{},2\n,\n,\n".format(*times))
    with pytest.warns(sw.Note, match="do not count the empty rows"):
        assert sw.read(pd.read_csv(path))[0].tolist() == sw.read(path)[0].tolist()
    assert sw.find(pd.read_csv(path), [5, 2]).start[0] == sw.find(path, [5, 2]).start[0] == 1
    assert sw.find(pd.read_csv(path)[["v"]], [5, 2]).start[0] == 3


def test_paths_and_data_sets_give_what_the_program_does(walk, program, tmp_path):
    np.savetxt(tmp_path / "a.csv", walk[:280], delimiter=",", header="a,b", comments="")
    np.savetxt(tmp_path / "p.csv", walk[280:, ::-1], delimiter=",", header="b,a", comments="")
    rows = program("find", "a.csv", "p.csv", "-k", 4)
    for recordings in (tmp_path / "a.csv", sw.read(tmp_path / "a.csv")):
        found = sw.find(recordings, tmp_path / "p.csv", 4)
        assert found.start.tolist() == [int(row["start"]) for row in rows]
        assert found.distance.tolist() == [float(row["distance"]) for row in rows]


@pytest.mark.parametrize(
    ("recordings", "patterns", "options", "cause"),
    [
        ([1, 2], [1, 2, 3], {}, "has only 2"),
        ([1, 2, 3], [1, np.nan, 3], {}, "NaN"),
        (np.ones((9, 2)), [1, 2], {}, "recording 0 has 2 dimensions"),
        ([], [1, 2], {}, "no recordings"),
        ([1, 2, 3], [1, 2], {"k": -1}, "whole number"),
        ([1, 2, 3], [1, 2], {"length": "loose"}, "fixed"),
        ([1, 2, 3], [1, 2], {"channels": "1"}, "channels"),
    ],
)
def test_bad_input_is_refused(recordings, patterns, options, cause):
    with pytest.raises(sw.Error, match=cause):
        sw.find(recordings, patterns, **options)


def test_an_array_is_not_copied(random):
    recording = random.normal(size=100_000).cumsum()
    tracemalloc.start()
    sw.find(recording, recording[:16])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < recording.nbytes / 10


def test_ctrl_c_stops_a_long_search(random):
    recording = random.normal(size=1_000_000)
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        sw.find(recording, random.normal(size=300), measure="msm", window=None)
