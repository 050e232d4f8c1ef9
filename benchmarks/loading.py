"""Times the reading of generated files against NumPy and Python's json, and checks memory and the limits.

    python benchmarks/loading.py speed memory limits

sketchwarp is timed as a whole `info` process, which also finds ranges and duplicates. A peer is timed after its import.
Each time is the best of five. The exit status is 1 if a target is missed.
"""

import argparse
import gzip
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[1]
MEMORY_CAP = 10**9


def best_seconds(job: Callable[[], object]) -> float:
    times = []
    for _ in range(5):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def report(line: str, met: bool) -> bool:
    print(line + ("" if met else "  MISSED"))
    return met


def load_json_lines(path: Path) -> list[object]:
    with path.open() as lines:
        return [json.loads(line) for line in lines]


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


@dataclass
class Bench:
    program: Path
    scratch: Path

    def info(self, path: Path) -> None:
        subprocess.run([self.program, "info", path], stdout=subprocess.DEVNULL, check=True)

    def compare(self, name: str, path: Path, peer: Callable[[], object], target: float) -> bool:
        ours, theirs = best_seconds(partial(self.info, path)), best_seconds(peer)
        size = path.stat().st_size / 1e6
        line = f"{name}, {size:.0f} MB: {ours:.3f} s against {theirs:.3f} s, {theirs / ours:.1f} times as fast"
        return report(line, theirs >= target * ours)

    def speed(self) -> bool:
        rng = np.random.default_rng(1)
        path = self.scratch / "data_TRAIN"
        met = []
        for name, values, style in [
            ("table, 8 digits", rng.normal(size=(5000, 500)), "%.8g"),
            ("table, savetxt's 19 digits", rng.normal(size=(4000, 500)), "%.18e"),
            ("table, integers", rng.integers(0, 256, (10_000, 500)), "%d"),
        ]:
            values[:, 0] = rng.integers(0, 10, len(values))
            np.savetxt(path, values, fmt=style, delimiter="\t")
            met.append(self.compare(name, path, partial(np.loadtxt, path, delimiter="\t"), 3))
        for name, text in [
            ("ndjson, simplified", drawings(2000, False) * 40),
            ("ndjson, raw", drawings(200, True) * 20),
        ]:
            path.write_text(text)
            met.append(self.compare(name, path, partial(load_json_lines, path), 5))
        return all(met)

    def peak_megabytes(self, path: Path) -> float:
        """Through GNU time, as a child of this process would inherit its peak."""
        command = ["time", "-f", "%M", str(self.program), "info", str(path)]
        return int(subprocess.run(command, capture_output=True, text=True, check=True).stderr) * 1024 / 1e6

    def memory(self) -> bool:
        path = self.scratch / "sun.ndjson"
        text = drawings(1000, False)
        peaks = []
        for thousands in (100, 1000):
            with path.open("w") as file:
                file.writelines([text] * thousands)
            peaks.append(self.peak_megabytes(path))
        return report(f"100,000 drawings: {peaks[0]:.0f} MB; 1,000,000: {peaks[1]:.0f} MB", peaks[1] <= 10 * peaks[0])

    def limits(self) -> bool:
        path = self.scratch / "hostile_TRAIN"
        cap_memory = partial(resource.setrlimit, resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
        met = []
        for name, content in {
            "10^18 points": f"1\n0\n{10**18}\n1 2 1\n".encode(),
            "gzip bomb, one line": gzip.compress(b"0," * 10**7) * 500,
            "gzip bomb, short rows": gzip.compress(b"0,0\n" * 10**7) * 250,
            "gzip bomb, one column": gzip.compress(b"0\n" * 10**7) * 500,
            "deep nesting": b'{"drawing":' + b"[" * 10**7 + b"]" * 10**7 + b"}\n",
        }.items():
            path.write_bytes(content)
            start = time.perf_counter()
            result = subprocess.run([self.program, "info", path], capture_output=True, preexec_fn=cap_memory)
            seconds = time.perf_counter() - start
            refused = result.returncode == 1 and path.name.encode() in result.stderr
            met.append(report(f"{name}: status {result.returncode} after {seconds:.2f} s", refused and seconds < 1))
        return all(met)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=["speed", "memory", "limits"])
    parser.add_argument("--program", type=Path, default=ROOT / "build/release/sketchwarp")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.program, Path(scratch))
        met = [getattr(bench, part)() for part in options.parts]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
