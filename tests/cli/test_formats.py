"""Files made and read by NumPy and Python's own modules, against the program's readers and writers."""

import gzip
import json
import pickle
import struct
import tarfile

import numpy as np
import pytest

DRAWINGS = [[[[1, 20, 255], [0, 7, 9]], [[5], [6]]], [[[3, 4], [200, 100]]]]


def ndjson(drawings, **fields):
    return "".join(json.dumps({**fields, "drawing": drawing}) + "\n" for drawing in drawings)


def info(program, *arguments, **options):
    return {row["property"]: row["value"] for row in program.rows("info", *arguments, **options)}


def write(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def test_info_describes_the_data(program, tmp_path):
    path = write(tmp_path / "a.csv", "b,1,2\na,1,2\nb,-3,4,5,6,7\nb,1,2\n")
    assert info(program, path) == {
        "format": "table",
        "files": "1",
        "kind": "time series",
        "series": "4",
        "dimensions": "1",
        "points": "11",
        "shortest length": "2",
        "median length": "2",
        "longest length": "5",
        "lowest value": "-3",
        "highest value": "7",
        "duplicates": "2",
        "duplicates with another label": "1",
        "unlabelled": "0",
        "classes": "2",
        "class a": "1",
        "class b": "3",
    }


@pytest.mark.parametrize(
    "dtype", ["<f8", ">f8", "<f4", "<f2", "<i8", ">i4", "<i2", "i1", "<u8", "<u4", ">u2", "u1", "?"]
)
@pytest.mark.parametrize("order", "CF")
def test_npy_of_any_real_type_and_order(program, tmp_path, dtype, order):
    array = np.random.default_rng(1).uniform(0 if "u" in dtype else -99, 99, (4, 3, 5)).astype(dtype, order=order)
    np.save(tmp_path / "a.npy", array)
    program.run("convert", tmp_path / "a.npy", tmp_path / "b.npy")
    assert np.array_equal(np.load(tmp_path / "b.npy"), array.astype(float))


def test_npy_is_padded_and_has_its_labels_beside_it(program, tmp_path):
    program.run("convert", write(tmp_path / "a.csv", "up,1,2,3\ndown,4\n"), tmp_path / "b.npy")
    assert np.array_equal(np.load(tmp_path / "b.npy"), [[1, 2, 3], [4, np.nan, np.nan]], equal_nan=True)
    assert (tmp_path / "b.labels.txt").read_text() == "up\ndown\n"
    write(tmp_path / "b.labels.txt", "up\n")
    assert "has 1 labels for the 2 series" in program.error("info", tmp_path / "b.npy")


def test_files_that_hold_no_plain_array_are_refused_by_name(program, tmp_path):
    np.save(tmp_path / "objects.npy", np.array([[1], [2, 3]], dtype=object))
    np.save(tmp_path / "complex.npy", np.zeros(3, complex))
    np.save(tmp_path / "four.npy", np.zeros((1, 1, 1, 1)))
    np.savez(tmp_path / "many.npz", np.zeros(3))
    write(tmp_path / "list.pkl", pickle.dumps([1, 2]))
    np.save(tmp_path / "whole.npy", np.zeros((9, 9)))
    write(tmp_path / "cut.npy", (tmp_path / "whole.npy").read_bytes()[:-1])
    with tarfile.open(tmp_path / "all.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "whole.npy")
    causes = {
        "objects.npy": "pickled",
        "complex.npy": "'<c16'",
        "four.npy": "4 axes",
        "many.npz": "zip archive",
        "list.pkl": "pickled",
        "cut.npy": "truncated",
        "all.tar.gz": "tar archive",
        "absent": "No such file",
    }
    for name, cause in causes.items():
        assert cause in program.error("info", tmp_path / name)


def test_bin_holds_the_same_drawings_as_ndjson(program, tmp_path):
    packed = b""
    for drawing in DRAWINGS:
        packed += struct.pack("<Q2s?IH", 1, b"BE", True, 2, len(drawing))
        packed += b"".join(struct.pack("<H", len(xs)) + bytes(xs) + bytes(ys) for xs, ys in drawing)
    program.run("convert", write(tmp_path / "full_binary_sun.bin", packed), tmp_path / "a.ndjson")
    written = [json.loads(line) for line in (tmp_path / "a.ndjson").read_text().splitlines()]
    assert written == [{"word": "sun", "drawing": drawing} for drawing in DRAWINGS]
    assert "truncated within drawing 1" in program.error("info", write(tmp_path / "cut.bin", packed[:-1]))


def test_gzip_and_standard_input(program, tmp_path):
    text = ndjson(DRAWINGS, word="sun")
    twice = write(tmp_path / "a.gz", gzip.compress(text.encode()) * 2)
    assert info(program, "-", input=text)["series"] == "2"
    with twice.open("rb") as stream:
        assert info(program, "-", stdin=stream)["series"] == "4"
    assert "truncated" in program.error("info", write(tmp_path / "cut.gz", twice.read_bytes()[:-3]))
    assert "damaged" in program.error("info", write(tmp_path / "bad.gz", twice.read_bytes()[:-8] + bytes(8)))
    assert "only one input" in program.error("search", "-", "-", input=text, status=2)


def test_a_folder_is_read_in_name_order_with_a_limit_for_each_file(program, tmp_path):
    folder = tmp_path / "drawings"
    folder.mkdir()
    write(folder / "train.ndjson", ndjson(DRAWINGS))
    write(folder / "car.jsonl.gz", gzip.compress(ndjson(DRAWINGS).encode()))
    write(folder / "README.md", "1,2,3")
    write(folder / "categories.txt", "car\ntrain\n")
    assert "skipped README.md and 1 more" in program.run("convert", folder, tmp_path / "a.ndjson", "--limit", 1).stderr
    assert [json.loads(line)["word"] for line in (tmp_path / "a.ndjson").read_text().splitlines()] == ["car", "train"]
    write(folder / "test.ndjson", ndjson(DRAWINGS))
    assert "both a training split" in program.error("info", folder)


def test_label_column_is_given_once_or_for_each_input(program, tmp_path):
    ucr = write(tmp_path / "a_TRAIN.tsv", "7\t1\t2\n8\t5\t6\n")
    last = write(tmp_path / "last.csv", "1,2,7\n5,6,8\n")
    bare = write(tmp_path / "bare.csv", "5,6\n")
    for arguments in [
        (ucr, bare, "--label-column", "none"),
        (last, bare, "--label-column", "last", "--label-column", "none"),
    ]:
        (nearest,) = program.rows("search", *arguments, "-k", 1)
        assert (nearest["label"], nearest["distance"]) == ("8", "0")
    assert "one for each input" in program.error("info", last, "--label-column", "last,none", status=2)


def test_the_course_format_is_converted_by_name_and_back(program, tmp_path):
    course = "2\n7\n2\n1 2 1\n3 4 1\n0\n1\n5 6 1\n"
    program.run("convert", write(tmp_path / "a.txt", course), tmp_path / "a.ndjson")
    assert json.loads((tmp_path / "a.ndjson").read_text().splitlines()[0])["word"] == "The Eiffel Tower"
    program.run("convert", tmp_path / "a.ndjson", tmp_path / "b.txt")
    assert (tmp_path / "b.txt").read_text() == course


@pytest.mark.parametrize(
    ("content", "name", "cause", "can_be_lossy"),
    [
        (ndjson(DRAWINGS, word="sun"), "b.npy", "where the strokes start", True),
        (ndjson([[[[1], [2], [0]]]], word="sun"), "b.ndjson", "the times", True),
        (ndjson([[[[1.5], [2]]]], word="sun"), "b.txt", "the fractions", True),
        ("cell phone,1,2\n", "b.ts", "the spelling", True),
        (ndjson(DRAWINGS, word="monkey"), "b.txt", "'monkey' has none", False),
        (ndjson(DRAWINGS, word="sun"), "b.tsv", "holds 1 dimension", False),
        ("a,1,2\n", "b.ndjson", "holds 2 dimensions", False),
        ("1\n2\n", "b_TRAIN.tsv", "the data have none", False),
    ],
)
def test_a_conversion_that_would_lose_data_leaves_the_old_file(program, tmp_path, content, name, cause, can_be_lossy):
    source, target = write(tmp_path / "a", content), write(tmp_path / name, "old")
    assert cause in program.error("convert", source, target)
    assert target.read_text() == "old"
    program.run("convert", source, target, "--lossy", status=0 if can_be_lossy else 1)


def test_convert_never_replaces_its_input(program, tmp_path):
    path = write(tmp_path / "a.tsv", "a\t1\nb\t2\n")
    for source in (path, tmp_path):
        assert "is part of the input" in program.error("convert", source, path, "--limit", 1, status=2)
    assert path.read_text() == "a\t1\nb\t2\n"


def test_oversized_claims_bombs_and_deep_nesting_are_refused(program, tmp_path):
    with (tmp_path / "huge.npy").open("wb") as file:
        np.lib.format.write_array_header_1_0(file, {"descr": "<f8", "fortran_order": False, "shape": (1, 10**18)})
    deep = "[" * 100_000 + "]" * 100_000
    causes = {
        tmp_path / "huge.npy": "over the limit",
        write(tmp_path / "huge.ts", f"@seriesLength {10**18}\n@data\n1\n"): "the limit",
        write(tmp_path / "bomb.gz", gzip.compress(b"0," * 2**20) * 1000): "gzip bomb",
        write(tmp_path / "deep.ndjson", f'{{"drawing": {deep}}}\n'): "nested",
        write(tmp_path / "aside.ndjson", f'{{"key": {deep}}}\n'): "nested",
    }
    for path, cause in causes.items():
        assert cause in program.error("info", path)


@pytest.mark.parametrize(
    ("stem", "ending", "other_stem", "other_ending"),
    [
        ("ucr/GunPoint/GunPoint", ".tsv", "formats/GunPoint", ".ts"),
        ("formats/BasicMotions", ".arff", "formats/BasicMotions", ".ts"),
    ],
)
def test_another_format_gives_the_same_neighbours(program, real_data, tmp_path, stem, ending, other_stem, other_ending):
    def neighbours(references, queries):
        return program.rows("search", references, queries, "--limit", 30)

    references, queries = (real_data / f"{stem}_{split}{ending}" for split in ("TRAIN", "TEST"))
    expected = neighbours(references, queries)
    assert neighbours(real_data / f"{other_stem}_TRAIN{other_ending}", queries) == expected
    program.run("convert", references, tmp_path / "a.npy")
    assert neighbours(tmp_path / "a.npy", real_data / f"{other_stem}_TEST{other_ending}") == expected


@pytest.mark.parametrize("lead", ["time", "label"])
def test_columns_are_matched_by_name(program, tmp_path, lead):
    first = write(tmp_path / "a.csv", f"{lead},ax,ay,az\n0,1,20,300\n1,2,30,400\n")
    turned = write(tmp_path / "b.csv", f"{lead},AY,az,ax\n0,20,300,1\n1,30,400,2\n")
    assert {float(row["distance"]) for row in program.rows("search", first, turned, "-k", 1)} == {0}
    folder = info(program, tmp_path)
    assert int(folder["duplicates"]) == int(folder["series"]) / 2
