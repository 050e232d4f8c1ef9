"""Times the reading of generated files against NumPy and Python's json, and checks memory and the limits.

    python benchmarks/loading.py speed memory limits

sketchwarp is timed as a whole `info` process, which also finds ranges and duplicates. A peer is timed after its import.
Each time is the best of five.
"""

import gzip
import json
import resource
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from runner import Options, best_of, command_line, main, peak_megabytes, report, report_speed_up, run, timed

MEMORY_CAP = 10**9


def load_json_lines(path: Path) -> int:
    """Keeps every drawing until the end, as sketchwarp does."""
    with path.open() as lines:
        return len([json.loads(line) for line in lines])


def drawings(count: int, raw: bool) -> str:
    """Shaped like Quick, Draw!'s: about 5 strokes, of about 9 points if simplified and 40 if raw."""
    rng = np.random.default_rng(1)

    def stroke() -> list[object]:
        length = int(rng.integers(2, 80 if raw else 17))
        if not raw:
            return list(rng.integers(0, 256, (2, length)).tolist())
        return [*rng.uniform(0, 900, (2, length)).astype("f4").tolist(), list(range(0, 17 * length, 17))]

    fields = {"word": "sun", "countrycode": "BE", "timestamp": "2017-03-01 20:41:36.70725 UTC", "recognized": True}
    records = ({**fields, "drawing": [stroke() for _ in range(rng.integers(1, 10))]} for _ in range(count))
    return "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in records)


def speed(options: Options) -> None:
    rng = np.random.default_rng(1)
    path = options.scratch / "data_TRAIN"

    def compare(name: str, peer: Callable[[Path], object], target: float) -> None:
        ours = best_of(5, run, options.program, "info", path).seconds
        theirs = best_of(5, peer, path).seconds
        report_speed_up(f"{name}, {path.stat().st_size / 1e6:.0f} MB", ours, theirs, target)

    for name, values, style in [
        ("table, 8 digits", rng.normal(size=(5000, 500)), "%.8g"),
        ("table, savetxt's 19 digits", rng.normal(size=(4000, 500)), "%.18e"),
        ("table, integers", rng.integers(0, 256, (10_000, 500)), "%d"),
    ]:
        values[:, 0] = rng.integers(0, 10, len(values))
        np.savetxt(path, values, fmt=style, delimiter="\t")
        compare(name, lambda table: len(np.loadtxt(table, delimiter="\t")), 3)
    for name, text in [("ndjson, simplified", drawings(2000, False) * 40), ("ndjson, raw", drawings(200, True) * 20)]:
        path.write_text(text)
        compare(name, load_json_lines, 5)


def memory(options: Options) -> None:
    path = options.scratch / "sun.ndjson"
    text = drawings(1000, False)
    peaks = []
    for thousands in (100, 1000):
        with path.open("w") as file:
            file.writelines([text] * thousands)
        peaks.append(peak_megabytes(options.program, "info", path)[0])
    few, many = peaks
    report("1,000,000 drawings", f"{many:.0f} MB", f"10 times the {few:.0f} MB of 100,000", many <= 10 * few)


def limits(options: Options) -> None:
    path = options.scratch / "hostile_TRAIN"
    cap_memory = partial(resource.setrlimit, resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    for name, content in {
        "10^18 points": f"1\n0\n{10**18}\n1 2 1\n".encode(),
        "gzip bomb, one line": gzip.compress(b"0," * 10**7) * 500,
        "gzip bomb, short rows": gzip.compress(b"0,0\n" * 10**7) * 250,
        "gzip bomb, one column": gzip.compress(b"0\n" * 10**7) * 500,
        "deep nesting": b'{"drawing":' + b"[" * 10**7 + b"]" * 10**7 + b"}\n",
    }.items():
        path.write_bytes(content)
        info = timed(subprocess.run, [options.program, "info", path], capture_output=True, preexec_fn=cap_memory)
        refused = info.result.returncode == 1 and path.name.encode() in info.result.stderr
        measured = f"status {info.result.returncode} after {info.seconds:.2f} s"
        report(name, measured, "refused within 1 s", refused and info.seconds < 1)


if __name__ == "__main__":
    main(command_line(__doc__), speed, memory, limits)
