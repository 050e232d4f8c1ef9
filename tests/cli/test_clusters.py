"""`average` and `cluster`, and the experiment with averages as references."""

import csv
import json
import random
import xml.etree.ElementTree as ElementTree

import pytest

ONE_THREAD = "--threads", 1


@pytest.fixture
def bumps(tmp_path):
    """A long table of twelve series with ids: a bump or a dip, anywhere, in series of several lengths."""
    noise = random.Random(1)
    lines = ["id,label,value"]
    for number in range(12):
        label, height = [("up", 5), ("<down>", -5)][number % 2]
        place = noise.randrange(2, 10)
        lines += [f"s{number},{label},{height * (i == place) + noise.random() / 10}" for i in range(12 + number % 3)]
    (tmp_path / "bumps.csv").write_text("\n".join(lines) + "\n")
    return tmp_path / "bumps.csv"


@pytest.fixture
def sketches(program, tmp_path):
    program.run("generate", "-n", 60, "-o", tmp_path / "sketches.txt")
    return tmp_path / "sketches.txt"


def ts_series(path):
    lines = [line.split(":") for line in path.read_text().splitlines() if not line.startswith(("@", "#"))]
    return [[float(value) for value in line[0].split(",")] for line in lines]


def test_the_centre_that_four_peers_agree_on(program, real_data, tmp_path):
    data = real_data / "ucr/OSULeaf/OSULeaf_TRAIN.tsv"
    program.run("average", data, "--limit", 100, "--start", "mean", "--rounds", 10, "-o", tmp_path / "centre.ts")
    (centre,) = ts_series(tmp_path / "centre.ts")
    assert sum(centre) == pytest.approx(-17.858266707, abs=1e-9)
    assert sum(value**2 for value in centre) == pytest.approx(72.292348447, abs=1e-9)


def test_each_class_keeps_its_shape_and_serves_as_a_reference(program, bumps, tmp_path):
    out, pictures = tmp_path / "classes.ts", tmp_path / "pictures"
    rows = program.rows("average", bumps, "--by-label", "--length", 9, "-o", out, "--pictures", pictures, *ONE_THREAD)
    assert [(row["label"], row["series"], row["length"]) for row in rows] == [("<down>", "6", "9"), ("up", "6", "9")]
    down, up = ts_series(out)
    assert min(down) < -4.9 and max(up) > 4.9
    found = program.rows("search", out, bumps, "-k", 1)
    assert [row["label"] for row in found] == ["up", "<down>"] * 6
    assert sum(float(row["distance"]) for row in found) == pytest.approx(sum(float(row["cost"]) for row in rows))
    assert sorted(path.name for path in pictures.iterdir()) == ["centre-0.svg", "centre-1.svg", "centres.svg"]
    assert "<down>: 6 series" in "".join(ElementTree.parse(pictures / "centres.svg").getroot().itertext())


def test_weights_come_from_a_file(program, tmp_path):
    (tmp_path / "three.ts").write_text("@classLabel false\n@data\n0,0\n4,8\n100,100\n")
    command = "average", "three.ts", "-o", "centre.ts", "--window", 0, "--series-weights", "weights.txt"
    (tmp_path / "weights.txt").write_bytes(b"\xef\xbb\xbf3\r\n1\r\n0\r\n")
    assert program.rows(*command, cwd=tmp_path)[0]["series"] == "2"
    assert ts_series(tmp_path / "centre.ts") == [[1, 2]]
    for text, cause in ("1\n-1\n1\n", "weights.txt:2: '-1' is not a weight"), ("1\n1\n", "2 weights, but there are 3"):
        (tmp_path / "weights.txt").write_text(text)
        assert cause in program.error(*command, cwd=tmp_path)


def test_averages_of_sketches_are_sketches(program, sketches, tmp_path):
    summary = program.run("average", sketches, "--by-label", "-o", tmp_path / "classes.ndjson", *ONE_THREAD).stderr
    assert "cost squared" in summary
    drawings = {line["word"]: line["drawing"] for line in map(json.loads, (tmp_path / "classes.ndjson").open())}
    assert len(drawings) == 10 and len(drawings["sun"]) > 1
    program.run("average", sketches, "--by-label", "-o", tmp_path / "classes.txt", "--lossy", *ONE_THREAD)
    program.run("average", sketches, "--features", "sketch", "-o", tmp_path / "features.ts", *ONE_THREAD)
    assert "@univariate false" in (tmp_path / "features.ts").read_text()


@pytest.mark.parametrize("method", ["means", "medoids"])
def test_the_rows_are_those_of_a_search_among_the_centres(program, bumps, tmp_path, method):
    command = "cluster", bumps, "-k", 2, "--method", method, "--centres", tmp_path / "centres.ts", *ONE_THREAD
    result = program.run(*command, "--pictures", tmp_path / "pictures", "--picture-format", "png")
    rows = list(csv.DictReader(result.stdout.splitlines()))
    assert list(rows[0]) == ["index", "cluster", "distance", "label", "id", *["medoid"] * (method == "medoids")]
    found = program.rows("search", tmp_path / "centres.ts", bumps, "-k", 1)
    assert [(row["cluster"], row["distance"], row["id"]) for row in rows] == [
        (row["label"], row["distance"], row["query_id"]) for row in found
    ]
    assert f"cost {sum(float(row['distance']) for row in rows):.7g}" in result.stderr
    assert "adjusted Rand index 1.0000" in result.stderr and "sample" not in result.stderr
    assert len(list((tmp_path / "pictures").glob("*.png"))) == 3


def test_medoids_are_written_as_they_were_read(program, sketches, tmp_path):
    options = "-k", 3, "--method", "medoids", "--features", "sketch", "--measure", "adtw", *ONE_THREAD
    rows = program.rows("cluster", sketches, *options, "--centres", tmp_path / "centres.txt")
    found = program.rows("search", sketches, tmp_path / "centres.txt", "-k", 1)
    assert {(row["query"], row["index"], row["distance"]) for row in found} == {
        (row["cluster"], row["medoid"], "0") for row in rows
    }


def test_several_k_are_compared_as_each_alone(program, sketches):
    rows = program.rows("cluster", sketches, "-k", "1,3,2", "--seed", 5, *ONE_THREAD)
    assert [row["k"] for row in rows] == ["1", "3", "2"] and rows[0]["silhouette"] == "undefined"
    summary = program.run("cluster", sketches, "-k", 2, "--seed", 5, *ONE_THREAD).stderr
    cost, silhouette, agreement = (float(rows[2][name]) for name in ("cost", "silhouette", "adjusted_rand_index"))
    assert f"cost {cost:.7g}, silhouette {silhouette:.4f}, adjusted Rand index {agreement:.4f}" in summary


@pytest.mark.parametrize("method", ["means", "medoids"])
def test_samples_are_told_of(program, sketches, method):
    result = program.run(
        "cluster", sketches, "-k", 3, "--method", method, "--sample", 20, "--silhouette", 30, *ONE_THREAD
    )
    assert "worked on a sample of 20 series" in result.stderr and "silhouette is of a sample of 30" in result.stderr
    assert len(result.stdout.splitlines()) == 61


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("average -o out.ts --measure msm", "cannot take the measure msm; medoids can"),
        ("average -o out.png", "name the file"),
        ("average -o out.txt", "rounds averages (--lossy allows that)"),
        ("cluster -k 2 --centres out.ndjson", "cannot hold 1-dimensional centres"),
        ("cluster -k 2 --cost mean-abs", "cannot take the cost mean-abs"),
        ("cluster -k 13", "k = 13 is more than the 12 series"),
        ("cluster -k 2,3 --centres out.ts", "need one k"),
        ("cluster -k 3 --sample 2", "more than the sample of 2"),
        ("cluster -k 2 --start 0,12", "there is no series 12"),
        ("cluster -k 2 --start 0,1,2", "the start has 3 centres"),
        ("cluster -k 2 --restarts 0", "restarts must be at least 1"),
    ],
)
def test_senseless_requests_are_refused(program, bumps, arguments, cause):
    command, *rest = arguments.split()
    before = bumps.read_bytes()
    assert cause in program.run(command, bumps.name, *rest, status=2, cwd=bumps.parent).stderr.splitlines()[-1]
    assert list(bumps.parent.iterdir()) == [bumps] and bumps.read_bytes() == before


@pytest.mark.parametrize("features", ["derivative", "znorm + derivative", "sketch", "normalise+resample:9"])
def test_means_of_features_are_not_made_features_again(program, sketches, tmp_path, features):
    centres, copy, index = tmp_path / "centres.ts", tmp_path / "copy.ts", tmp_path / "index.swi"
    rows = program.rows("cluster", sketches, "-k", 3, "--features", features, "--centres", centres, *ONE_THREAD)
    expected = [(row["cluster"], row["distance"]) for row in rows]
    program.run("convert", centres, copy)
    for references, *options in [centres], [centres, "--features", features], [copy]:
        found = program.rows("search", references, sketches, "-k", 1, "--cost", "squared", *options)
        assert [(row["label"], row["distance"]) for row in found] == expected

    least = [min(float(row["distance"]) for row in rows if row["cluster"] == number) for number in "012"]
    program.run("index", sketches, "-o", index)
    for references in sketches, index:
        found = program.rows("search", references, centres, "-k", 60, "--cost", "squared")
        own = [row for row in found if rows[int(row["index"])]["cluster"] == row["query"]]
        assert [min(float(row["distance"]) for row in own if row["query"] == number) for number in "012"] == least
    (pair,) = program.rows("distance", sketches, centres, "-i", 0, "-j", rows[0]["cluster"], "--cost", "squared")
    assert pair["distance"] == rows[0]["distance"]
    program.run("average", centres, "--by-label", "-o", copy)
    assert copy.read_text() == centres.read_text()


def test_the_record_of_features_is_never_passed_over(program, bumps, tmp_path):
    def error(command, status):
        return program.run(*command.split(), status=status, cwd=tmp_path).stderr.splitlines()[-1]

    (tmp_path / "both").mkdir()
    for features in "znorm", "derivative":
        program.run("average", bumps, "--by-label", "--features", features, "-o", tmp_path / f"both/{features}.ts")
    assert "of --features" in error("classify both/znorm.ts bumps.csv --features raw", 2)
    assert "znorm of both/znorm.ts" in error("matrix both/znorm.ts both/derivative.ts", 2)
    assert "the files before it hold derivative" in error("matrix both", 1)
    assert "only a .ts records" in error("average bumps.csv --features znorm -o a.tsv", 2)
    assert "would lose the record of the features" in error("convert both/znorm.ts a.npy", 1)
    assert "would be taken for points" in error("index both/znorm.ts -o a.swi", 1)
    assert "features,znorm" in program.run("info", tmp_path / "both/znorm.ts").stdout
    program.run("convert", tmp_path / "both/znorm.ts", tmp_path / "a.npy", "--lossy")
    program.run("index", tmp_path / "a.npy", "-o", tmp_path / "a.swi")


def test_one_reference_a_class_votes_alone_unless_k_is_given(program, sketches, tmp_path):
    classes, index = tmp_path / "classes.ndjson", tmp_path / "classes.swi"
    program.run("average", sketches, "--by-label", "-o", classes, *ONE_THREAD)
    program.run("index", classes, "-o", index)
    assert "k is 1, as each class has one reference" in program.run("classify", classes, sketches).stderr
    for references, *options, k in [classes, "1"], [index, "1"], [classes, "-k", 5, "5"], [sketches, "5"]:
        assert program.rows("classify", references, sketches, *options)[0]["k"] == k


def test_classify_points_to_the_search_that_assigns_clusters(program, bumps, tmp_path):
    program.run("cluster", bumps, "-k", 2, "--centres", tmp_path / "centres.ts", *ONE_THREAD)
    assert "`search CENTRES DATA -k 1`" in program.error("classify", tmp_path / "centres.ts", bumps)


@pytest.mark.parametrize("name", ["centres.ts", "centres.tsv", "centres.csv", "centres.npy"])
def test_centres_take_the_options_that_made_them(program, tmp_path, name):
    table = tmp_path / "table.csv"
    lines = [f"c{i},{'ab'[i % 2]},{year},{i % 2 * 9 + i + year},{year * i}" for i in range(4) for year in range(3)]
    table.write_text("\n".join(["country,continent,when,life,people", *lines]) + "\n")
    options = "--id-column", "country", "--label-column", "continent", "--time-column", "when", "--channels", "life"
    program.run("average", table, "--by-label", "-o", tmp_path / name, *options)
    (row,) = program.rows("classify", tmp_path / name, table, *options)
    assert (row["errors"], row["total"]) == ("0", "4")


@pytest.mark.parametrize("channels", ["2,1", "3", "3,1,2"])
def test_the_channels_of_centres_are_not_chosen_again(program, tmp_path, channels):
    data, centres = tmp_path / "one.ts", tmp_path / "centres.ts"
    data.write_text("@classLabel false\n@data\n1,2:30,40:500,600\n")
    program.run("average", data, "--channels", channels, "-o", centres)
    assert program.rows("distance", centres, data, "--channels", channels) == [{"distance": "0"}]


def test_pictures_show_what_was_compared_with_its_name_and_range(program, tmp_path):
    (tmp_path / "two.csv").write_text("id,t,height\na,0,100\na,1,300\nb,0,7\nb,1,5\n")
    for features, legend in ("raw", "height: 5 to 300"), ("znorm", "height: -1 to 1"):
        options = "-k", 2, "--method", "medoids", "--features", features, "--pictures", features
        program.run("cluster", "two.csv", *options, cwd=tmp_path)
        assert legend in "".join(ElementTree.parse(tmp_path / features / "centres.svg").getroot().itertext())


def test_a_series_without_values_has_a_remedy(program, tmp_path):
    (tmp_path / "rows.csv").write_text("id,t1,t2\na,1,2\nb,,\nc,3,1\n")
    message = program.error("cluster", tmp_path / "rows.csv", "-k", 2, "--missing", "interpolate")
    assert "rows.csv:3: series 1 ('b')" in message and "remove every such series" in message


def test_centres_never_replace_an_input(program, sketches):
    before = sketches.read_bytes()
    program.error("average", sketches, "--by-label", "--lossy", "-o", sketches, status=2)
    program.error("cluster", sketches, "-k", 2, "--method", "medoids", "--centres", sketches, status=2)
    assert sketches.read_bytes() == before


def test_the_experiment_counts_the_errors_that_classify_does(program, sketches, tmp_path):
    program.run("generate", "-n", 40, "--seed", 2, "-o", tmp_path / "tests.txt")
    (tmp_path / "few.toml").write_text(
        "kind = 'averages'\nreferences = 'sketches.txt'\nqueries = 'tests.txt'\nmethod = 'all'\nper_class = [1, 50]\n"
        "repetitions = 1\nmin_seconds = 0\n"
    )
    program.run("run", "few.toml", "-o", "out", cwd=tmp_path)
    results = {(row["method"], row["per_class"]): row for row in csv.DictReader((tmp_path / "out/results.csv").open())}
    assert len(results) == 7
    (whole,) = program.rows("classify", sketches, tmp_path / "tests.txt", "-k", 1, "--cost", "squared")
    for (_, per_class), row in results.items():
        assert row["kept"] == "10" if per_class == "1" else (row["kept"], row["errors"]) == ("60", whole["errors"])
    assert list((tmp_path / "out/figures").glob("*error-against-time*.svg"))
