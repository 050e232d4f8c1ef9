"""What holds for the files of every command: inputs are safe, permissions stay, and a kill leaves nothing behind."""

import contextlib
import csv
import json
import os
import shutil
import signal
import stat
import subprocess
import time
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import pytest

TRAIN = "train --class sun --window 8 --stages 1 --max-features 50 --max-stumps 5 -d 0.5 --overwrite"
CONFIG = "kernel = 'naive'\nN = 4\nlength = 8\nrepetitions = 3\nmin_seconds = 0\n"


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def mode(path):
    return stat.S_IMODE(os.stat(path).st_mode)


@pytest.fixture(scope="module")
def inputs(program, tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    for command in (
        "generate -n 20 -o j.txt",
        "generate -n 20 -o set/j.txt",
        "convert j.txt a.npy --lossy --limit 1",
        "doodles -o pages -n 2",
        "doodles -o empty -n 1 --without sun",
        f"{TRAIN} --positives pages/boxes.csv --backgrounds empty -o suns.xml",
        "classify j.txt j.txt --predictions votes.csv",
    ):
        program.run(*command.split(), cwd=folder)
    (folder / "t.csv").write_text("1.5,2.5,3.5\n4.5,5.5,7.5\n")
    (folder / "yolo").mkdir()
    (folder / "yolo/page-001.txt").write_text("0 0.5 0.5 0.2 0.2\n")
    (folder / "yolo/classes.txt").write_text("sun\n")
    (folder / "x.toml").write_text(CONFIG)
    return folder


@pytest.fixture(autouse=True)
def here(inputs, tmp_path, monkeypatch):
    shutil.copytree(inputs, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def assert_refused(program, command, **options):
    before = contents(Path())
    result = program.run(*command.split(), status=2, **options)
    assert "is part of the input" in result.stderr.splitlines()[-1]
    assert result.stdout == ""
    assert contents(Path()) == before


def symbolic_link(victim, name):
    os.symlink(victim, name)
    return name


def hard_link(victim, name):
    os.link(victim, name)
    return name


def link_after_missing_folder(victim, name):
    return "new/../" + symbolic_link(victim, name)


@pytest.mark.parametrize("alias", [symbolic_link, hard_link, link_after_missing_folder])
@pytest.mark.parametrize(
    ("command", "victim", "name"),
    [
        ("convert j.txt {} --limit 3", "j.txt", "out.txt"),
        ("convert set {}", "set/j.txt", "out.txt"),
        ("convert a.npy {}", "a.labels.txt", "out.ts"),
        ("matrix j.txt -o {}", "j.txt", "out.csv"),
        ("classify set j.txt --predictions {}", "j.txt", "out.csv"),
        ("tune j.txt --plot {}", "j.txt", "out.svg"),
        ("distance j.txt j.txt -i 0 -j 1 --picture {}", "j.txt", "out.svg"),
        ("score labels votes.csv --curve {}", "votes.csv", "out.csv"),
        ("score detections yolo yolo --curve {}", "yolo/classes.txt", "out.csv"),
        (TRAIN + " --positives pages/boxes.csv --backgrounds empty -o {}", "pages/boxes.csv", "out.xml"),
        (TRAIN + " --positives pages/boxes.csv --backgrounds empty -o {}", "pages/page-002.png", "out.xml"),
        (TRAIN + " --positives pages/boxes.csv --backgrounds empty -o {}", "empty/page-001.png", "out.xml"),
    ],
)
def test_an_input_is_refused_as_output_by_any_name(program, command, victim, name, alias):
    assert_refused(program, command.format(alias(victim, name)))


@pytest.mark.parametrize(
    "command",
    [
        "convert j.txt new/../j.txt --limit 3",
        "matrix t.csv -o new/../t.csv",
        "classify j.txt j.txt --predictions new/../j.txt",
        f"{TRAIN} --positives pages/boxes.csv --backgrounds empty -o pages/boxes.csv",
        "convert set set/all.ndjson",
        "convert set new/../set/all.ndjson",
        "matrix set -o set/distances.csv",
        "score detections yolo yolo --curve yolo/curve.txt",
        "detect pages --cascade suns.xml --pictures pages",
    ],
)
def test_an_output_neither_replaces_nor_joins_the_input(program, command):
    assert_refused(program, command)


def test_redirected_streams_are_known_too(program):
    with open("j.txt") as source:
        assert_refused(program, "convert - j.txt --limit 3", stdin=source)
    before = Path("t.csv").read_bytes()
    with open("t.csv", "a") as sink:
        assert subprocess.run([program.path, "matrix", "t.csv"], stdout=sink).returncode == 2
    assert Path("t.csv").read_bytes() == before


@pytest.mark.parametrize(
    ("command", "victim", "name"),
    [
        ("search j.txt j.txt --pictures out", "j.txt", "out/query-0.svg"),
        ("detect pages --cascade suns.xml --pictures out", "suns.xml", "out/page-002.png"),
        ("detect pages --cascade suns.xml --pictures out", "pages/page-002.png", "out/page-001.png"),
        ("score labels votes.csv --pictures out", "votes.csv", "out/roc.svg"),
    ],
)
def test_a_file_that_the_command_names_itself_replaces_no_input(program, here, command, victim, name):
    os.mkdir("out")
    os.symlink(here / victim, name)
    before = Path(victim).read_bytes()
    assert "is part of the input" in program.run(*command.split(), status=2).stderr
    assert Path(victim).read_bytes() == before


@pytest.mark.parametrize(
    ("command", "written"),
    [
        ("search set j.txt --pictures set", "set/query-0.svg"),
        ("convert set set/all/all.ndjson", "set/all/all.ndjson"),
        ("score detections yolo yolo --curve yolo/curve.csv", "yolo/curve.csv"),
        (f"{TRAIN} --positives pages/boxes.csv --backgrounds empty -o pages/suns.xml", "pages/suns.xml"),
    ],
)
def test_a_file_that_is_never_read_may_lie_among_the_inputs(program, command, written):
    for _ in range(2):
        program.run(*command.split())
        assert os.path.getsize(written) > 0


def test_a_missing_folder_hides_no_earlier_output(program):
    assert "is not empty" in program.error("doodles", "-o", "new/../pages")
    command = TRAIN.removesuffix("--overwrite") + "--positives pages/boxes.csv --backgrounds empty -o new/../t.csv"
    assert "not a cascade to resume" in program.error(*command.split())


@pytest.mark.parametrize("kept", [0o600, 0o640, 0o444, 0o666])
@pytest.mark.parametrize(
    ("command", "written"),
    [
        ("convert j.txt out.ndjson", "out.ndjson"),
        ("matrix j.txt -o out.npy", "out.npy"),
        ("search j.txt j.txt -i 0 --pictures out", "out/query-0.svg"),
    ],
)
def test_a_replaced_file_keeps_its_mode(program, command, written, kept):
    program.run(*command.split(), umask=0o027)
    assert mode(written) == 0o640
    whole = Path(written).read_bytes()
    Path(written).write_text("old")
    os.chmod(written, kept)
    program.run(*command.split(), umask=0o022)
    assert (mode(written), Path(written).read_bytes()) == (kept, whole)


def test_a_link_stays_a_link_even_to_a_file_that_is_yet_to_be_made(program):
    os.symlink("far/away.txt", "link.txt")
    for count in (1, 2):
        program.run("convert", "j.txt", "link.txt", "--limit", count)
        assert os.path.islink("link.txt")
        assert len(program.rows("search", "j.txt", "far/away.txt", "-k", 1)) == count


def writes_draft(process, folder):
    """Whether the process holds open a file below the folder that has bytes and no name."""
    for descriptor in Path(f"/proc/{process.pid}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            status = descriptor.stat()
            if os.readlink(descriptor).startswith(str(folder)) and status.st_nlink == 0 and status.st_size > 0:
                return True
    return False


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.parametrize("output", ["t.csv", "new/folder/distances.npy"])
def test_a_kill_leaves_nothing_behind(program, here, output, stop):
    program.run("generate", "-n", 5000, "-o", "many.txt")
    before = contents(here)
    command = [program.path, "matrix", "many.txt", "many.txt", "--kernel", "naive", "--threads", "1", "-o", output]
    with subprocess.Popen(command) as process:
        while process.poll() is None and not writes_draft(process, here):
            time.sleep(0.002)
        process.send_signal(stop)
    assert process.returncode == -stop
    assert contents(here) == before


def run_unread(program, *arguments):
    """As in a pipe to a `head` that has already left."""
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer) as sink:
        return subprocess.run([program.path, *arguments], stdout=sink, stderr=sink).returncode


@pytest.mark.parametrize(
    ("command", "written"),
    [
        ("search j.txt j.txt -k 20 --pictures out", "out/query-19.svg"),
        ("classify j.txt j.txt --predictions /dev/stdout --pictures out", "out/mistakes.svg"),
        ("distance j.txt j.txt -i 0 -j 1 --path --picture out.svg", "out.svg"),
        ("tune j.txt --plot out.svg", "out.svg"),
        ("score labels votes.csv --per-class --curve out.csv", "out.csv"),
        ("run x.toml -o out", "out/report.html"),
    ],
)
def test_files_are_written_though_nobody_reads_what_is_printed(program, command, written):
    assert run_unread(program, *command.split()) == 0
    assert os.path.getsize(written) > 0


def test_a_command_with_no_files_stops_with_its_reader(program):
    assert run_unread(program, "matrix", "j.txt") == -signal.SIGPIPE


def test_a_failure_to_print_is_reported_after_the_files_are_written(program):
    command = [program.path, "search", "j.txt", "j.txt", "-k", "20", "--pictures", "out"]
    with open("/dev/full", "w") as sink:
        result = subprocess.run(command, stdout=sink, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 1 and "cannot write to standard output" in result.stderr
    assert os.path.exists("out/query-19.svg")


@pytest.mark.parametrize(
    ("label", "shown"),
    [
        (b"caf\xe9", r"caf\xE9"),
        (b"\xed\xa0\x80", r"\xED\xA0\x80"),
        (b"\xef\xbf\xbf", r"\xEF\xBF\xBF"),
        (b"\xc3\xa9\x01<&\xc3", r"é <&\xC3"),
    ],
)
def test_pictures_are_well_formed_whatever_bytes_a_label_holds(program, label, shown):
    Path("odd.tsv").write_bytes(b"".join(name + b"\t1\t2\t3\n" for name in (label, b"plain")))
    options = ("odd.tsv", "odd.tsv", "-k", 1, "--label-column", "first", "--pictures", "out")
    program.run("search", *options, errors="replace")
    program.run("classify", *options, errors="replace")
    texts = {path.name: "".join(ElementTree.parse(path).getroot().itertext()) for path in Path("out").glob("*.svg")}
    assert shown in texts["query-0.svg"]
    assert shown in texts["confusion.svg"]


def test_reports_and_json_are_well_formed_whatever_bytes_a_name_holds(program):
    latin = os.fsdecode(b"caf\xe9")
    program.run("run", shutil.copy("x.toml", latin + ".toml"), "-o", "out", errors="replace")
    assert r"caf\xE9" in Path("out/report.html").read_text(encoding="utf-8")
    coco = json.loads(program.run("detect", "empty", "--cascade", "suns.xml", "--coco", "--class", latin).stdout)
    assert coco["categories"][0]["name"] == r"caf\xE9"


def as_spreadsheet(text):
    rows = csv.reader(text.splitlines())
    return "\ufeff" + "\r\n".join(";".join(f'"{cell.replace(".", ",")}"' for cell in row) for row in rows)


@pytest.mark.parametrize(
    ("save", "whole_rows"),
    [
        (lambda text: text.replace("\n", "\r"), 2),
        (lambda text: text.replace("\n", "\r").rstrip(), 2),
        (lambda text: text.replace("\n", "\r\n"), 2),
        (lambda text: "\ufeff" + text, 2),
        (as_spreadsheet, 2),
        (lambda text: "My own title\n" + text, 2),
        (lambda text: text[:-2], 1),
        (lambda text: text[:10], 0),
    ],
    ids=["CR", "CR, none last", "CRLF", "BOM", "spreadsheet", "title", "cut row", "cut header"],
)
def test_run_resumes_results_that_were_saved_again_and_keeps_a_copy(program, save, whole_rows):
    program.run("run", "x.toml", "-o", "out")
    results = Path("out/results.csv")
    lines = results.read_text().splitlines(keepends=True)
    saved = save("".join(lines[:3])).encode()
    results.write_bytes(saved)
    results.chmod(0o600)

    assert "a copy is in out/earlier/1" in program.run("run", "x.toml", "-o", "out").stderr
    rows = list(csv.DictReader(results.read_text().splitlines()))
    assert [row["repetition"] for row in rows] == ["0", "1", "2"]
    times = [float(row["seconds"]) for row in csv.DictReader(lines)]
    assert [float(row["seconds"]) for row in rows[:whole_rows]] == times[:whole_rows]
    assert Path("out/earlier/1/results.csv").read_bytes() == saved
    assert mode(results) == mode("out/earlier/1/results.csv") == 0o600


def test_a_run_resumes_from_its_stored_config_and_copies_nothing(program):
    program.run("run", "x.toml", "-o", "out")
    assert "there already" in program.run("run", "out/configs/x.toml", "-o", "out").stderr
    assert not os.path.exists("out/earlier")
