"""`score` against the values of pycocotools, scikit-learn, scikit-image and published examples."""

import csv
import json

import pytest

COCO_NAMES = {
    "AP": "coco_ap",
    "AP50": "coco_ap50",
    "AP75": "coco_ap75",
    "AR1": "coco_ar1",
    "AR10": "coco_ar10",
    "AR100": "coco_ar",
} | {
    f"{figure}{size[0]}": f"coco_{figure.lower()}_{size}"
    for figure in ["AP", "AR"]
    for size in ["small", "medium", "large"]
}


@pytest.fixture(scope="module")
def folder(real_data):
    return real_data / "evaluation"


def expected_in(folder):
    return json.loads((folder / "expected.json").read_text())


def assert_scores(scores, expected):
    assert {name: scores[name] for name in expected} == pytest.approx(expected, abs=1e-6)


def coco_figures(stats):
    return {COCO_NAMES[name]: None if value == -1 else value for name, value in stats.items()}


def read_rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def test_coco(score, folder):
    truth = folder / "coco100/instances_val2014_100.json"
    scores = score("detections", truth, folder / "coco100/instances_val2014_fakebbox100_results.json", "--per-class")
    expected = expected_in(folder / "coco100")["bbox"]
    assert_scores(scores, coco_figures(expected["stats"]))
    names = {str(category["id"]): category["name"] for category in json.loads(truth.read_text())["categories"]}
    assert_scores(scores, {f"coco_ap:{names[number]}": ap for number, ap in expected["AP_by_category_id"].items()})


@pytest.mark.parametrize("mode", ["inclusive", "continuous"])
def test_voc(score, folder, mode):
    files = [folder / "padilla7/groundtruths", folder / "padilla7/detections"]
    expected = expected_in(folder / "padilla7")
    names = {
        "TP": "true_positives",
        "FP": "false_positives",
        "FN": "false_negatives",
        "AP_all_point": "voc_ap",
        "AP_11_point": "voc_ap11",
    }
    for iou, values in expected[f"voc_{mode}"].items():
        scores = score("detections", *files, "--iou", iou, *["--inclusive"] * (mode == "inclusive"))
        assert_scores(scores, {ours: values[theirs] for theirs, ours in names.items()})
    assert_scores(score("detections", *files), coco_figures(expected["pycocotools_ids_from_1_area_wh"]))


def test_voc_xml_yolo_and_csv_hold_the_same_boxes(score, folder):
    for truth, results, slack in [
        ("expected.csv", "voc_xml", 0),
        ("voc_xml", "expected.csv", 0),
        ("voc_xml", "yolo_txt", 0.001),
    ]:
        scores = score("detections", folder / "voc100" / truth, folder / "voc100" / results)
        assert_scores(scores, {"coco_ap": 1, "true_positives": 273 - 38, "false_positives": 0})
        assert scores["centre_max"] <= slack
        assert scores["box_iou"] >= 1 - slack


def test_labels(score, folder, tmp_path):
    scores = score("labels", folder / "scores/digits.csv", "--per-class", "--curve", tmp_path / "roc.csv")
    expected = expected_in(folder / "scores")
    names = {
        "AUC": "auc",
        "AP_step": "average_precision",
        "EER_interpolated": "eer",
        "accuracy": "accuracy",
        "kappa": "kappa",
        "chi2": "chi_squared",
        "chi2_dof": "chi_squared_dof",
    }
    assert_scores(scores, {ours: expected[theirs] for theirs, ours in names.items()})
    for name in ["precision", "recall", "F1"]:
        assert_scores(scores, {f"{name.lower()}:{digit}": value for digit, value in enumerate(expected[name])})
    roc = read_rows(tmp_path / "roc.csv")
    for theirs, ours in {"threshold": "threshold", "FPR": "false_positive_rate", "TPR": "recall"}.items():
        assert [float(row[ours]) for row in roc] == pytest.approx(expected["roc"][theirs][1:], abs=1e-6)
    rates = [(float(row["false_positive_rate"]), 1 - float(row["recall"])) for row in roc]
    assert sum(min(rates, key=lambda pair: abs(pair[0] - pair[1]))) / 2 == pytest.approx(expected["EER_nearest_point"])


def test_masks(score, folder):
    names = {"localisation_error": "contour_error", "baddeley_p2": "baddeley", "S_loc": "location_error"}
    for shape, groups in expected_in(folder / "shapes").items():
        values = groups["library"] | groups["from_specification"]
        del values["contour_pixels"], values["baddeley_p2_c5"]
        scores = score("masks", folder / f"shapes/{shape}_truth.pbm", folder / f"shapes/{shape}_result.pbm")
        assert_scores(scores, {names.get(name, name.lower()): value for name, value in values.items()})


def test_detect_then_score(program, score, real_data, tmp_path):
    faces = real_data / "vision/cmu_mit"
    found = tmp_path / "faces.csv"
    found.write_text(program.run("detect", faces / "images", "--csv").stdout)
    scores = score("detections", faces / "truth.csv", found, "--curve", tmp_path / "curve.csv", "--pictures", tmp_path)
    assert scores["true_positives"] + scores["false_negatives"] == 309
    assert scores["true_positives"] + scores["false_positives"] == len(read_rows(found))
    assert scores["voc_ap"] > 0.5
    assert float(read_rows(tmp_path / "curve.csv")[-1]["recall"]) == scores["recall"]
    assert (tmp_path / "detection-curve.png").exists()
    found = tmp_path / "faces.json"
    found.write_text(program.run("detect", faces / "images", "--coco").stdout)
    assert score("detections", faces / "truth.csv", found)["voc_ap"] == scores["voc_ap"]
