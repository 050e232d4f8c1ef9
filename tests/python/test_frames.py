"""Data frames, axes and labels. pandas itself is the oracle for what a table holds."""

import pickle

import numpy as np
import pytest
import sketchwarp as sw

pd = pytest.importorskip("pandas")
pytest.importorskip("sklearn")
from sketchwarp.classifier import KNeighborsClassifier  # noqa: E402
from sklearn.model_selection import KFold, cross_val_score  # noqa: E402

pytestmark = pytest.mark.filterwarnings("ignore::sketchwarp.Note")
CHANNELS = ["ax", "ay", "az"]


@pytest.fixture
def block(random):
    return random.normal(size=(6, 20, 3))


@pytest.fixture
def long(block, random):
    """Shuffled rows, with two clocks, a fact about each series and its label."""
    count, length, _ = block.shape
    frame = pd.DataFrame(block.reshape(-1, 3), columns=CHANNELS)
    frame["recording_id"] = np.repeat([f"r{i}" for i in range(count)], length)
    frame["Timestamp"] = pd.Timestamp("2024-03-30", tz="Europe/Paris") + pd.to_timedelta(np.arange(len(frame)) * 7, "h")
    frame["elapsed (s)"] = np.tile(np.arange(length) * 25200, count)
    frame["age"] = np.repeat(np.arange(count) + 30, length)
    frame["label"] = np.repeat([f"class {i}" for i in range(count)], length)
    return frame.iloc[random.permutation(len(frame))]


SHAPES = {
    "long": lambda frame: frame,
    "melted": lambda frame: frame.melt(id_vars=frame.columns.difference(CHANNELS)),
    "multi-index": lambda frame: frame.set_index(["recording_id", "elapsed (s)"]),
    "dated index": lambda frame: frame.set_index("Timestamp"),
    "nullable": lambda frame: frame.convert_dtypes().astype({"label": "category"}),
    "wide": lambda frame: (
        frame.pivot(index=["recording_id", "label"], columns="elapsed (s)", values=CHANNELS)
        .pipe(lambda wide: wide.set_axis([f"{name}_{time}" for name, time in wide.columns], axis=1))
        .reset_index()
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_frame_and_its_csv_hold_what_pandas_put_there(long, block, shape, tmp_path):
    frame = SHAPES[shape](long)
    frame.to_csv(tmp_path / "a.csv")
    for data in sw.read(frame), sw.read(tmp_path / "a.csv"), pickle.loads(pickle.dumps(sw.Dataset(frame))):
        order = np.argsort(data.ids)
        assert data.channels == tuple(CHANNELS)
        assert data[order].ids.tolist() == [f"r{i}" for i in range(6)]
        assert data[order].labels.tolist() == [f"class {i}" for i in range(6)]
        assert np.array_equal(list(data[order]), block)


def test_gaps_are_filled_as_pandas_fills_them_by_time(random):
    times = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(1, 99, 50).cumsum(), "min")
    series = pd.Series(random.normal(size=50), times, name="level")
    series.iloc[random.choice(np.arange(1, 49), 15)] = np.nan
    assert sw.read(series, missing="interpolate")[0] == pytest.approx(series.interpolate("time").to_numpy())


def test_reading_says_what_became_of_each_column(long):
    with pytest.warns(sw.Note) as caught:
        data = sw.read(long.rename(columns={"label": "pace"}), label_column="pace", channels=["az", "ax"])
    assert "channels: 'az', 'ax'" in str(caught[-1].message) and "left out: 'age', 'ay'" in str(caught[-1].message)
    assert caught[-1].filename == __file__
    assert (data.channels, len(set(data.labels))) == (("az", "ax"), 6)


def test_columns_are_paired_by_name(block, long):
    frames = [pd.DataFrame(series, columns=CHANNELS) for series in block]
    turned = [frame[CHANNELS[::-1]] for frame in frames]
    assert sw.dtw(frames[0], turned[1]) == sw.dtw(frames[0], block[1]) == sw.dtw(block[0], block[1])
    assert np.array_equal(sw.path(frames[0], turned[1]).pairs, sw.path(block[0], block[1]).pairs)
    assert np.array_equal(sw.matrix(turned, frames), sw.matrix(block))
    model = pickle.loads(pickle.dumps(KNeighborsClassifier(1).fit(frames, range(6))))
    assert model.score(turned, range(6)) == model.score(sw.Dataset(turned), range(6)) == 1
    assert model.predict(turned[4]).tolist() == [4]
    index = sw.Index(long)
    assert index.references.ids[index.search(turned).indices].ravel().tolist() == [f"r{i}" for i in range(6)]
    with pytest.raises(sw.Error, match="has the channels 'ax', 'ay', 'az'"):
        model.predict([frames[0].rename(columns={"az": "gz"})])


@pytest.mark.parametrize("columns", [None, list("abcdefghijklmopqrsuv")])
def test_a_frame_of_plain_values_has_a_series_in_each_row(block, columns):
    frame = pd.DataFrame(block[..., 0], columns=columns)
    assert np.array_equal(sw.matrix(frame.iloc[:, ::-1], frame), sw.matrix(block[..., 0]))


def test_a_multi_index_without_names_gives_ids_and_times(block):
    frame = pd.concat({i: pd.DataFrame(series)[::-1] for i, series in enumerate(block)})
    assert np.array_equal(sw.matrix(frame), sw.matrix(block))


def test_labels_that_are_sorted_by_id_are_refused(long):
    data, labels = sw.read(long), long.groupby("recording_id")["label"].first()
    with pytest.raises(sw.Error, match="sort=False"):
        KNeighborsClassifier(1).fit(long, labels)
    with pytest.raises(ValueError, match="sort=False"):
        cross_val_score(KNeighborsClassifier(1), data, labels, cv=KFold(2))
    labels = long.groupby("recording_id", sort=False)["label"].first()
    assert KNeighborsClassifier(1).fit(long, labels).predict(long).tolist() == data.labels.tolist()


@pytest.mark.parametrize("columns", ["zyx", "yxw"])
def test_a_frame_equals_its_own_array(block, columns):
    frame = pd.DataFrame(block[0], columns=list(columns))
    assert sw.dtw(frame, block[0]) == sw.Index([frame]).search(block[:1]).distances.item() == 0
    assert sw.dtw(frame.iloc[:, :2], frame.iloc[::-1, :2]) == sw.dtw(block[0, :, :2], block[0, ::-1, :2])


def test_a_series_with_a_clock_is_in_time_order():
    series = pd.Series([1.0, 2, 5], pd.date_range("2024", periods=3))
    assert sw.dtw(series[::-1], [1, 2, 5]) == sw.matrix([series[::-1], [1, 2, 5]])[0, 1] == 0


def test_axes_are_asked_for(block):
    as_aeon = block.swapaxes(1, 2)
    for call in sw.matrix, sw.Index, sw.Dataset, lambda data: sw.matrix(list(data)), lambda data: sw.dtw(*data[:2]):
        with pytest.raises(sw.Error, match='axes="channels,points"'):
            call(as_aeon)
    assert np.array_equal(sw.matrix(as_aeon, axes="channels,points"), sw.matrix(block))
    assert np.array_equal(sw.matrix(list(as_aeon), axes=("channels", "points")), sw.matrix(block))
    assert sw.dtw(*as_aeon[:2], axes="channels,points") == sw.dtw(*block[:2])
    assert sw.Dataset(as_aeon, axes="points,channels").dimensions == 20
    assert KNeighborsClassifier(1, axes="channels,points").fit(as_aeon, range(6)).score(as_aeon, range(6)) == 1


def test_one_series_is_not_taken_for_many(block):
    with pytest.raises(sw.Error, match="may be one series or 20"):
        KNeighborsClassifier(1).fit(block[..., :1], range(6)).predict(block[0, :, :1])


def test_padding_is_dropped(block):
    padded = block.copy()
    padded[1, 12:] = np.nan
    assert sw.Dataset(padded).lengths.tolist() == [20, 12, 20, 20, 20, 20]
    assert np.array_equal(sw.matrix(padded), sw.matrix([block[0], block[1, :12], *block[2:]]))


def test_a_pair_takes_features(block):
    a, b = block[:2]
    standard = [(series - series.mean(0)) / series.std(0) for series in (a, b)]
    assert sw.dtw(a, b, features="znorm") == pytest.approx(sw.dtw(*standard))
    assert sw.path(a, b, features="znorm").costs.sum() == pytest.approx(sw.dtw(*standard))
    sketches = sw.generate(2)
    assert sw.dtw(*sketches, features="sketch") == sw.matrix(sketches, features="sketch")[0, 1]


def test_labels_have_the_identity_that_the_program_gives_them():
    series = [[0, 0], [5, 5], [9, 9]]
    model = KNeighborsClassifier(1).fit(series, ["\u00e9", "e\u0301", "Cat"])
    assert len(model.classes_) == 2
    assert model.score(series, ["e\u0301", "\u00e9", "cat"]) == 1
    assert sw.score_labels(["\u00e9", "Cat", "1.0", "1.1"], ["e\u0301", "cat", "1", "1.10"])["accuracy"] == 0.75
    with pytest.raises(sw.Error, match="numbered classes"):
        model.score(series, [0, 1, 2])


def test_the_course_format_meets_its_ndjson(program, sketch_files, tmp_path):
    program("convert", sketch_files[0], tmp_path / "a.ndjson")
    numbered, named = sw.read(sketch_files[0]), sw.read(tmp_path / "a.ndjson")
    for references, queries in (numbered, named), (named, numbered):
        assert KNeighborsClassifier(1).fit(references, references.labels).score(queries, queries.labels) == 1
