"""generate, classify, tune and the pictures."""

import csv
import json
import re
import subprocess
from xml.etree import ElementTree

import pytest

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(scope="module")
def sketches(program, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sketches")
    program.run("generate", "-n", 400, "-o", folder / "references.txt")
    program.run("generate", "-n", 100, "--seed", 2, "-o", folder / "tests.txt")
    return folder / "references.txt", folder / "tests.txt"


def errors(program, *arguments):
    return [int(row["errors"]) for row in program.rows("classify", *arguments)]


def captions(path):
    return [text.text for text in ElementTree.parse(path).iter(f"{SVG}text")]


def write_drawings(path, *labels):
    lines = [
        {"drawing": [[[0, 9, i], [0, 1, 5]]]} | ({"word": label} if label else {}) for i, label in enumerate(labels)
    ]
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def test_generate_prints_what_it_would_write(program, sketches, tmp_path):
    log = tmp_path / "log"
    log.write_text("earlier\n")
    with log.open("a") as appended:
        subprocess.run([program.path, "generate", "-n", "400"], stdout=appended, check=True)
    assert log.read_text() == "earlier\n" + sketches[0].read_text()


def test_generate_refuses_a_format_without_strokes(program, tmp_path):
    assert "convert --lossy" in program.error("generate", "-o", tmp_path / "a.npy", status=2)


def test_generated_ndjson_is_the_same_data_with_names(program, sketches, tmp_path):
    named = tmp_path / "named.ndjson"
    program.run("generate", "-n", 400, "-o", named)
    assert json.loads(named.read_text().splitlines()[0])["word"] == "tree"
    assert errors(program, named, sketches[1], "-k", "1,4") == errors(program, *sketches, "-k", "1,4")


def test_several_k_give_what_separate_runs_do(program, sketches):
    assert errors(program, *sketches, "-k", "7,1,3") == [errors(program, *sketches, "-k", k)[0] for k in (7, 1, 3)]


def test_sketch_features_remove_a_third_of_the_errors(program, sketches, tmp_path):
    program.run("generate", "--seed", 3, "-o", tmp_path / "more.txt")
    files = tmp_path / "more.txt", sketches[0]
    (raw,), (sketch,) = (errors(program, *files, "--features", name) for name in ("raw", "sketch"))
    assert 0 < sketch < raw * 2 / 3


def test_predictions_agree_with_the_count_and_can_be_scored(program, sketches, tmp_path):
    path = tmp_path / "predictions.csv"
    (count,) = errors(program, *sketches, "--vote", "weighted", "--predictions", path)
    header, *rows = csv.reader(path.read_text().splitlines())
    assert header == ["true", "predicted", *(f"score_for_{label}" for label in range(10))]
    assert sum(row[0] != row[1] for row in rows) == count
    for _, predicted, *scores in rows:
        shares = list(map(float, scores))
        assert sum(shares) == pytest.approx(1)
        assert shares.index(max(shares)) == int(predicted)
    scores = {row["metric"]: row["value"] for row in program.rows("score", "labels", path)}
    assert float(scores["accuracy"]) == pytest.approx(1 - count / 100)


def test_unlabelled_tests_are_classified_but_not_counted(program, tmp_path):
    references = write_drawings(tmp_path / "references.ndjson", "cat", "dog")
    rows = program.rows("classify", references, write_drawings(tmp_path / "mine.ndjson", None, None), "-k", 1)
    assert [(row["query"], row["predicted"]) for row in rows] == [("0", "cat"), ("1", "dog")]

    (tmp_path / "references.ts").write_text("@classLabel true a b\n@data\n1,2:a\n5,6:b\n")
    (tmp_path / "bare.ts").write_text("@classLabel false\n@data\n1,2\n")
    assert "no label" in program.error("classify", tmp_path / "bare.ts", tmp_path / "references.ts", "-k", 1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-k", "3,0"], "at least 1"),
        (["-k", 401], "400 references"),
        (["-k", "1,3", "--predictions", "unwritten.csv"], "one k"),
        (["--vote", "loud"], "weighted"),
        (["--features", "skech"], "sketch"),
        (["--picture-format", "gif"], "png"),
    ],
)
def test_bad_usage_names_its_cause(program, sketches, arguments, cause):
    assert cause in program.error("classify", *sketches, *arguments, status=2)


def test_predictions_never_replace_an_input(program, sketches):
    for path in sketches:
        before = path.read_bytes()
        assert "input" in program.error("classify", *sketches, "--predictions", path, status=2)
        assert path.read_bytes() == before


def test_the_gallery_has_a_row_for_each_mistake(program, sketches, tmp_path):
    (count,) = errors(program, *sketches, "-k", 3, "--pictures", tmp_path)
    texts = captions(tmp_path / "mistakes.svg")
    assert texts[0] == f"{count} of 100 wrong at k = 3"
    assert sum(" as " in text for text in texts) == count
    assert not texts[1].isdigit()
    assert len(texts) == 1 + count * 4 * 2
    assert len(list(tmp_path.glob("confusion*.png"))) == 1


def test_search_pictures_show_the_neighbours_and_keep_labels_as_text(program, tmp_path):
    data = write_drawings(tmp_path / "data.ndjson", "<b>&\"'", "é" * 40, "plain")
    program.run("search", data, data, "-k", 2, "-i", 1, "--pictures", tmp_path / "out")
    (picture,) = (tmp_path / "out").iterdir()
    assert picture.name == "query-1.svg"
    cut = "é" * 16 + ".."
    assert captions(picture)[1:] == [cut, "query 1", cut, "#1: 0", "<b>&\"'", "#0: 0.5"]


def test_pictures_come_as_pixels_too(program, sketches, tmp_path):
    for ending in ("png", "ppm"):
        program.run("search", *sketches, "-i", 0, "--pictures", tmp_path, "--picture-format", ending)
    header = re.match(rb"P6\s(\d+)\s(\d+)\s255\s", (tmp_path / "query-0.ppm").read_bytes())
    pixels = header.string[header.end() :]
    assert 0.01 < sum(value < 100 for value in pixels) / len(pixels) < 0.2
    assert (tmp_path / "query-0.png").read_bytes()[16:24] == b"".join(
        int(n).to_bytes(4, "big") for n in header.groups()
    )


def test_the_alignment_shows_the_window_and_the_path(program, tmp_path):
    (tmp_path / "a.ts").write_text("@classLabel false\n@data\n0,3,0,0\n")
    (tmp_path / "b.ts").write_text("@classLabel false\n@data\n0,0,3,0\n")
    program.run("distance", tmp_path / "a.ts", tmp_path / "b.ts", "--window", 1, "--picture", tmp_path / "pair.svg")
    picture = ElementTree.parse(tmp_path / "pair.svg")
    cells = [rect.get("fill") for rect in picture.iter(f"{SVG}rect")][-16:]
    shades = {"#ffffff": ".", "#083a75": "#"}
    assert "".join(shades.get(fill, " ") for fill in cells) == "..  " + "##. " + " .#." + "  #."
    *_, path = picture.iter(f"{SVG}path")
    assert path.get("d").count(",") == 5


def test_tune_tries_every_window_and_marks_the_first_best(program, sketches, tmp_path):
    rows = program.rows("tune", sketches[1], "--plot", tmp_path / "tuning.svg")
    assert [(row["window"], row["k"]) for row in rows] == [(f"{p}%", k) for p in range(101) for k in "1357"]
    best = min(rows, key=lambda row: int(row["errors"]))
    assert [row for row in rows if row["best"] == "1"] == [best]
    assert f"window {best['window']} and k = {best['k']}" in (tmp_path / "tuning.svg").read_text()
    assert program.rows("tune", sketches[1], "--window", "7%", "-k", 3)[0]["errors"] == rows[7 * 4 + 1]["errors"]
    assert [row["window"] for row in program.rows("tune", sketches[1], "--window", "none")] == ["none"] * 4


@pytest.mark.parametrize(
    ("name", "published", "most"), [("trainingset", [87, 83, 93], 45), ("trainingsetverylarge", [40, 44, 47], 20)]
)
def test_the_course_files(program, real_data, name, published, most):
    files = real_data / f"course/{name}.txt", real_data / "course/testset.txt"
    assert errors(program, *files, "-k", "1,3,7") == published
    tuned = program.rows("tune", files[0], "--features", "sketch", "--window", "none")
    (k,) = (row["k"] for row in tuned if row["best"] == "1")
    assert errors(program, *files, "--features", "sketch", "-k", k)[0] <= most


@pytest.mark.parametrize(("name", "window"), [("OSULeaf", "7%"), ("CBF", "11%"), ("SyntheticControl", "6%")])
def test_tune_finds_the_windows_of_the_ucr_table(program, real_data, name, window):
    rows = program.rows("tune", real_data / f"ucr/{name}/{name}_TRAIN.tsv", "-k", 1)
    assert [row["window"] for row in rows if row["best"] == "1"] == [window]
