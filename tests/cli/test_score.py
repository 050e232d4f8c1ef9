import csv
import gzip
import json
import random

import pytest

# image, class, x, y, width, height, in images of 200 x 100.
TRUTH = [("a", "cat", 10, 10, 40, 20), ("a", "traffic light", 100, 50, 50, 40), ("b", "cat", 20, 30, 60, 60)]
RESULTS = [(*TRUTH[0], 0.9), ("b", "cat", 120, 10, 30, 30, 0.8), ("b", "cat", 25, 30, 60, 60, 0.7), (*TRUTH[1], 0.6)]
CLASSES = ["cat", "traffic light"]
HEADER = "image,x,y,width,height"


def write(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    return path


def as_csv(path, boxes):
    header = "image,class,x,y,width,height" + ",score" * (len(boxes[0]) == 7)
    return write(path, "\n".join([header, *(f"{image}.png," + ",".join(map(str, rest)) for image, *rest in boxes)]))


def as_coco(path, boxes):
    entries = [
        {"id": i, "image_id": "ab".index(box[0]), "category_id": CLASSES.index(box[1]) + 1, "bbox": box[2:6]}
        | ({"score": box[6]} if len(box) == 7 else {})
        for i, box in enumerate(boxes)
    ]
    images = [{"id": i, "file_name": f"photos/{name}.jpg", "width": 200, "height": 100} for i, name in enumerate("ab")]
    categories = [{"id": i + 1, "name": name} for i, name in enumerate(CLASSES)]
    return write(path, json.dumps({"annotations": entries, "images": images, "categories": categories}, indent=1))


def per_image(path, boxes, ending, line, frame="{}"):
    for image in "ab":
        write(path / f"{image}.{ending}", frame.format("\n".join(line(*box[1:]) for box in boxes if box[0] == image)))
    return path


def as_voc(path, boxes):
    def line(name, x, y, width, height, *score):
        corners = f"<xmin>{x}</xmin><ymin>{y}</ymin><xmax>{x + width}</xmax><ymax>{y + height}</ymax>"
        scored = f"<score>{score[0]}</score>" if score else ""
        return f"<object><name>{name}</name>{scored}<bndbox>{corners}</bndbox></object>"

    return per_image(
        path, boxes, "xml", line, "<annotation><size><width>200</width><height>100</height></size>{}</annotation>"
    )


def as_yolo(path, boxes):
    def line(name, x, y, width, height, *score):
        numbers = [
            CLASSES.index(name),
            (x + width / 2) / 200,
            (y + height / 2) / 100,
            width / 200,
            height / 100,
            *score,
        ]
        return " ".join(map(str, numbers))

    write(path / "classes.txt", "\n".join(CLASSES))
    return per_image(path, boxes, "txt", line)


def as_text(path, boxes):
    return per_image(path, boxes, "txt", lambda name, *numbers: " ".join(map(str, [name, *numbers[4:], *numbers[:4]])))


def write_mask(path, rows):
    return write(path, f"P1 {len(rows[0])} {len(rows)}\n" + "\n".join(rows) + "\n")


WRITERS = [as_csv, as_coco, as_voc, as_yolo, as_text]


@pytest.mark.parametrize("write_truth", WRITERS)
@pytest.mark.parametrize("write_results", WRITERS)
def test_every_pair_of_formats_scores_alike(score, tmp_path, write_truth, write_results):
    for image in "ab":
        write_mask(tmp_path / "images" / f"{image}.pbm", ["0" * 200] * 100)
    truth, results = write_truth(tmp_path / "truth", TRUTH), write_results(tmp_path / "results", RESULTS)
    scores = score("detections", truth, results, "--images", tmp_path / "images")
    cat = (51 + 50 * 2 / 3) / 101
    assert scores["voc_ap"] == pytest.approx((5 / 6 + 1) / 2)
    assert scores["coco_ap"] == pytest.approx((0.7 * cat + 0.3 * 51 / 101 + 1) / 2)
    assert (scores["true_positives"], scores["false_positives"], scores["coco_ap_large"]) == (3, 1, None)
    assert scores["centre_l2"] == pytest.approx(5 / 3)


def test_yolo_needs_sizes_only_against_pixels(program, score, tmp_path):
    truth, results = as_yolo(tmp_path / "truth", TRUTH), as_yolo(tmp_path / "results", RESULTS)
    (results / "classes.txt").unlink()
    scores = score("detections", truth, results)
    assert (scores["voc_ap"], scores["coco_ap_small"], scores["centre_l2"]) == (pytest.approx(11 / 12), None, None)
    assert "folder of images" in program.error("score", "detections", truth, as_csv(tmp_path / "r.csv", RESULTS))
    assert "name YOLO's classes" in program.error("score", "detections", as_coco(tmp_path / "t.json", TRUTH), results)


@pytest.mark.parametrize("limit", [100, 300])
def test_annotation_id_0_and_another_limit_of_detections(score, tmp_path, limit):
    found = [{"image_id": 0, "category_id": i + 1, "bbox": box[2:], "score": 1} for i, box in enumerate(TRUTH[:2])]
    files = as_coco(tmp_path / "t.json", TRUTH[:2]), write(tmp_path / "r.json", json.dumps(found))
    assert score("detections", *files, "--max-detections", limit)["coco_ap"] == 1


def test_coco_keeps_only_the_best_detections_of_an_image(score, tmp_path):
    truth = write(tmp_path / "t.csv", f"{HEADER}\na,0,0,9,9")
    results = write(tmp_path / "r.csv", f"{HEADER},score\na,0,0,9,9,0.1\n" + "a,50,50,9,9,0.5\n" * 100)
    assert score("detections", truth, results)["coco_ar"] == 0
    assert score("detections", truth, results, "--max-detections", 101)["coco_ar"] == 1


def test_a_detection_in_an_omitted_image_is_false(score, tmp_path):
    truth = write(tmp_path / "t.csv", f"{HEADER}\na.png,0,0,9,9\nempty.png,,,,\n")
    results = write(tmp_path / "r.csv", f"{HEADER},neighbours,score\na.jpg,0,0,9,9,3,2\na.png,0,0,9,9,3,1\n")
    scores = score("detections", truth, results)
    assert (scores["voc_ap"], scores["coco_ap"], scores["false_positives_per_image"]) == (0.5, 0.5, 1 / 3)


def test_no_detections_score_zero(score, tmp_path):
    for name, text in [("r.json", "[]"), ("r.csv", f"{HEADER},score\n")]:
        scores = score("detections", as_csv(tmp_path / "t.csv", TRUTH), write(tmp_path / name, text))
        assert (scores["coco_ap"], scores["voc_ap"], scores["false_negatives"], scores["precision"]) == (0, 0, 3, None)


def test_boxes_without_a_class(program, score, tmp_path):
    results = write(tmp_path / "r.csv", f"{HEADER},score\na,10,10,40,20,1\n")
    assert score("detections", as_coco(tmp_path / "cats.json", TRUTH[::2]), results)["voc_ap"] == 0.5
    truth = as_csv(tmp_path / "t.csv", TRUTH)
    assert "choose the class" in program.error("score", "detections", truth, results)
    assert score("detections", truth, results, "--class", "cat")["voc_ap"] == 0.5


def test_difficult_and_crowded_truths_count_for_nothing(score, tmp_path):
    truth = write(tmp_path / "t.csv", f"{HEADER},difficult,crowd\na,0,0,9,9,0,0\na,20,0,9,9,1,0\na,0,50,99,99,0,1\n")
    results = write(tmp_path / "r.csv", f"{HEADER},score\na,20,0,9,9,4\na,1,60,5,5,3\na,9,60,5,5,2\na,0,0,9,9,1\n")
    for rule in ["voc", "coco", "optimal", "threshold"]:
        scores = score("detections", truth, results, "--matching", rule)
        assert [scores[name] for name in ["voc_ap", "coco_ap", "true_positives", "f1", "global_score"]] == [
            1,
            1,
            1,
            1,
            0,
        ]


def test_large_files_score_alike_in_any_form(score, tmp_path):
    rng = random.Random(1)
    boxes = [
        (rng.randrange(300), rng.randrange(3), [rng.randrange(5, 60) for _ in range(4)], rng.randrange(50))
        for _ in range(20_000)
    ]
    listed = json.dumps([dict(zip(["image_id", "category_id", "bbox", "score"], box, strict=True)) for box in boxes])
    rows = [",".join(map(str, [image, label, *box, value])) for image, label, box, value in boxes]
    header = "image_id,category_id,x,y,width,height,score\n"
    truth = write(tmp_path / "t.csv", header + "\n".join(rows[:2000]))
    (tmp_path / "r.json.gz").write_bytes(gzip.compress(listed.encode(), 0))
    expected = score("detections", truth, write(tmp_path / "r.csv", header + "\n".join(rows)), "--threads", 1)
    assert score("detections", truth, write(tmp_path / "r.json", listed), "--threads", 3) == expected
    assert score("detections", truth, tmp_path / "r.json.gz") == expected


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("r.csv", f"{HEADER},score\na,1,1,2,2,NaN", "r.csv:2: 'NaN' in column 'score'"),
        ("r.csv", f"{HEADER}\na,1,1,-2,2", "r.csv:2: the box has a negative size"),
        ("r.csv", f"{HEADER}\na,1,5,1,2,2", "r.csv:2: the row has 6 cells"),
        ("r.csv", f"{HEADER}\na,1,1,2,2\nThe end", "r.csv:3: the row ends before its box"),
        ("a.txt", "", "a.txt: is empty"),
        ("r.csv", "image,x,y,width,score\n", "no column 'height'"),
        ("r.csv", f"{HEADER},class\nz,1,1,2,2,cat", "no image of the results is in the truth"),
        ("r.csv", f"{HEADER},class\na,1,1,2,2,dog", "no class of the results is in the truth"),
        ("r.csv", f"{HEADER},class\nx/a.png,1,1,2,2,cat\ny/a.png,1,1,2,2,cat", "ambiguous"),
        (
            "r.json",
            '[\n{"image_id":1,"bbox":[1,1,2,2],"score":NaN}]',
            'r.json:2: "score" of result 0: the value is NaN',
        ),
        ("r.json", '[{"image_id":1,"bbox":[1,1,2,-2]}]', '"bbox" of result 0: the box has a negative size'),
        ("r.json", '[{"image_id":1,"bbox":[1,1,2]}]', "3 numbers, not 4"),
        ("r.json", '[{"image_id":1,"segmentation":[]}]', 'needs an "image_id" and a "bbox"'),
        ("r.json", '[{"image_id":1,"bbox":[1,1,2,2]}', "r.json:1"),
        ("r.json", "[][]", "more text follows"),
        ("a.xml", "<annotation>\n<object><name>cat</name></object></annotation>", "a.xml:2: <object> has no <bndbox>"),
        ("a.xml", "<annotation><object>", "bad XML"),
        ("a.txt", "cat 1 1 9 9\ncat 0.5 1 1 9 9", "a.txt:2: this line has 5 numbers"),
        ("a.txt", "cat 20 20 29 29\n" * 30, "text or text-corners"),
        ("a.txt", "0 0.99 0.5 0.5 0.2 0.2", "yolo or yolo-score-first"),
        ("a.txt", "0 .5 .5 .2 .2\n0 .5 .5 .2 .2\n0 50 .5 .2 .2", "a.txt:3: YOLO's numbers are shares"),
    ],
)
def test_bad_results_are_refused(program, tmp_path, name, text, message):
    assert message in program.error(
        "score", "detections", as_csv(tmp_path / "t.csv", TRUTH), write(tmp_path / name, text)
    )


def test_a_curve_never_replaces_an_input(program, tmp_path):
    path = write(tmp_path / "p.csv", "true,score\n1,1\n0,0\n")
    program.error("score", "labels", path, "--curve", path, status=2)
    assert path.read_text().startswith("true,score")


def test_labels_with_one_column_of_scores(program, score, tmp_path):
    path = write(tmp_path / "p.csv", "\ufeffMy run\r\n\r\nTrue;Score\r\n1.0;0,9\r\n0;0,8\r\n1;0,7\r\n0;-inf\r\n")
    assert score("labels", path) == {"auc": 0.75, "eer": 0.5, "average_precision": pytest.approx(5 / 6)}
    assert score("labels", path, "--positive", 0)["auc"] == 0.25
    assert "positive class '2'" in program.error("score", "labels", path, "--positive", 2)
    assert score("labels", write(path, "true,score\n0,1\n0,2\n")) == {
        "auc": None,
        "eer": None,
        "average_precision": None,
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("true,score\n1,nan\n", "p.csv:2: 'nan' in column 'score'"),
        ("true,score\n1,0,5\n", "p.csv:2: the row has 3 cells"),
        ("true,predicted\n1,\n", "p.csv:2: column 'predicted' is empty"),
        ("true,predicted\n1,cat\n2,dog\n", "no predicted class is among the true ones"),
        ("true,score_for_cat\n1,1\n2,1\n", "no column of scores names a class"),
        ("true,score\ncat,1\ndog,1\n", "positive class '1'"),
        ("true,predicted\n", "no rows"),
        ("a,b\n1,1\n", "column 'true'"),
    ],
)
def test_bad_labels_are_refused(program, tmp_path, text, message):
    assert message in program.error("score", "labels", write(tmp_path / "p.csv", text))


def test_classify_then_score(program, score, tmp_path):
    for name, seed in [("references.txt", 1), ("tests.txt", 2)]:
        program.run("generate", "-n", 100, "--seed", seed, "-o", name, cwd=tmp_path)
    (row,) = program.rows("classify", "references.txt", "tests.txt", "--predictions", "p.csv", cwd=tmp_path)
    scores = score("labels", tmp_path / "p.csv", "--per-class", "--pictures", tmp_path)
    assert scores["accuracy"] == pytest.approx(1 - float(row["error_rate"]))
    assert scores["auc"] == pytest.approx(sum(value for name, value in scores.items() if name.startswith("auc:")) / 10)
    assert {path.stem for path in tmp_path.glob("*.svg")} == {"confusion", "roc", "precision-recall"}


def test_folders_of_masks(program, score, tmp_path):
    truth, result = tmp_path / "truth", tmp_path / "result"
    for name, found in [("hit.pbm", "0110"), ("miss.pbm", "0000")]:
        write_mask(truth / name, ["0100"])
        write_mask(result / name, [found])
    scores = score("masks", truth, result, "--per-image")
    assert (scores["jaccard"], scores["hd95"], scores["missed_masks"]) == (0.25, float("inf"), 1)
    assert (scores["precision"], scores["precision:miss.pbm"]) == (0.5, None)
    assert "1 undefined value left out" in program.run("score", "masks", truth, result).stderr
    write_mask(result / "miss.pbm", ["00"])
    assert "miss.pbm: the images differ in size: 4 x 1 against 2 x 1" in program.error("score", "masks", truth, result)
    (result / "miss.pbm").unlink()
    assert "has no mask for" in program.error("score", "masks", truth, result)


def test_regions(score, tmp_path):
    image = write(tmp_path / "grey.pgm", "P2 4 1 255 10 30 60 60\n")
    assert score("regions", image, write_mask(tmp_path / "halves.pbm", ["0011"])) == {
        "region_variance": 50,
        "region_contrast": 0.5,
    }


def test_the_manual_lists_the_table_of_measures(program, root):
    rows = [
        "| `{name}` | {of} | {low} to {high} | {better} | {summary}{mark} |".format(
            **row, mark=" †" * (row["reconstructed"] == "yes")
        )
        .replace("inf ", "∞ ")
        .replace("-∞", "−∞")
        for row in program.rows("score", "measures")
    ]
    assert [line for line in (root / "docs/measures.md").read_text().splitlines() if line.startswith("| `")] == rows


def run_experiment(program, folder, text):
    program.run(
        "run",
        write(folder / "config.toml", "format = 1\nrepetitions = 1\nmin_seconds = 0\n" + text),
        "-o",
        folder / "out",
    )
    return list(csv.DictReader((folder / "out/results.csv").read_text().splitlines()))


def test_properties_experiment(program, tmp_path):
    metrics = ["hausdorff", "robin_completeness", "mean_squared_distance"]
    rows = run_experiment(
        program, tmp_path, f'kind = "properties"\nshapes = 2\nstep = 12\njump = 0.6\nmetric = {metrics}'
    )
    hausdorff, area, squared = rows
    assert {
        hausdorff[name] for name in ["monotone", "symmetric", "continuous", "identity", "commutative", "triangle"]
    } == {"pass"}
    assert {hausdorff["shape_dependent"], area["monotone"], area["identity"], squared["triangle"]} == {"fail"}
    assert area["monotone_counter_example"].startswith("rectangle")


def test_representations_experiment(program, tmp_path):
    distances = ["dtw", "modified_hausdorff", "matched_share", "histogram_l1", "edit_distance", "fusion"]
    text = f'kind = "representations"\nN = 60\nquery_count = 30\ndescriptors = 12\nwords = 24\ndistance = {distances}'
    rows = run_experiment(program, tmp_path, text)
    assert [row["distance"] for row in rows] == distances
    for row in rows:
        assert float(row["accuracy"]) > 0.3 and float(row["auc"]) > 0.55 and float(row["eer"]) < 0.47


def test_regions_of_16_bits_are_refused(program, tmp_path):
    deep = write(tmp_path / "deep.pgm", "P2 # 8 bits\n3 1\n# 255\n65535\n0 1 2\n")
    assert "deep.pgm: regions need 8 bits" in program.error("score", "masks", deep, deep, "--regions")
    shallow = write(tmp_path / "shallow.pgm", "P2 # 65535\n300 1 255\n" + "0 1 2 " * 100)
    program.run("score", "masks", shallow, shallow, "--regions")


def test_other_columns_are_not_taken_for_the_box(program, score, tmp_path):
    truth = write(tmp_path / "truth.csv", f"{HEADER}\na.png,10,10,40,40\n")
    centres = write(tmp_path / "centres.csv", "image,x,y,xmin,ymin,xmax,ymax\na.png,30,30,10,10,50,50\n")
    assert score("detections", truth, centres)["box_iou"] == 1
    sizes = write(tmp_path / "sizes.csv", "image,width,height,x,y,w,h\na.png,640,480,10,10,40,40\n")
    assert "sizes.csv:1: either of the columns 'width' and 'w'" in program.error("score", "detections", truth, sizes)
