"""`detect`, with OpenCV as the oracle wherever it is installed."""

import csv
import json
import random
import shutil
import struct
import zlib
from pathlib import Path

import pytest

MODELS = sorted(Path("/usr/share/opencv4/haarcascades").glob("*.xml"))
BOX = ("x", "y", "width", "height")

# Passes windows of 8 x 8 whose lower half is clearly brighter than the upper.
EDGE_CASCADE = """<?xml version="1.0"?>
<opencv_storage><cascade>
<stageType>BOOST</stageType><featureType>HAAR</featureType><height>8</height><width>8</width>
<featureParams><maxCatCount>0</maxCatCount></featureParams>
<stages><_><stageThreshold>0.</stageThreshold><weakClassifiers>
<_><internalNodes>0 -1 0 1.5</internalNodes><leafValues>-1. 1.</leafValues></_>
</weakClassifiers></_></stages>
<features><_><rects><_>0 0 8 8 -1.</_><_>0 4 8 4 2.</_></rects></_></features>
</cascade></opencv_storage>
"""


@pytest.fixture
def cv2():
    return pytest.importorskip("cv2")


@pytest.fixture
def cascade(tmp_path):
    (tmp_path / "edge.xml").write_text(EDGE_CASCADE)
    return tmp_path / "edge.xml"


def write_edge(path):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(b"P5 20 16 255\n" + bytes(160) + bytes([200]) * 160)
    return path


def boxes_of(rows, *more):
    return sorted(tuple(int(row[name]) for name in (*BOX, *more)) for row in rows)


def opencv_boxes(cv2, model, image, scale, neighbours, **limits):
    boxes, counts = cv2.CascadeClassifier(str(model)).detectMultiScale2(image, scale, neighbours, **limits)
    return sorted((*map(int, box), int(count)) for box, count in zip(boxes, counts, strict=True))


def clouds(cv2, width, height, channels=1):
    """Smooth noise of several grains, which gets far into a cascade."""
    import numpy as np

    noise = np.random.default_rng(5)
    layers = [noise.normal(size=(height // grain, width // grain, channels)) for grain in (3, 7, 15)]
    total = sum(cv2.resize(layer, (width, height), interpolation=cv2.INTER_CUBIC) for layer in layers)
    return np.clip(128 + 35 * total, 0, 255).astype("uint8")


def first_stages(model, count, path):
    """A cascade cut short passes enough windows of noise to compare."""
    import xml.etree.ElementTree as xml

    tree = xml.parse(model)
    stages = next(tree.iter("stages"))
    del stages[count:]
    path.write_text('<?xml version="1.0"?>\n' + xml.tostring(tree.getroot(), encoding="unicode"))
    return path


@pytest.mark.parametrize("model", MODELS, ids=lambda path: path.stem)
def test_every_installed_model_gives_opencvs_boxes(program, cv2, model, tmp_path):
    image = clouds(cv2, 211, 157)
    cv2.imwrite(str(tmp_path / "clouds.png"), image)
    short = first_stages(model, 5, tmp_path / "short.xml")
    assert opencv_boxes(cv2, short, image, 1.2, 0)
    for path, neighbours in [(short, 0), (short, 1), (model, 0)]:
        rows = program.rows("detect", tmp_path, "--cascade", path, "--scale", 1.2, "--min-neighbours", neighbours)
        assert boxes_of(rows, "neighbours") == opencv_boxes(cv2, path, image, 1.2, neighbours)


@pytest.mark.parametrize("model", MODELS, ids=lambda path: path.stem)
def test_every_installed_model_gives_opencvs_boxes_on_a_colour_photograph(program, cv2, real_data, model):
    path = real_data / "vision/photos/grace_hopper.jpg"
    rows = program.rows("detect", path, "--cascade", model, "--scale", 1.3, "--min-neighbours", 0)
    assert boxes_of(rows, "neighbours") == opencv_boxes(cv2, model, cv2.imread(str(path)), 1.3, 0)


@pytest.mark.parametrize("neighbours", ["raw", "mn3"])
@pytest.mark.parametrize("scale", ["1.1", "1.25"])
@pytest.mark.parametrize("model", ["default", "alt"])
@pytest.mark.parametrize("images", ["cmu", "photos"])
def test_recorded_boxes(program, real_data, images, model, scale, neighbours):
    data = real_data / "vision"
    paths = [data / "cmu_mit/images"] if images == "cmu" else sorted(data.glob("photos/iss_*x*0.png"))
    options = [
        "--cascade",
        f"frontalface_{model}",
        "--scale",
        scale,
        "--min-neighbours",
        {"raw": 0, "mn3": 3}[neighbours],
    ]
    with (data / f"opencv_boxes/{images}_{model}_{scale}_{neighbours}.csv").open() as file:
        expected = sorted(tuple(row.values()) for row in csv.DictReader(file))
    assert sorted(tuple(row.values())[:6] for row in program.rows("detect", *paths, *options)) == expected


def test_odd_sizes_limits_and_colour_match_opencv(program, cv2, cascade, tmp_path):
    cascade.write_text(EDGE_CASCADE.replace("1.5<", "0.8<"))
    chance = random.Random(1)
    scene = clouds(cv2, 300, 300, channels=3)
    found = 0
    for _ in range(40):
        image = scene[: chance.randint(6, 300), : chance.choice([chance.randint(6, 40), chance.randint(40, 300)])]
        cv2.imwrite(str(tmp_path / "part.ppm"), image)
        scale, neighbours = chance.choice([1.05, 1.3, 2]), chance.randint(0, 4)
        least, most = chance.choice([(0, 0), (0, 0), (12, 0), (0, 20), (21, 21), (500, 0)])
        options = [
            "--scale",
            scale,
            "--min-neighbours",
            neighbours,
            "--min-size",
            least,
            "--max-size",
            f"{most}x{most}",
        ]
        rows = program.rows("detect", tmp_path / "part.ppm", "--cascade", cascade, *options)
        limits = {"minSize": (least, least), "maxSize": (most, most)}
        assert boxes_of(rows, "neighbours") == opencv_boxes(cv2, cascade, image, scale, neighbours, **limits)
        found += len(rows)
    assert found > 1000


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_jpeg_is_turned_as_opencv_turns_it(program, cv2, cascade, tmp_path, orientation):
    order, mark = (">", b"MM") if orientation % 2 else ("<", b"II")
    exif = b"Exif\0\0" + mark + struct.pack(order + "HIHHHIHHI", 42, 8, 1, 274, 3, 1, orientation, 0, 0)
    jpeg = cv2.imencode(".jpg", clouds(cv2, 45, 30, channels=3))[1].tobytes()
    path = tmp_path / "photo.jpg"
    path.write_bytes(jpeg[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + jpeg[2:])
    program.run("detect", path, "--cascade", cascade, "--min-neighbours", 999, "--pictures", tmp_path / "out")
    upright = cv2.imread(str(path))
    assert upright.shape[:2] == ((45, 30) if orientation > 4 else (30, 45))
    assert (cv2.imread(str(tmp_path / "out/photo.png")) == upright).all()


def test_a_cut_jpeg_is_an_error(program, cv2, cascade, tmp_path):
    jpeg = cv2.imencode(".jpg", clouds(cv2, 90, 90))[1].tobytes()
    (tmp_path / "cut.jpg").write_bytes(jpeg[: len(jpeg) // 2])
    assert "cut.jpg: cannot decode the JPEG" in program.error("detect", tmp_path / "cut.jpg", "--cascade", cascade)


def test_bad_images_do_not_stop_a_batch(program, cascade, tmp_path):
    header = b"IHDR" + struct.pack(">IIBBBBB", 100_000, 100_000, 8, 0, 0, 0, 0)
    chunk = struct.pack(">I", 13) + header + struct.pack(">I", zlib.crc32(header))
    (tmp_path / "a-huge.png").write_bytes(b"\x89PNG\r\n\x1a\n" + chunk + b"\0\0\0\1IDAT")
    (tmp_path / "b-text.jpg").write_text("not an image")
    write_edge(tmp_path / "c-good.PGM")
    result = program.run("detect", tmp_path, tmp_path / "missing.png", "--cascade", cascade, status=1)
    assert result.stdout.splitlines()[1].startswith("c-good.PGM,")
    huge, text, missing, summary = result.stderr.splitlines()
    assert "a-huge.png: 100000 x 100000 pixels are more than the limit" in huge
    assert "b-text.jpg: not a PNG, JPEG or PNM image" in text
    assert "missing.png" in missing
    assert summary.endswith("3 of 4 images failed")


def test_bad_models_and_options(program, cascade, tmp_path):
    image = write_edge(tmp_path / "edge.pgm")
    assert "at least 1.001" in program.error("detect", image, "--scale", 1, status=2)
    assert "above the greatest" in program.error("detect", image, "--min-size", 40, "--max-size", 30, status=2)
    assert "no such file" in program.error("detect", image, "--cascade", "unicorn")
    cascade.write_text(EDGE_CASCADE.replace("HAAR", "LBP"))
    assert "edge.xml: line 3: the cascade has LBP features" in program.error("detect", image, "--cascade", cascade)


def test_a_model_is_found_by_name(program, cascade, tmp_path):
    shutil.copy(cascade, tmp_path / "haarcascade_frontalface_default.xml")
    image = write_edge(tmp_path / "edge.pgm")
    rows = program.rows("detect", image, env={"SKETCHWARP_CASCADES": str(tmp_path)})
    assert rows and rows == program.rows("detect", image, "--cascade", cascade)


def test_coco_output_holds_the_same_boxes_and_can_be_scored(program, cascade, tmp_path):
    image = write_edge(tmp_path / 'a "b".pgm')
    table = program.run("detect", image, "--cascade", cascade).stdout
    text = program.run("detect", image, "--cascade", cascade, "--coco").stdout
    coco = json.loads(text)
    assert coco["images"] == [{"id": 1, "file_name": 'a "b".pgm', "width": 20, "height": 16}]
    assert [tuple(entry["bbox"]) for entry in coco["annotations"]] == boxes_of(csv.DictReader(table.splitlines()))
    (tmp_path / "truth.csv").write_text(table)
    (tmp_path / "found.json").write_text(text)
    scores = program.rows("score", "detections", tmp_path / "truth.csv", tmp_path / "found.json")
    assert {row["metric"]: row["value"] for row in scores}["recall"] == "1"


def test_pictures_replace_neither_inputs_nor_each_other(program, cascade, tmp_path):
    first, second = write_edge(tmp_path / "a/edge.png"), write_edge(tmp_path / "b/edge.png")
    original = first.read_bytes()
    rows = program.rows("detect", first, second, "--cascade", cascade, "--pictures", tmp_path / "a")
    assert {row["image"] for row in rows} == {str(first), str(second)}
    assert first.read_bytes() == original
    assert sorted(path.name for path in first.parent.iterdir()) == ["edge-2.png", "edge-3.png", "edge.png"]
