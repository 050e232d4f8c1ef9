"""`train`, on pages of doodles."""

import shutil

import pytest


@pytest.fixture(scope="module")
def pages(program, tmp_path_factory):
    folder = tmp_path_factory.mktemp("doodles")
    program.run("doodles", "-o", folder / "train", "-n", 25)
    program.run("doodles", "-o", folder / "backgrounds", "-n", 4, "--without", "sun", "--seed", 2)
    program.run("doodles", "-o", folder / "test", "-n", 4, "--seed", 3)
    return folder


@pytest.fixture(scope="module")
def command(pages):
    samples = ["--positives", pages / "train/boxes.csv", "--class", "sun", "--backgrounds", pages / "backgrounds"]
    return ["train", *samples, "--window", 16, "--mirror", "--max-features", 2000, "--max-stumps", 40]


@pytest.fixture(scope="module")
def suns(program, pages, command):
    program.run(*command, "-o", pages / "suns.xml", "--threads", 1)
    return pages / "suns.xml"


def test_the_detector_finds_its_class_on_new_pages(program, pages, suns):
    (pages / "found.json").write_text(
        program.run("detect", pages / "test", "--cascade", suns, "--coco", "--class", "sun").stdout
    )
    rows = program.rows("score", "detections", pages / "test/boxes.csv", pages / "found.json", "--class", "sun")
    scores = {row["metric"]: row["value"] for row in rows}
    assert float(scores["recall"]) >= 0.6
    assert float(scores["precision"]) >= 0.6


def test_opencv_loads_the_cascade_and_gives_the_same_boxes(program, pages, suns):
    cv2 = pytest.importorskip("cv2")
    page = pages / "test/page-001.png"
    expected = cv2.CascadeClassifier(str(suns)).detectMultiScale(cv2.imread(str(page)), 1.1, 0)
    rows = program.rows("detect", page, "--cascade", suns, "--min-neighbours", 0)
    assert rows
    assert [[int(row[name]) for name in ("x", "y", "width", "height")] for row in rows] == sorted(expected.tolist())


def test_the_same_command_resumes_to_the_same_file(program, command, suns, tmp_path):
    output = tmp_path / "resumed.xml"
    first, second = program.rows(*command, "-o", output, "--stages", 2, "--threads", 1)
    assert float(second["F"]) == pytest.approx(float(first["f"]) * float(second["f"]))
    notes = program.run(*command, "-o", output, "--threads", 2).stderr
    assert "resuming after stage 2" in notes
    assert "stopped early: the backgrounds ran out" in notes
    assert output.read_bytes() == suns.read_bytes()


def test_another_file_is_replaced_only_on_request(program, command, suns, tmp_path):
    output = shutil.copy(suns, tmp_path / "earlier.xml")
    assert "other samples or options" in program.error(*command, "-o", output, "--seed", 9)
    assert output.read_bytes() == suns.read_bytes()
    output.write_text("notes")
    assert "not a cascade" in program.error(*command, "-o", output)
    assert len(program.rows(*command, "-o", output, "--stages", 1, "--overwrite")) == 1


def test_bad_options(program, command, tmp_path):
    assert "false-alarm rate" in program.error(*command, "-o", tmp_path / "x.xml", "-f", 1, status=2)
    assert "gentle" in program.error(*command, "-o", tmp_path / "x.xml", "--boosting", "gentel", status=2)
    assert not list(tmp_path.iterdir())
