"""What the scripts share: timing, peak memory, targets and the command line."""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, TypeVar

ROOT = Path(__file__).resolve().parents[1]
T = TypeVar("T")

# The options of the command line, and `scratch`, a folder that lasts as long as the script.
Options = argparse.Namespace
missed: list[str] = []


@dataclass(order=True)
class Timed(Generic[T]):
    seconds: float
    result: T = field(compare=False)


def timed(call: Callable[..., T], *arguments: object, **keywords: object) -> Timed[T]:
    start = time.perf_counter()
    result = call(*arguments, **keywords)
    return Timed(time.perf_counter() - start, result)


def best_of(count: int, call: Callable[..., T], *arguments: object) -> Timed[T]:
    return min(timed(call, *arguments) for _ in range(count))


def median(call: Callable[..., T], *arguments: object) -> Timed[T]:
    """Of nine calls, or of as many as start within a second."""
    calls: list[Timed[T]] = []
    while len(calls) < 9 and sum(each.seconds for each in calls) < 1:
        calls.append(timed(call, *arguments))
    return sorted(calls)[len(calls) // 2]


def run(*command: object) -> str:
    """Returns what the process prints. If it fails, the script ends with its message."""
    process = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if process.returncode != 0:
        sys.exit(f"{' '.join(process.args)}: status {process.returncode}\n{process.stderr}")
    return process.stdout


def rows(table: str) -> list[dict[str, str]]:
    return list(csv.DictReader(table.splitlines()))


def peak_megabytes(*command: object) -> tuple[float, str]:
    """Also returns what the process prints. GNU time measures, since our own child would be charged with our peak."""
    with tempfile.NamedTemporaryFile() as kibibytes:
        output = run("time", "--format=%M", "--output", kibibytes.name, *command)
        return int(kibibytes.read()) * 1024 / 1e6, output


def report(name: str, measured: str, target: str = "", met: bool = True) -> None:
    print(f"| {name} | {measured} | {target}{'' if met else ' MISSED'} |", flush=True)
    if not met:
        missed.append(name)


def report_speed_up(name: str, ours: float, theirs: float, target: float) -> None:
    """Takes two times in seconds. A target of 0 is none."""
    measured = f"{theirs / ours:.1f}x ({1000 * ours:.1f} ms against {1000 * theirs:.0f} ms)"
    report(name, measured, f"{target:g}x" if target else "", theirs >= target * ours)


def command_line(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.epilog = "The exit status is 1 if answers differ or a target is missed."
    parser.add_argument("--program", type=Path, default=ROOT / "build/release/sketchwarp")
    parser.add_argument("--data", type=Path, default=os.environ.get("SKETCHWARP_DATA", ROOT / "data"))
    return parser


def main(parser: argparse.ArgumentParser, *parts: Callable[[Options], None]) -> None:
    """Runs the parts that the command line names, which fill one Markdown table."""
    by_name = {part.__name__: part for part in parts}
    parser.add_argument("parts", nargs="+", choices=by_name)
    options = parser.parse_args()
    print("| Job | Measured | Target |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        options.scratch = Path(scratch)
        for name in options.parts:
            by_name[name](options)
    sys.exit(f"missed: {'; '.join(missed)}" if missed else 0)
