"""Images, detection and the scores, against the program and scikit-learn."""

import numpy as np
import pytest
import sketchwarp as sw

# One stump, which accepts a window whose right half is much brighter than its left.
CASCADE = """<?xml version="1.0"?><opencv_storage><cascade>
<stageType>BOOST</stageType><featureType>HAAR</featureType><height>12</height><width>12</width>
<stages><_><stageThreshold>0</stageThreshold><weakClassifiers>
<_><internalNodes>0 -1 0 {threshold}</internalNodes><leafValues>-1 1</leafValues></_>
</weakClassifiers></_></stages>
<features><_><rects><_>1 1 10 10 -1</_><_>6 1 5 10 2</_></rects></_></features>
</cascade></opencv_storage>"""


@pytest.fixture
def scene(tmp_path):
    image = np.zeros((60, 80), np.uint8)
    image[15:45, 40:60] = 200
    (tmp_path / "scene.pgm").write_bytes(b"P5 80 60 255\n" + image.tobytes())
    (tmp_path / "edge.xml").write_text(CASCADE.format(threshold=0.9))
    return image


def test_detection_equals_the_program_for_every_form_of_image(program, scene, tmp_path):
    rows = program("detect", "scene.pgm", "--cascade", "edge.xml", "--csv")
    expected = [[int(row[name]) for name in ("x", "y", "width", "height")] for row in rows]
    assert expected
    assert np.array_equal(sw.read_image(tmp_path / "scene.pgm"), scene)
    colour = np.dstack([scene] * 3)
    for image in tmp_path / "scene.pgm", scene, np.asfortranarray(scene, float), colour, np.dstack([colour, ~scene]):
        assert sw.detect(image, tmp_path / "edge.xml").boxes.tolist() == expected


def test_detection_options_and_a_cascade_that_changes(scene, tmp_path):
    cascade = tmp_path / "edge.xml"
    found = sw.detect(scene, cascade, min_neighbours=0, min_size=14, max_size=(20, 20), scale=1.2)
    assert set(found.boxes[:, 2]) == {14, 17}
    assert set(found.neighbours) == {1}
    cascade.write_text(CASCADE.format(threshold=100.5))
    assert sw.detect(scene, cascade).boxes.shape == (0, 4)


@pytest.mark.parametrize(
    ("image", "message"),
    [(np.full((30, 30), 0.5), "255 \\* image"), (np.full((30, 30), 256), "0 to 255"), (np.ones((3, 30, 30)), "shape")],
)
def test_an_ambiguous_image_is_refused(scene, tmp_path, image, message):
    with pytest.raises(sw.Error, match=message):
        sw.detect(image, tmp_path / "edge.xml")


def test_label_scores_equal_scikit_learn(random):
    peer = pytest.importorskip("sklearn.metrics")
    truth, predicted = random.integers(0, 3, (2, 200))
    scores = random.dirichlet([1, 1, 1], 200)
    report = sw.score_labels(truth, predicted.astype(float), scores=scores, classes=[0, 1, 2])
    assert report["accuracy"] == pytest.approx(peer.accuracy_score(truth, predicted))
    assert report["f1"] == pytest.approx(peer.f1_score(truth, predicted, average="macro"))
    assert report["auc"] == pytest.approx(peer.roc_auc_score(truth, scores, multi_class="ovr"))
    assert report.classes["2"]["recall"] == pytest.approx(peer.recall_score(truth == 2, predicted == 2))
    assert report.confusion["0", "2"] == peer.confusion_matrix(truth, predicted)[0, 2]


def test_one_column_of_scores_is_for_the_positive_class():
    report = sw.score_labels([True, False, True, False], scores=[0.9, 0.8, 0.7, 0.1])
    assert report["auc"] == 0.75
    assert report.curves["1"].true_positives.tolist() == [1, 1, 2, 2]
    assert sw.score_labels(list("abab"), scores=[0.9, 0.8, 0.7, 0.1], positive="b")["auc"] == 0.25


@pytest.mark.parametrize("truth", [[1, None], [1, float("nan")], [1], [[1, 2]]])
def test_labels_that_are_missing_or_misshapen_are_refused(truth):
    with pytest.raises(sw.Error):
        sw.score_labels(truth, [1, 2])


def test_detection_scores_equal_the_program(program, random, tmp_path):
    boxes = random.integers(10, 90, (60, 4))
    images, classes = random.integers(0, 8, 60), random.choice(["cat", "dog"], 60)
    truth = sw.Boxes(boxes[:50], images[:50], classes[:50])
    results = sw.Boxes(boxes[10:] + random.integers(-6, 7, (50, 4)), images[10:], classes[10:], random.random(50))
    for name, side in ("truth.csv", truth), ("results.csv", results):
        columns = [column for column in side if column is not None]
        header = "x,y,width,height,image,class" + (",score" if side is results else "")
        np.savetxt(tmp_path / name, np.column_stack(columns), "%s", ",", header=header, comments="")
    rows = program("score", "detections", "truth.csv", "results.csv", "--iou", 0.6, "--csv")
    expected = {row["metric"]: None if row["value"] == "undefined" else float(row["value"]) for row in rows}
    assert 0 < expected["recall"] < 1
    assert sw.score_detections(truth, results, iou=0.6).scores == pytest.approx(expected)
    assert sw.score_detections(tmp_path / "truth.csv", results, iou=0.6).scores == pytest.approx(expected)


def test_boxes_need_no_image_or_class_and_may_be_none():
    truth = sw.Boxes([[0, 0, 10, 10], [20, 20, 5, 5]])
    assert sw.score_detections(truth, sw.Boxes([[0, 0, 10, 9]]))["recall"] == 0.5
    assert sw.score_detections(truth, sw.Boxes([], [], scores=[]))["recall"] == 0
    with pytest.raises(sw.Error, match="each of the 1 boxes"):
        sw.score_detections(truth, sw.Boxes([[0, 0, 1, 1]], scores=[1, 2]))


def test_mask_scores(scene, tmp_path):
    shifted = np.roll(scene > 0, 10, axis=1)
    assert sw.score_masks(scene > 0, shifted)["jaccard"] == pytest.approx(1 / 3)
    assert sw.score_masks(tmp_path / "scene.pgm", shifted)["jaccard"] == pytest.approx(1 / 3)
