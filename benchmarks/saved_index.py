"""Times whole processes on saved indexes, of the course's sketches and of perturbed copies of them.

    python benchmarks/saved_index.py sizes million scaling changes --data DIR

Each search is of one query with k = 1, on one thread, with the file in the page cache. `scaling` pipes up to --most
sketches into `index`, which takes about 110 bytes of disk for each.
"""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from runner import Options, command_line, main, median, peak_megabytes, report, report_speed_up, rows, run, timed

COURSE_COUNT = 10_000


def perturbed(options: Options, count: int) -> Iterator[bytes]:
    """The course format, in pieces. Each copy of the course's file has every point moved by up to 6 on each axis."""
    text = (options.data / "course/trainingsetverylarge.txt").read_text()
    # Each number with the space or line end after it, padded with zero bytes to one word.
    tokens = re.findall(r"\d+\s", text.rstrip() + "\n")[1:]
    words = np.array(tokens, "S4").view(np.uint32)
    places = np.flatnonzero([token.endswith(" ") for token in tokens])
    coordinates = np.array([int(tokens[place]) for place in places], np.int16)
    spelled = np.array([f"{min(max(value - 6, 0), 255)} " for value in range(268)], "S4").view(np.uint32)
    random = np.random.default_rng(1)
    yield f"{count}\n".encode()
    for _ in range(count // COURSE_COUNT):
        words[places] = spelled.take(coordinates + random.integers(0, 13, len(places), np.int16))
        yield words.tobytes().translate(None, b"\0")


def build(options: Options, count: int, *settings: str) -> tuple[Path, float]:
    """Pipes the sketches in. Returns the index, and the peak megabytes of building it."""
    index = options.scratch / "sketches.swi"
    index.unlink(missing_ok=True)
    with tempfile.NamedTemporaryFile() as kibibytes:
        command = ["time", "--format=%M", "--output", kibibytes.name, options.program, "index", "-", "-o", index]
        with subprocess.Popen([*command, *settings], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
            assert process.stdin is not None
            process.stdin.writelines(perturbed(options, count))
        return index, int(kibibytes.read()) * 1024 / 1e6


def search(options: Options, references: Path, *settings: object) -> list[object]:
    query = options.scratch / "query.txt"
    if not query.exists():
        run(options.program, "convert", options.data / "course/testset.txt", query, "--limit", 1)
    return [options.program, "search", references, query, "-k", 1, "--threads", 1, *settings]


def sizes(options: Options) -> None:
    for data in ("course/trainingsetverylarge.txt", "quickdraw/five_classes", "quickdraw/monkey.ndjson"):
        for features, target in (("raw", 300), ("sketch", 700)):
            command = "index", options.data / data, "-o", options.scratch / "real.swi", "--features", features
            (made,) = rows(run(options.program, *command, "--overwrite"))
            size = int(made["bytes"]) / int(made["series"])
            report(f"{data}, {features}, on disk", f"{size:.0f} bytes a sketch", str(target), size <= target)


def million(options: Options) -> None:
    text = options.scratch / "million.txt"
    with text.open("wb") as file:
        file.writelines(perturbed(options, 10**6))
    for features, target in (("raw", 300), ("sketch", 700)):
        index = options.scratch / "million.swi"
        built = timed(run, options.program, "index", text, "-o", index, "--overwrite", "--features", features)
        report(f"indexing a million, {features}", f"{built.seconds:.1f} s")
        ours = median(run, *search(options, index))
        theirs = median(run, *search(options, text, "--features", features))
        report_speed_up("one query, against the text", ours.seconds, theirs.seconds, 25)
        report("its neighbour", ours.result.split()[1], "the same", ours.result == theirs.result)
        peak, _ = peak_megabytes(*search(options, index))
        report("its memory, mapped pages included", f"{peak:.0f} bytes a sketch", str(target), peak <= target)


def scaling(options: Options) -> None:
    for count in (count for count in (10**4, 10**5, 10**6, 10**7) if count < options.most):
        measure_size(options, count)
    measure_size(options, options.most)


def measure_size(options: Options, count: int) -> None:
    built = timed(build, options, count)
    index, building_peak = built.result
    peak, _ = peak_megabytes(*search(options, index))
    seconds = median(run, *search(options, index)).seconds
    report(
        f"{count:,} sketches",
        f"generated and built in {built.seconds:.1f} s and {building_peak:.0f} MB; "
        f"{index.stat().st_size / 1e6:.1f} MB on disk; a query in {1000 * seconds:.1f} ms and {peak:.0f} MB",
    )


def changes(options: Options) -> None:
    """Each time includes the wait for the disk."""
    added = options.data / "course/testset.txt"
    times = []
    for count in (COURSE_COUNT, options.most):
        index, _ = build(options, count)
        os.sync()
        numbers = iter(range(0, count, count // 10))
        add = median(run, options.program, "index", index, "--add", added).seconds
        remove = median(lambda i=index, n=numbers: run(options.program, "index", i, "--remove", next(n))).seconds
        report(f"adding 500 to {count:,}; removing one", f"{1000 * add:.1f} ms; {1000 * remove:.1f} ms")
        times.append(add + remove)
    report("the larger against the smaller", f"{times[1] / times[0]:.1f}x", "2x at most", times[1] <= 2 * times[0])


if __name__ == "__main__":
    parser = command_line(__doc__)
    parser.add_argument("--most", type=int, default=20_000_000, help="a multiple of 10,000")
    main(parser, sizes, million, scaling, changes)
