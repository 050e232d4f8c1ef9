"""What the commands make of people's tables: ids, channels paired by name, labels, and what is said of each column."""

import csv

import numpy as np
import pytest

WALKS = "recording_id,timestamp_ms,age,ax,ay,remark,label\n" + "".join(
    f"{name},{start + 100 * i},{age},{level + i},{level - i},fine,{label}\n"
    for name, start, age, level, label in [("=r1", 1000, 30, 0, "slow"), ("r2", 9000, 70, 5, "fast")]
    for i in range(3)
)


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
        return tmp_path / name

    return write


def distances(program, *arguments):
    return [[float(cell) for cell in line.split(",")] for line in program.run("matrix", *arguments).stdout.split()]


def test_every_column_is_accounted_for(program, write):
    result = program.run("matrix", write("a.csv", WALKS))
    assert result.stderr.splitlines()[0].endswith(
        "a.csv: 2 series; channels: 'ax', 'ay'; clock: 'timestamp_ms'; id: 'recording_id'; label: 'label'; "
        "left out, as constant within each series: 'age'; left out, as text: 'remark'"
    )
    assert result.stdout == "0,150\n150,0\n"


@pytest.mark.parametrize("days", [("EWR-1", "EWR-2"), (1, 2)])
def test_a_day_that_is_called_an_id_parts_the_series(program, write, days):
    rows = [f"{day},2013-01-0{d + 1}T0{h}:00:00Z,{d},{h},winter\n" for d, day in enumerate(days) for h in range(3)]
    table = write("a.csv", "day_id,time_hour,temp,wind,label\n" + "".join(rows))
    result = program.run("matrix", table, table, "--channels", "temp,wind")
    assert result.stdout == "0,3\n3,0\n"
    assert "by position" not in result.stderr


def test_ids_come_back_with_neighbours_and_predictions(program, write, tmp_path):
    references = write("a.csv", WALKS)
    queries = write("b.csv", "id,t,ay,ax\nq,1,4,6\nq,0,5,5\nq,2,3,7\n")
    rows = program.rows("search", references, queries, "-k", 2)
    assert [(row["query_id"], row["id"], row["distance"]) for row in rows] == [("q", "r2", "0"), ("q", "'=r1", "150")]
    (row,) = program.rows("classify", references, queries, "-k", 1, "--predictions", tmp_path / "p.csv")
    assert (row["id"], row["predicted"]) == ("q", "fast")
    (row,) = csv.DictReader((tmp_path / "p.csv").read_text().splitlines())
    assert (row["id"], row["predicted"]) == ("q", "fast")


def test_a_file_of_a_folder_is_known_by_its_name(program, write, tmp_path):
    write("takes/flat.csv", "time,u,v,serial\n0,1,5,111\n1,2,5,111\n")
    write("takes/rising.csv", "time,v,u\n0,5,1\n1,8,2\n")
    write("takes/license plate.csv", "time,v,u\n0,0,1\n1,0,2\n")
    rows = program.rows("search", tmp_path / "takes", tmp_path / "takes/flat.csv", "-k", 3)
    assert [(row["id"], row["distance"]) for row in rows] == [
        ("flat.csv", "0"),
        ("rising.csv", "9"),
        ("license plate.csv", "50"),
    ]


def test_channels_that_only_partly_agree_are_asked_about(program, write):
    first, other = write("a.csv", "t,ax,ay\n0,1,2\n1,3,4\n"), write("b.csv", "t,ay,gx\n0,2,1\n1,4,3\n")
    assert "--channels" in program.error("matrix", first, other)
    assert "--channels" in program.error("matrix", first, write("c.csv", "t,ax (g),ay (g)\n0,1,2\n1,3,4\n"))
    assert "--channels" in program.error("matrix", first, write("d.csv", "t,v,u\n0,2,1\n1,4,3\n"))
    assert distances(program, first, other, "--channels", "ay") == [[0]]
    assert distances(
        program, first, write("e.ts", "@data\n2,4:7,7:1,3\n"), "--channels", "ax,ay", "--channels", "3,1"
    ) == [[0]]
    assert distances(program, first, other, "--channels", "ax,ay", "--channels", "gx,ay") == [[0]]


def test_an_option_given_once_applies_where_it_makes_sense(program, write):
    named = write("a.csv", "sport,t1,t2\n7,1,2\n8,5,6\n")
    (row,) = program.rows(
        "search",
        write("c.csv", "label,t1,t2\n7,1,2\n8,5,6\n"),
        write("b.csv", "5,6\n"),
        "-k",
        1,
        "--label-column",
        "none",
    )
    assert row["label"] == "8"
    (row,) = program.rows("search", named, write("d.csv", "id,t2,t1\nq,6,5\n"), "-k", 1, "--label-column", "sport")
    assert (row["label"], row["distance"]) == ("8", "0")


def test_convert_keeps_or_refuses(program, write, tmp_path):
    timed = write("a.csv", "id,time,v\nA,0,1\nA,50,2\n")
    refusal = program.run("convert", timed, tmp_path / "a.ts", status=1).stderr
    assert "lose the times of the points and the ids of the series" in refusal
    program.run("convert", timed, tmp_path / "a.ts", "--lossy")
    program.run("convert", write("counted.csv", "step,v\n0,1\n1,2\n"), tmp_path / "b.ts")
    assert (tmp_path / "a.ts").read_text() == (tmp_path / "b.ts").read_text()
    merged = write("c.csv", "a b,1,2\na_b,3,4\n")
    assert (
        "one class of 'a b' and 'a_b'" in program.run("convert", merged, tmp_path / "c.ts", "--lossy", status=1).stderr
    )


@pytest.mark.parametrize(
    ("references", "queries", "errors"),
    [
        (["1.1", "1.10"], ["1.10", "1.1"], 2),
        (["007", "7"], ["7", "007"], 2),
        (["1", "2.0"], ["1.0000000e+00", "2"], 0),
        (["\u00e9", "b"], ["e\u0301", "b"], 0),
        (["cat", "sit down"], ["Cat", "sit_down"], 0),
        (["cat", "Cat"], ["Cat", "cat"], 2),
        (["a", "b"], ["A", "b"], 1),
    ],
)
def test_classify_and_score_know_the_same_classes(program, score, write, references, queries, errors):
    files = [write(f"{i}.csv", f"label,t1,t2\n{a},0,0\n{b},9,9\n") for i, (a, b) in enumerate([references, queries])]
    assert int(program.rows("classify", *files, "-k", 1)[0]["errors"]) == errors
    pairs = "".join(f"{true},{predicted}\n" for true, predicted in zip(queries, references, strict=True))
    assert score("labels", write("p.csv", "true,predicted\n" + pairs))["accuracy"] == 1 - errors / 2


@pytest.mark.parametrize("order", "CF")
def test_the_axes_of_an_array_are_asked_for(program, tmp_path, order):
    array = np.asarray(np.random.default_rng(1).normal(size=(5, 100, 2)), order=order)
    np.save(tmp_path / "a.npy", array)
    assert "--axes" in program.error("info", tmp_path / "a.npy")
    program.run("convert", tmp_path / "a.npy", tmp_path / "b.npy", "--axes", "points,channels")
    assert np.array_equal(np.load(tmp_path / "b.npy"), array.swapaxes(1, 2))
    program.run("convert", tmp_path / "a.npy", tmp_path / "ours.npy", "--axes", "channels,points")
    (tmp_path / "a.labels.txt").write_text("a\n" * 5)
    assert distances(program, tmp_path / "ours.npy") == distances(program, tmp_path / "a.npy")


def test_an_array_from_python_2(program, tmp_path):
    np.save(tmp_path / "a.npy", np.array([[0, 0, 0], [1, 1, 1]]))
    (tmp_path / "a.npy").write_bytes((tmp_path / "a.npy").read_bytes().replace(b"(2, 3), }  ", b"(2L, 3L), }"))
    assert b"2L" in (tmp_path / "a.npy").read_bytes()
    assert distances(program, tmp_path / "a.npy") == [[0, 3], [3, 0]]


def test_configs_take_the_options_of_tables(program, write, tmp_path):
    write("a.csv", WALKS.replace("recording_id", "take").replace("label", "pace"))
    keys = 'references = "a.csv"\nqueries = "a.csv"\nid_column = "take"\nlabel_column = "pace"\nrepetitions = 1\n'
    program.run("run", write("c.toml", keys + 'channels = ["ay", "ax"]\n'), "-o", tmp_path / "out")
    (row,) = csv.DictReader((tmp_path / "out/results.csv").read_text().splitlines())
    assert (row["channels"], row["N"], row["errors"], row["total"]) == ("ay,ax", "2", "0", "2")


@pytest.mark.parametrize("window", ["1.0", "[0, 1.0]", "{ from = 0.0, to = 1.0, step = 1 }"])
def test_a_window_with_a_point_is_asked_about(program, write, window):
    assert "c.toml:2: window: a number with a point is ambiguous" in program.error(
        "run", write("c.toml", f"N = 1e2\nwindow = {window}\n"), "--dry-run"
    )


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ('"date","a"\n"7","2015-02-04 17:51:00",1\n"9","2015-02-04 17:52:00",5\n', []),
        ('"a"\n"1" 1\n"2" 5\n', ["--rows", "points"]),
        ("a,b\n0,1,3\n1,5,3\n", []),
        ("time,a\n7,1,1\n9,2,5\n", ["--header", "yes"]),
        (",a\n0,\n1,1\n2,5\n", ["--missing", "interpolate"]),
    ],
)
def test_the_names_of_rows_are_no_channel(program, write, content, options):
    result = program.run("matrix", write("a.csv", content), write("b.csv", "a\n1\n5\n"), *options)
    assert result.stdout.split() == ["0"]
    assert "channels: 'a';" in result.stderr
    assert "#1" in result.stderr


def test_a_short_header_in_doubt_names_its_remedy(program, write):
    assert "--header yes" in program.error("matrix", write("a.csv", "time,a\n7,1,1\n9,2,5\n"))
    titled = write("b.csv", "Walks\n1,5\n2,3\n")
    assert "--header yes" in program.run("matrix", titled, "--rows", "points").stderr
