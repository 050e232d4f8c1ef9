"""`find` as a user runs it, against a search of every window in NumPy."""

import csv
import gzip
import io
import os
import pty
import re
import signal
import subprocess
from datetime import datetime, timedelta

import numpy as np
import pytest

PATTERN = np.array([0, 3, 9, 4, 1, 7, 2, 8], float)
EXACT = ["--features", "raw", "--cutoff", 0]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.savetxt("pattern.txt", PATTERN)


def noise(*shape):
    return np.random.default_rng(3).integers(20, 100, shape).astype(float)


def planted(length, *starts):
    values = noise(length)
    for start in starts:
        values[start : start + len(PATTERN)] = PATTERN
    return values


def places(rows):
    return [(int(row["series"]), int(row["start"]), int(row["end"])) for row in rows]


def brute_force(recording, pattern, radius, k):
    m = len(pattern)
    windows = np.lib.stride_tricks.sliding_window_view(recording, m)
    windows = (windows - windows.mean(1, keepdims=True)) / windows.std(1, keepdims=True)
    pattern = (pattern - pattern.mean()) / pattern.std()
    sums = np.full((m + 1, m + 1, len(windows)), np.inf)
    sums[0, 0] = 0
    for i in range(m):
        for j in range(max(0, i - radius), min(m, i + radius + 1)):
            least = np.min([sums[i, j], sums[i, j + 1], sums[i + 1, j]], axis=0)
            sums[i + 1, j + 1] = (pattern[i] - windows[:, j]) ** 2 + least
    distances = np.nan_to_num(sums[m, m], nan=np.inf)
    for _ in range(k):
        start = distances.argmin()
        yield start, distances[start]
        distances[max(0, start - m + 1) : start + m] = np.inf


@pytest.mark.parametrize(("options", "radius"), [([], 2), (["--window", 0], 0), (["--window", "none"], 20)])
def test_the_matches_are_those_of_brute_force(program, options, radius):
    walk = np.random.default_rng(1).normal(size=620).cumsum()
    recording, pattern = walk[:600], walk[600:]
    recording[[100, 101, 300]] = np.nan
    np.savetxt("walk.txt", recording)
    np.savetxt("pattern.txt", pattern)
    result = program.run("find", "walk.txt", "pattern.txt", "-k", 5, *options)
    rows = list(csv.DictReader(io.StringIO(result.stdout)))
    starts, distances = zip(*brute_force(recording, pattern, radius, 5), strict=True)
    assert list(rows[0]) == ["query", "rank", "series", "start", "end", "distance"]
    assert places(rows) == [(0, start, start + 20) for start in starts]
    assert [float(row["distance"]) for row in rows] == pytest.approx(distances)
    assert "600 points, 2 gaps (3 points missing)" in result.stderr


def test_a_free_length_follows_a_slower_copy(program):
    np.savetxt("slow.txt", np.concatenate([noise(30), PATTERN[:1], PATTERN[1:-1].repeat(3), PATTERN[-1:], noise(9)]))
    assert places(program.rows("find", "slow.txt", "pattern.txt", "--length", "free")) == [(0, 30, 50)]


@pytest.mark.parametrize("dtype", ["<f8", ">f8", "<f4", "<f2", ">i2", "u1", "<i8"])
def test_an_array_is_searched_across_its_pieces(program, dtype):
    starts = [0, 32765, 39992]
    np.save("long.npy", planted(40000, *starts).astype(dtype))
    assert places(program.rows("find", "long.npy", "pattern.txt", *EXACT)) == [(0, s, s + 8) for s in starts]


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("name", ["a.npy", "a.npy.gz"])
def test_two_axes_are_recordings_or_channels(program, order, name):
    def search(array, *arguments):
        with gzip.open(name, "wb", 1) if name.endswith(".gz") else open(name, "wb") as file:
            np.save(file, np.array(array, ">i2", order=order))
        return places(program.rows("find", name, *arguments, *EXACT))

    two = np.stack([planted(34000, 7), planted(34000, 7, 32765)])
    np.savetxt("both.txt", np.stack([PATTERN, PATTERN], 1))
    assert search(two, "pattern.txt") == [(0, 7, 15), (1, 7, 15), (1, 32765, 32773)]
    assert search(two, "pattern.txt", "--limit", 1) == [(0, 7, 15)]
    assert search(two.T, "both.txt") == search(two, "both.txt", "--axes", "channels,points") == [(0, 7, 15)]
    assert search(two.T, "pattern.txt", "--channels", 2, "--channels", 1) == [(0, 7, 15), (0, 32765, 32773)]
    assert search([two + 1, two], "both.txt") == [(1, 7, 15)]


def test_a_cut_array_is_refused(program, tmp_path):
    np.save("a.npy", noise(100))
    (tmp_path / "a.npy").write_bytes((tmp_path / "a.npy").read_bytes()[:-1])
    assert "truncated" in program.error("find", "a.npy", "pattern.txt")


def test_a_pipe_longer_than_is_held_keeps_its_positions(program):
    lines = [f"{value:.0f}" for value in planted(260_000, 249_996, 259_992)]
    lines[5] = lines[255_000] = ""
    result = program.run("find", "-", "pattern.txt", *EXACT, input="\n".join(lines))
    assert result.stdout.splitlines()[1:] == ["0,1,0,249996,250004,0", "0,2,0,259992,260000,0"]
    assert "260000 points, 2 gaps" in result.stderr


def test_matches_have_times_and_ids_and_span_no_jump(program, tmp_path):
    hours = [hour + 48 * (hour >= 14) for hour in range(40)]
    times = [str(datetime(2024, 3, 1) + timedelta(hours=hour)) for hour in hours]
    values = planted(40, 2, 10, 30)
    rows = [f"{meter},{time},{value}" for meter in "pq" for time, value in zip(times, values, strict=True)]
    (tmp_path / "load.csv").write_text("\n".join(["meter_id,time,load", *rows]))
    result = program.run("find", "load.csv", "pattern.txt", *EXACT)
    found = list(csv.DictReader(io.StringIO(result.stdout)))
    assert places(found) == [(0, 2, 10), (0, 30, 38), (1, 2, 10), (1, 30, 38)]
    assert (found[3]["first_time"], found[3]["last_time"], found[3]["id"]) == (times[30], times[37], "q")
    assert "80 points, 2 gaps" in result.stderr
    assert len(program.rows("find", "load.csv", "pattern.txt", *EXACT, "--time-column", "none")) == 6


def test_a_folder_is_searched_file_by_file_and_drawn(program, tmp_path):
    (tmp_path / "days").mkdir()
    for name, header in [("mon.csv", "a,b"), ("tue.csv", "b,a")]:
        np.savetxt(f"days/{name}", noise(50, 2), delimiter=",", header=header, comments="")
    np.savetxt("days/wed.csv", noise(50, 2)[:, ::-1], delimiter=",", header="b,a", comments="")
    rows = program.rows("find", "days", "--stretch", "5:25", "--stretch", "0:9", "--cutoff", 0, "--pictures", "out")
    assert [(row["query"], row["id"], row["start"]) for row in rows] == [
        ("0", "mon.csv", "5"),
        ("0", "wed.csv", "5"),
        ("1", "mon.csv", "0"),
        ("1", "wed.csv", "0"),
    ]
    picture = (tmp_path / "out/query-1.svg").read_text()
    for caption in ["tue.csv", "a", "b", "points 0:9", f"{noise(50, 2)[:, 0].max():g}"]:
        assert f">{caption}<" in picture


def test_a_day_is_cut_by_date_and_counted_in_time_order(program, tmp_path):
    times = [str(datetime(2024, 3, 1) + timedelta(hours=hour)) for hour in range(5000)]
    rows = [f"{time},{value}" for time, value in zip(times, noise(5000), strict=True)]
    (tmp_path / "load.csv").write_text("\n".join(["time,load", *reversed(rows)]))
    result = program.run("find", "load.csv", "--stretch", "2024-03-02..2024-03-03", "--pictures", "out")
    assert result.stdout.splitlines()[1] == f"0,1,0,24,48,0,{times[24]},{times[47]}"
    assert "is the points 24:48" in result.stderr
    assert "positions count in time order" in result.stderr
    picture = (tmp_path / "out/query-0.svg").read_text()
    ticks = re.findall(r">(\d+)</text>\n<text[^>]*>(2024[^<]*)<", picture)
    assert len(ticks) == 5
    assert all(times[int(position)] == time for position, time in ticks)
    assert f">from {times[24]}<" in picture


def test_a_pattern_whose_clock_jumps_gets_a_note(program, tmp_path):
    (tmp_path / "hole.csv").write_text("time,v\n0,1\n1,5\n2,2\n90,7\n")
    assert "hole.csv: the clock takes 1 step of over 10" in program.run("find", "pattern.txt", "hole.csv").stderr


def test_one_of_several_patterns_keeps_its_number(program, tmp_path):
    np.savetxt("a.txt", planted(50, 11))
    (tmp_path / "two.csv").write_text("id,v\nx,1\nx,2\n" + "".join(f"y,{value}\n" for value in PATTERN))
    (row,) = program.rows("find", "a.txt", "two.csv", "-i", 1)
    assert (row["query"], row["query_id"], row["start"]) == ("1", "y", "11")


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["short.txt", "pattern.txt"], 1, "has only 5"),
        (["short.txt"], 2, "--stretch"),
        (["-", "--stretch", "0:2"], 2, "cannot be read twice"),
        (["-", "-"], 2, "only one input"),
        (["short.txt", "--stretch", "2"], 2, "START:END"),
        (["short.txt", "--stretch", "2024-01-01:2024-01-02"], 2, "FROM..TO"),
        (["short.txt", "--stretch", "2:9"], 2, "has 5 points"),
        (["pattern.txt", "short.txt", "--features", "derivative"], 2, "znorm"),
        (["pattern.txt", "short.txt", "--length", "free", "--window", "10%"], 2, "free"),
    ],
)
def test_what_cannot_be_done_is_refused(program, arguments, status, cause):
    np.savetxt("short.txt", noise(5))
    assert cause in program.error("find", *arguments, status=status)


def test_an_endless_pipe_shows_progress_and_stops_at_ctrl_c(program):
    terminal, its_end = pty.openpty()
    with subprocess.Popen(["seq", "inf"], stdout=subprocess.PIPE) as source:
        command = [program.path, "find", "-", "pattern.txt", "--features", "raw"]
        with subprocess.Popen(command, stdin=source.stdout, stdout=subprocess.PIPE, stderr=its_end) as search:
            os.close(its_end)
            shown = os.read(terminal, 100)
            search.send_signal(signal.SIGINT)
        source.kill()
    os.close(terminal)
    assert b"searching: " in shown
    assert search.returncode == -signal.SIGINT


def test_an_experiment_times_a_walk_and_a_recording(program, tmp_path):
    np.savetxt("mine.txt", noise(3000))
    (tmp_path / "a.toml").write_text("""
        kind = "find"
        repetitions = 1
        min_seconds = 0
        query_count = 2
        m = 16
        k = 3
        cases = [{ n = 500, length = "free" }, { recording = "mine.txt" }]
    """)
    program.run("run", "a.toml", "-o", "out")
    rows = list(csv.DictReader((tmp_path / "out/results.csv").read_text().splitlines()))
    assert {(row["n"], row["window"], row["matches"]) for row in rows} == {("500", "", "6"), ("2700", "10%", "6")}
    assert "n may be 2700" in program.run("run", "a.toml", "--dry-run", "--set", "m=400", status=1).stderr


def test_one_heartbeat_finds_the_labelled_beats(program, real_data):
    lines = (real_data / "recordings/ecg_mitdb100_beats.tsv").read_text().splitlines()
    beats = np.array([int(line.split()[0]) for line in lines])
    start, end = beats[1] - 90, beats[1] + 130
    record = real_data / "recordings/ecg_mitdb100.tsv.gz"
    rows = program.rows("find", record, "--stretch", f"{start}:{end}", "--channels", 1, "-k", 100)
    peaks = np.array([int(row["start"]) + 90 for row in rows])
    assert len(peaks) == 100
    assert np.abs(peaks[:, None] - beats).min(axis=1).max() <= 54  # The usual 150 ms, at 360 Hz.
