"""Times whole `sketchwarp` processes on awkward data, against the same job on clean data or with `--kernel simd`.

python benchmarks/cliffs.py wild ties shapes --data DIR
"""

from pathlib import Path

import numpy as np
import numpy.typing as npt
from runner import Options, best_of, command_line, main, report, run

# Rows of x, y and whether a stroke starts.
Sketch = npt.NDArray[np.float64]
MEASURES = ["dtw", "wdtw", "adtw", "erp", "lcss:0.3", "msm", "twe", "frechet"]


def read_course(path: Path) -> list[Sketch]:
    numbers = np.array(path.read_text().split(), dtype=float)
    sketches, at = [], 1
    while at < len(numbers):
        end = at + 2 + 3 * int(numbers[at + 1])
        sketches.append(numbers[at + 2 : end].reshape(-1, 3))
        at = end
    return sketches


def write_course(path: Path, sketches: list[Sketch], classes: int = 10) -> Path:
    with path.open("w") as output:
        output.write(f"{len(sketches)}\n")
        for number, sketch in enumerate(sketches):
            output.write(f"{number % classes}\n{len(sketch)}\n" + "%g %g %g\n" * len(sketch) % tuple(sketch.ravel()))
    return path


def course(options: Options) -> tuple[list[Sketch], list[Sketch]]:
    folder = options.data / "course"
    return read_course(folder / "trainingsetverylarge.txt"), read_course(folder / "testset.txt")


def with_x(sketch: Sketch, value: float, points: slice = slice(1, 2)) -> Sketch:
    changed = sketch.copy()
    changed[points, 0] = value
    return changed


def seconds(options: Options, *arguments: object) -> float:
    return best_of(3, run, options.program, *arguments, "--threads", 1).seconds


def search(options: Options, references: list[Sketch], queries: list[Sketch], *more: object) -> float:
    files = write_course(options.scratch / "r.txt", references), write_course(options.scratch / "q.txt", queries)
    return seconds(options, "search", *files, *(more or ("-k", 1)))


def compare(name: str, awkward: float, usual: float, most: float = 2) -> None:
    measured = f"{awkward / usual:.2f} times as long ({1000 * awkward:.0f} ms)"
    report(name, measured, f"{most:g}", awkward <= most * usual)


def wild(options: Options) -> None:
    """The first reference is in every sample of them."""
    references, queries = course(options)
    clean = search(options, references, queries)
    for value in (-9999, 1e30, 0.5):
        changed = [with_x(references[0], value), *references[1:]]
        compare(f"one value of {value:g}", search(options, changed, queries), clean)
    far = [with_x(references[0], 1e9, slice(None)), *references[1:]]
    compare("one sketch with x = 1e9", search(options, far, queries), clean)
    for step in (100, 10):
        many = [with_x(sketch, -9999) if i % step == 1 else sketch for i, sketch in enumerate(references)]
        compare(f"-9999 in one of each {step} references", search(options, many, queries), clean)

    files = [options.data / f"ucr/OSULeaf/OSULeaf_{split}.tsv" for split in ("TRAIN", "TEST")]
    leaves = np.loadtxt(files[0])
    leaves[0, 100] = 1e30
    np.savetxt(changed_file := options.scratch / "wild_TRAIN.tsv", leaves, fmt="%.8g", delimiter="\t")
    for measure in MEASURES:
        times = (
            seconds(options, "search", f, files[1], "-k", 1, "--measure", measure) for f in (changed_file, files[0])
        )
        compare(f"one value of 1e30 in OSULeaf, {measure}", *times)


def ties(options: Options) -> None:
    """No filter can help here. The margin over `simd` allows for noise."""
    references, queries = course(options)
    jobs = {
        "-9999 in every query": (references, [with_x(sketch, -9999) for sketch in queries], 1),
        "1e30 in every query": (references, [with_x(sketch, 1e30) for sketch in queries], 1),
        "identical references": ([references[0]] * len(references), queries, 1),
        "k = N": (references, queries[:50], len(references)),
    }
    for name, (these, those, k) in jobs.items():
        times = (search(options, these, those, "-k", k, "--kernel", kernel) for kernel in ("auto", "simd"))
        compare(f"{name}, against simd", next(times), next(times), 1.05)


def shapes(options: Options) -> None:
    references, queries = course(options)
    longer = [np.concatenate(references)[:100_000], *references[1:]]
    compare("search with one reference of 100,000 points", *(search(options, r, queries) for r in (longer, references)))

    def matrix(columns: list[Sketch]) -> float:
        files = write_course(options.scratch / "q.txt", queries), write_course(options.scratch / "r.txt", columns)
        return seconds(options, "matrix", *files, "-o", options.scratch / "matrix.npy")

    compare("their matrix", matrix(longer), matrix(references))

    def tune(classes: int) -> float:
        return seconds(options, "tune", write_course(options.scratch / "r.txt", references[:5000], classes))

    compare("tune on 5,000 sketches in 5,000 classes, against 10", tune(5000), tune(10))


if __name__ == "__main__":
    main(command_line(__doc__), wild, ties, shapes)
