"""`Index.save` and `Index.open`, against an index in memory."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import sketchwarp as sw


def assert_same(found, expected, indices=None):
    assert np.array_equal(found.distances, expected.distances)
    assert np.array_equal(found.indices, expected.indices if indices is None else indices[expected.indices])


@pytest.mark.parametrize(
    "options", [{}, {"features": "sketch"}, {"measure": "msm:3", "window": 5, "independent": True, "weights": [1, 0.1]}]
)
def test_an_opened_index_searches_as_the_saved_one_did(options, tmp_path):
    references, queries = sw.generate(200), sw.generate(5, seed=2)
    index = sw.Index(references, **options)
    index.save(tmp_path / "index")
    opened = sw.Index.open(tmp_path / "index", threads=2)
    assert (len(opened), opened.measure, opened.cost) == (200, index.measure, index.cost)
    assert_same(opened.search(queries, 7), index.search(queries, 7))
    assert_same(pickle.loads(pickle.dumps(opened)).search(queries, 7), index.search(queries, 7))
    assert opened.search([], 2).indices.shape == (0, 2)

    others = {"features": "znorm", "window": "20%"}
    assert_same(
        sw.Index.open(tmp_path / "index", **others).search(queries),
        sw.Index(references, **options | others).search(queries),
    )
    assert np.array_equal(sw.read(tmp_path / "index")[7].stroke_starts, references[7].stroke_starts)


def test_changes_keep_indices_and_labels_while_other_threads_search(random, tmp_path):
    series = random.integers(0, 3, (90, 4))
    sw.Index(sw.Dataset(series[:30], labels=np.arange(30.0))).save(tmp_path / "index")
    index, earlier = sw.Index.open(tmp_path / "index"), sw.Index.open(tmp_path / "index")
    with ThreadPoolExecutor(2) as pool:
        searches = [pool.submit(index.search, series[:1]) for _ in range(20)]
        assert index.add(series[30:], labels=range(30, 90)).tolist() == list(range(30, 90))
        index.remove(range(1, 90, 2))
        index.compact()
    assert {search.result().indices.item() for search in searches} == {0}
    assert index.indices.tolist() == list(range(0, 90, 2))
    found = index.search(series, 6)
    assert_same(found, sw.Index(series[::2]).search(series, 6), index.indices)
    assert index.select(found.indices).labels.tolist() == list(map(str, found.indices.ravel()))
    assert len(earlier) == 30
    earlier.refresh()
    assert len(earlier) == 45


@pytest.mark.filterwarnings("ignore::sketchwarp.Note")
def test_frames_are_paired_by_name_and_the_program_shares_the_file(program, tmp_path):
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"id": list("aabb"), "u": [1.5, 2, 3, 5], "v": [9, 7, 5, 1]})
    sw.Index(frame).save(tmp_path / "index")
    index = sw.Index.open(tmp_path / "index")
    swapped = frame[["id", "v", "u"]].assign(id=list("ccdd"))
    index.add(swapped)
    found = index.search(swapped, 2)
    assert found.distances.max() == 0
    assert index.select(found.indices).ids.tolist() == list("acbd")
    swapped.to_csv(tmp_path / "queries.csv", index=False)
    assert [row["id"] for row in program("search", "index", "queries.csv", "-k2")] == list("acbd")


def test_a_change_is_refused_once_another_index_has_the_path(tmp_path):
    path = tmp_path / "index"
    sw.Index(sw.generate(3)).save(path)
    index = sw.Index.open(path)
    with pytest.raises(sw.Error, match="already exists"):
        sw.Index(sw.generate(5)).save(path)
    sw.Index(sw.generate(5)).save(path, overwrite=True)
    for change in (lambda: index.remove([1]), lambda: index.add(sw.generate(1)), index.compact):
        with pytest.raises(sw.Error, match="another index"):
            change()
    index.refresh()
    index.remove([1])
    assert index.indices.tolist() == [0, 2, 3, 4]


def test_raw_and_simplified_drawings_are_kept_apart(tmp_path):
    (tmp_path / "raw.ndjson").write_text('{"word":"sun","drawing":[[[300,400],[20,30],[0,9]]]}\n' * 2)
    raw, simplified = sw.read(tmp_path / "raw.ndjson")[:1], sw.generate(3)
    for stored, given in ((raw, simplified), (simplified, raw)):
        sw.Index(stored).save(tmp_path / "index", overwrite=True)
        index = sw.Index.open(tmp_path / "index")
        for use in (index.search, index.add):
            with pytest.raises(sw.Error, match="has raw drawings"):
                use(given)
            use(stored)
        assert index.search(index.select([0])).distances.item() == 0
        assert len(sw.Index.open(tmp_path / "index", features="sketch").search(given).indices) == len(given)
    for use in (index.search, index.add):
        with pytest.warns(sw.Note, match="if their scales differ"):
            use(list(raw))


def test_mistakes_are_refused(tmp_path):
    sw.Index(sw.generate(3)).save(tmp_path / "index")
    index = sw.Index.open(tmp_path / "index")
    for indices in ([-1], [0.5], [True], [3]):
        with pytest.raises(sw.UsageError):
            index.remove(indices)
    with pytest.raises(sw.Error, match="dimensions"):
        index.add([[1.0, 2.0, 3.0]])
    with pytest.raises(TypeError, match="no option 'radius'"):
        sw.Index.open(tmp_path / "index", radius=3)
    (tmp_path / "text").write_text("1,2,3\n")
    with pytest.raises(sw.Error, match="text: is not a saved index"):
        sw.Index.open(tmp_path / "text")
    assert index.add([np.ones((4, 2))]).tolist() == [3]
