"""`sketchwarp index`, and its files wherever references are. The oracle is the same command on the text."""

import gzip
import json
import os
import random
import shutil
import signal
import subprocess
import time

import pytest
from test_serve import ZIGZAG, serving


@pytest.fixture(scope="module")
def sketches(program, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sketches")
    for seed, (name, count) in enumerate({"references.txt": 120, "queries.txt": 12, "named.ndjson": 30}.items()):
        program.run("generate", "-n", count, "--seed", seed, "-o", folder / name)
    return folder


@pytest.fixture
def here(sketches, tmp_path, monkeypatch):
    shutil.copytree(sketches, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def dots(count, word="dot", start=0):
    drawings = ([[[i % 256], [i // 256 % 256]]] for i in range(start, start + count))
    return "".join(json.dumps({"word": word, "drawing": drawing}) + "\n" for drawing in drawings)


def properties(program, path):
    return {row["property"]: row["value"] for row in program.rows("info", path)}


def both(program, command, text, *rest, index="index"):
    """What the command prints, which must be the same from the index as from the text."""
    printed = program.run(command, index, *rest).stdout
    assert printed == program.run(command, text, *rest).stdout
    return printed


@pytest.mark.parametrize("options", ["", "--features sketch", "--measure erp:2 --window 30% --weights 1,0.25"])
def test_the_stored_settings_are_the_defaults_and_any_may_be_overruled(program, here, options):
    program.run("index", "references.txt", "-o", "index", *options.split())
    expected = program.run("search", "references.txt", "queries.txt", *options.split())
    found = program.run("search", "index", "queries.txt")
    assert (found.stdout, found.stderr) == (expected.stdout, expected.stderr)

    others = ["queries.txt", "--features=znorm", "--measure=dtw", "--window=none", "--weights=2,1", "-i3"]
    both(program, "search", "references.txt", *others)
    assert "computed from its points" in program.run("search", "index", *others).stderr


@pytest.mark.parametrize("tests", ["queries.txt", "named.ndjson"])
def test_classes_votes_and_pictures_are_those_of_the_text(program, here, tests):
    program.run("index", "references.txt", "-o", "index")
    for name in ("index", "references.txt"):
        program.run("classify", name, tests, "--predictions", f"of-{name}/votes.csv", "--pictures", f"of-{name}")
        program.run("search", name, tests, "-i1", "--pictures", f"of-{name}")
    files = [{path.name: path.read_bytes() for path in folder.glob("*.[cs][sv][vg]")} for folder in here.glob("of-*")]
    assert files[0] == files[1]
    assert {"votes.csv", "mistakes.svg", "query-1.svg"} <= files[0].keys()
    both(program, "search", "references.txt", tests, "--limit", 4, "-k", 4)


def test_the_other_commands_read_it_as_a_format(program, here):
    program.run("index", "references.txt", "-o", "index", "--features", "sketch")
    program.run("convert", "index", "back.txt")
    assert (here / "back.txt").read_bytes() == (here / "references.txt").read_bytes()
    both(program, "matrix", "references.txt", "queries.txt", "--limit", 3)
    assert "not the defaults here" in program.run("matrix", "index", "--limit", 2).stderr
    of_index, of_text = properties(program, "index"), properties(program, "references.txt")
    assert all(of_index[name] == of_text[name] for name in of_index.keys() & of_text.keys() - {"format"})
    assert (of_index["format"], of_index["features"], of_index["class 3"]) == ("index", "sketch", "12")


def test_a_table_keeps_its_ids_and_channels(program, here):
    rows = [(f"s{i // 5}", "ab"[i // 5 % 2], random.Random(i).random(), i % 7) for i in range(40)]
    (here / "table.csv").write_text("id,label,u,v\n" + "".join("{},{},{},{}\n".format(*row) for row in rows))
    (here / "other.csv").write_text("id,label,V,u\n" + "".join(f"t{i},{c},{v},{u}\n" for i, c, u, v in rows[:10]))
    (here / "wrong.csv").write_text("id,u,w\na,1,2\na,3,4\n")
    program.run("index", "table.csv", "-o", "index")
    assert both(program, "search", "table.csv", "other.csv").splitlines()[1] == "0,1,0,a,0,s0,ts0"
    both(program, "matrix", "table.csv", "--channels", "V")
    assert "has the channels 'u', 'v'" in program.error("search", "index", "wrong.csv")

    program.run("index", "index", "--add", "other.csv")
    program.run("index", "index", "--remove-id", "s0")
    program.run("index", "index", "--compact")
    nearest = program.rows("search", "index", "other.csv", "-k1")
    assert [(row["index"], row["id"], row["distance"]) for row in nearest] == [("8", "ts0", "0"), ("1", "s1", "0")]
    assert "no series with the id 's0'" in program.error("index", "index", "--remove-id", "s0", status=2)


@pytest.fixture
def weather(here):
    rows = "a,1,0,1 a,2,0,2 b,5,0,3 b,6,0,1 c,1,9,7 c,2,50,2"
    (here / "all.csv").write_text("id,temp,rain,wind\n" + rows.replace(" ", "\n"))
    (here / "q.csv").write_text("id,wind,temp,rain\nq,1,5,9\nq,4,6,50\n")


def test_other_channels_or_another_order_need_another_index(program, weather):
    program.run("index", "all.csv", "-o", "index", "--weights", "1,0,0")
    both(program, "search", "all.csv", "q.csv", "-k3", "--channels", "TEMP,rain,wind", "--weights", "1,2,3")
    for channels in ("rain,temp,wind", "rain"):
        assert "build another index" in program.error("search", "index", "q.csv", "--channels", channels, status=2)
    reordered = ["--channels", "rain,temp,wind"]
    assert "give --weights" in program.error("index", "index", "-o", "new", *reordered, status=2)
    program.run("index", "index", "-o", "new", *reordered, "--weights", "1,0,0")
    program.run("index", "index", "-o", "same")
    assert [program.rows("search", name, "q.csv", "-k1")[0]["id"] for name in ("new", "same")] == ["c", "b"]


def test_chosen_channels_are_the_default_for_queries_and_additions(program, weather):
    program.run("index", "all.csv", "-o", "first", "--channels", "wind,temp")
    program.run("index", "first", "-o", "index")
    expected = program.run("search", "all.csv", "q.csv", "-k3", "--channels", "wind,temp").stdout
    assert program.run("search", "index", "q.csv", "-k3").stdout == expected
    program.run("index", "index", "--add", "q.csv")
    (nearest,) = program.rows("search", "index", "q.csv", "-k1")
    assert (nearest["id"], nearest["distance"]) == ("q", "0")


@pytest.mark.parametrize("compacted", [False, True], ids=["as added", "compacted"])
def test_removing_an_addition_undoes_it(program, here, compacted):
    (here / "raw.ndjson").write_text('{"word":"sun","drawing":[[[300,400],[20,30],[0,9]]]}\n' * 2)
    program.run("index", "references.txt", "-o", "index", "--features", "sketch")
    program.run("index", "index", "--add", "raw.ndjson")
    program.run("index", "index", "--remove", 120)
    if compacted:
        program.run("index", "index", "--compact")
    assert "has raw drawings" in program.error("search", "index", "queries.txt", "--features", "raw")
    assert "it was removed" in program.error("index", "index", "--remove", 120, status=2)
    assert program.rows("index", "index", "--remove", "120-121")[0]["removed"] == "1"
    both(program, "search", "references.txt", "queries.txt", "--features", "raw")
    program.run("index", "index", "-o", "plain", "--features", "raw")
    both(program, "search", "references.txt", "queries.txt", index="plain")


def test_raw_drawings_are_refused_against_simplified_ones(program, here):
    (here / "raw.ndjson").write_text('{"word":"sun","drawing":[[[300,400],[20,30],[0,9]]]}\n')
    program.run("index", "references.txt", "-o", "index")
    assert "has raw drawings" in program.error("search", "index", "raw.ndjson")
    assert "has raw drawings" in program.error("index", "index", "--add", "raw.ndjson")
    both(program, "search", "references.txt", "raw.ndjson", "--features", "sketch")


def test_adding_equals_reading_a_folder_and_removing_keeps_the_numbers(program, here):
    (here / "folder").mkdir()
    shutil.copy("references.txt", "folder/a.txt")
    shutil.copy("named.ndjson", "folder/b.ndjson")
    program.run("index", "references.txt", "-o", "index")
    (added,) = program.rows("index", "index", "--add", "named.ndjson")
    assert (added["series"], added["first_added"]) == ("150", "120")
    both(program, "search", "folder", "queries.txt", "-k", 150)

    def ranking(references, k):
        rows = program.rows("search", references, "queries.txt", "-i0", "-k", k)
        return [(int(row["index"]), row["label"], row["distance"]) for row in rows]

    expected = [row for row in ranking("folder", 150) if not 10 <= row[0] <= 99 and row[0] != 149]
    (removed,) = program.rows("index", "index", "--remove", "149,10-99")
    assert ranking("index", 59) == expected
    (compacted,) = program.rows("index", "index", "--compact")
    assert ranking("index", 59) == expected
    assert int(compacted["bytes"]) == (here / "index").stat().st_size < 0.6 * int(removed["bytes"])
    assert program.rows("index", "index", "--add", "queries.txt")[0]["first_added"] == "150"
    assert "numbered anew" in program.run("convert", "index", "rest.ndjson").stderr


def test_a_class_goes_with_its_last_series(program, here):
    program.run("index", "-", "-o", "index", input=dots(2, "10") + dots(2, "9") + dots(1, "x") + dots(1, None))
    assert "reference 5 has no label" in program.run("classify", "index", "queries.txt", status=1).stderr
    program.run("index", "index", "--remove", "4-5")
    program.run("classify", "index", "-", "-k4", "--predictions", "votes.csv", input=dots(1, "9"))
    assert (here / "votes.csv").read_text() == "true,predicted,score_for_9,score_for_10\n9,9,0.5,0.5\n"


def test_a_stream_of_several_batches_is_respelled_and_whole_or_absent(program, here):
    program.run("index", "-", "-o", "index", input=dots(1, "big dot"))
    before = (here / "index").read_bytes()
    many = dots(10_300, "Big_Dot", start=1)
    assert "standard input:10301" in program.error("index", "index", "--add", "-", input=many + "{\n")
    assert (here / "index").read_bytes() == before
    program.run("index", "index", "--add", "-", input=many)
    assert properties(program, "index")["class big dot"] == "10301"
    assert program.rows("search", "index", "-", "-k1", input=dots(1, start=10_290))[0]["index"] == "10290"

    program.run("index", "-", "-o", "index", "--overwrite", input=dots(1, "the_eiffel_tower"))
    program.run("index", "index", "--add", "-", input="10300\n" + "7\n1\n0 0 1\n" * 10_300)
    assert properties(program, "index")["class the_eiffel_tower"] == "10301"


@pytest.mark.parametrize("change", [["index", "--add", "-"], ["-", "-o", "index", "--overwrite"]], ids=["add", "build"])
def test_a_killed_writer_leaves_the_old_state(program, here, change):
    program.run("index", "references.txt", "-o", "index")
    names, size = sorted(here.iterdir()), (here / "index").stat().st_size
    with subprocess.Popen([program.path, "index", *change], stdin=subprocess.PIPE, text=True) as writer:
        # Once the pipe has taken these, the first batch is written.
        writer.stdin.write(dots(16_000))
        writer.stdin.flush()
        assert ((here / "index").stat().st_size > size) == ("--add" in change)
        both(program, "search", "references.txt", "queries.txt")
        writer.kill()
    assert sorted(here.iterdir()) == names
    assert program.rows("index", "index", "--add", "queries.txt")[0]["series"] == "132"


def test_writers_that_race_and_are_killed_at_any_time_leave_whole_changes(program, here):
    program.run("index", "queries.txt", "-o", "index")
    changes = [["--add", "queries.txt"], ["--compact"], ["--add", "queries.txt"]]
    least = most = 12
    for attempt in range(12):
        commands = ([program.path, "index", "index", *change] for change in changes)
        writers = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for command in commands]
        time.sleep(attempt * 0.001)
        writers[attempt % 2].kill()
        first, second, third = (writer.wait() for writer in writers)
        assert (third, (first, second)[1 - attempt % 2]) == (0, 0) and {first, second} <= {0, -signal.SIGKILL}
        least, most = least + 12 + 12 * (first == 0), most + 24
        count = int(properties(program, "index")["series"])
        assert count in (least, most)
        least = most = count


def test_an_index_that_is_cut_short_in_use_gets_an_error(program, here):
    program.run("index", "references.txt", "-o", "index", "--features", "sketch")
    os.mkfifo("queries")
    with subprocess.Popen([program.path, "search", "index", "queries"], stderr=subprocess.PIPE, text=True) as search:
        # The index is open by the time that the queries are.
        with open("queries", "w") as queries:
            os.truncate("index", 100)
            queries.write(dots(1))
        assert "index: was cut short" in search.stderr.read()
    assert search.returncode == 1


def test_the_drawing_page_answers_as_from_the_text(program, here):
    program.run("index", "references.txt", "-o", "index", "--features", "sketch")
    answers = []
    for references in ("index", "references.txt"):
        with serving(program, references) as server:
            answers.append((server.ask("GET", "/references"), server.recognise([ZIGZAG])))
    assert answers[0] == answers[1]
    assert answers[0][1]["votes"][0]["label"] == "zigzag"


def test_mistakes_get_one_line_and_harm_no_file(program, here):
    program.run("index", "references.txt", "-o", "index")
    whole = (here / "index").read_bytes()
    (here / "cut").write_bytes(whole[:-1])
    (here / "index.gz").write_bytes(gzip.compress(whole))
    (here / "plain.tsv").write_text("a\t1\t2\n")
    for command, status, cause in [
        ("index references.txt", 2, "give one of"),
        ("index index --compact --remove 1", 2, "give one of"),
        ("index references.txt -o references.txt", 2, "is part of the input"),
        ("index index -o index --overwrite", 2, "is part of the input"),
        ("index index --add index", 2, "is part of the input"),
        ("classify index queries.txt --predictions index", 2, "is part of the input"),
        ("index references.txt -o /dev/null", 1, "must be a plain file"),
        ("index references.txt -o index --overwrite --weights 1,2,3", 2, "there are 3 weights"),
        ("index queries.txt -o index", 1, "--overwrite to replace it, or use --add"),
        ("index queries.txt -o plain.tsv", 1, "plain.tsv: already exists"),
        ("search index queries.txt --channels 2,1", 2, "build another index"),
        ("serve index --channels 2,1", 2, "build another index"),
        ("index references.txt --add queries.txt", 1, "references.txt: is not a saved index"),
        ("index absent --compact", 1, "absent: cannot read"),
        ("index index --add queries.txt --features sketch", 2, "cannot be changed"),
        ("index index --add plain.tsv --dimensions 2 --label-column first", 1, "holds sketches of 2 dimensions"),
        ("index index --remove 0,119-99999999999", 2, "has no series 120"),
        ("index index --remove 5-3", 2, "runs backwards"),
        ("search index queries.txt -k 121", 2, "more than the 120"),
        ("search cut queries.txt", 1, "cut: the index is truncated"),
        ("search index.gz queries.txt", 1, "must be a plain file"),
    ]:
        assert cause in program.run(*command.split(), status=status).stderr.splitlines()[-1], command
    assert (here / "index").read_bytes() == whole
