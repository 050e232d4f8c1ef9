"""--plugin in the DTW commands: compiling, loading and searching."""

import os
import shutil
import subprocess

import pytest
from plugins import EXAMPLE, FIRST_CELL_BOUND, RESULT, STUDENT, changed, first


@pytest.fixture
def sketches(program, tmp_path):
    program.run("generate", "-n", 40, "--seed", 1, "-o", tmp_path / "references.txt")
    program.run("generate", "-n", 9, "--seed", 2, "-o", tmp_path / "queries.txt")
    return tmp_path / "references.txt", tmp_path / "queries.txt"


@pytest.mark.parametrize(
    "command",
    [
        "search R Q -k 3 --window 10%",
        "classify R Q -k 3 --predictions /dev/stdout",
        "matrix Q",
        "matrix Q R",
        "distance R Q -i 1 -j 2",
        "distance R Q -i 1 -j 2 --cutoff 5",
        "tune R --windows 0,2,8",
    ],
)
def test_every_command_gives_what_naive_does(program, sketches, tmp_path, command):
    words = [dict(zip("RQ", sketches, strict=True)).get(word, word) for word in command.split()]

    def output(*options):
        return program.run(*words, *options).stdout.split("error_rate")[0]  # What follows that holds a time.

    expected = output("--kernel", "naive", "--cost", "squared")
    assert expected and output("--plugin", changed(tmp_path / "mine.c", more=FIRST_CELL_BOUND)) == expected
    broken = changed(tmp_path / "mine.c", first("return NAN;"))
    assert "mine gave nan" in program.error(*words, "--plugin", broken)


def test_the_kernel_is_chosen_by_name(program, sketches, tmp_path):
    seven = changed(tmp_path / "Seven.c", (RESULT, "return 7;"))

    def distance(*options):
        pair = "distance", *sketches, "-i", 0, "-j", 0, "--plugin", seven, "--plugin", EXAMPLE
        return program.rows(*pair, *options)[0]["distance"]

    assert distance("--kernel", "seven") == "7" != distance("--kernel", "naive") == distance()
    assert program.rows("kernels", "--plugin", seven)[-1]["name"] == "Seven"
    assert "rename or copy" in program.error("kernels", "--plugin", changed(tmp_path / "naive.c"), status=2)


def test_a_students_file_searches_sketches_and_refuses_the_rest(program, sketches, tmp_path):
    search = "search", *sketches, "--plugin", changed(tmp_path / "DynamicTimeWarping.c", source=STUDENT)
    assert program.run(*search).stdout == program.run("search", *sketches).stdout
    assert "no window" in program.error(*search, "--window", 3, status=2)
    assert "whole numbers" in program.error(*search, "--features", "znorm", status=2)


def test_threads_take_turns_unless_it_is_reentrant(program, sketches, tmp_path):
    guard = first("static volatile int busy; if (busy) return NAN; busy = 1; usleep(20); busy = 0;")
    path = changed(tmp_path / "mine.c", ("<stddef.h>", "<unistd.h>"), guard, ("reentrant", ""))
    program.run("search", *sketches, "--plugin", path, "--threads", 4)
    changed(path, ("<stddef.h>", "<unistd.h>"), guard)
    assert "gave nan" in program.error("search", *sketches, "--plugin", path, "--threads", 4)


def test_cpp_and_shared_objects_load_from_any_name(program, tmp_path):
    changed(
        tmp_path / "-my $(x) one.cpp",
        ("double row[n + 1]", "std::vector<double> row(n + 1)"),
        ("<stddef.h>", "<vector>"),
    )
    program.run("check", "--", "-my $(x) one.cpp", cwd=tmp_path)
    subprocess.run(["cc", "-std=c99", "-shared", "-fPIC", EXAMPLE, "-o", tmp_path / "built.so"], check=True)
    program.run("check", "built.so", cwd=tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {"-my $(x) one.cpp", "built.so"}


def test_the_compiler_is_the_users_and_is_heard_whole(program, tmp_path):
    path = changed(tmp_path / "mine.c", first("#ifndef MINE\n#error first\n#error second\n#endif"))
    errors = program.run("check", path, status=1, env={**os.environ, "TMPDIR": str(tmp_path)}).stderr
    assert "mine.c:8" in errors and "#error second" in errors and errors.endswith("mine.c does not compile\n")
    assert list(tmp_path.iterdir()) == [path]
    program.run("check", path, env={**os.environ, "CFLAGS": "-DMINE -std=c99 -pedantic-errors"})
    program.run("check", path, env={**os.environ, "CC": f"{shutil.which('cc')} -DMINE"})
    assert "cannot start absent-cc" in program.error("check", path, env={**os.environ, "CC": "absent-cc"})


def test_what_is_no_plug_in_is_refused(program, tmp_path):
    path = tmp_path / "mine.c"
    assert "conflicting types" in program.run("check", changed(path, ("size_t m,", "int m,")), status=1).stderr
    assert "does not define double sketchwarp_distance" in program.error("check", changed(path, ("_distance", "_dtw")))
    assert "absent.c" in program.error("check", tmp_path / "absent.c")
    assert "ends in .c" in program.error("check", changed(tmp_path / "mine.txt"), status=2)
    assert "cannot load" in program.error("check", changed(tmp_path / "mine.so"))


def test_a_crash_names_the_plug_in_and_the_source_is_no_output(program, sketches, tmp_path):
    path = changed(tmp_path / "mine.c", first("__builtin_trap();"))
    assert "plug-in mine" in program.error("search", *sketches, "--plugin", path)
    assert "input" in program.error("classify", *sketches, "--plugin", path, "--predictions", path, status=2)


@pytest.mark.parametrize(("thrown", "what"), [('std::runtime_error("oops")', " (oops)"), ("3", "")])
def test_an_exception_is_blamed_on_the_plug_in(program, sketches, tmp_path, thrown, what):
    path = changed(tmp_path / "mine.cpp", ("<stddef.h>", "<stdexcept>"), first(f"throw {thrown};"))
    assert f"it threw an exception{what}" in program.run("check", path, status=1).stderr
    assert f"mine threw an exception{what}" in program.error("search", *sketches, "--plugin", path)


def test_tuning_needs_exact_distances(program, sketches, tmp_path):
    path = changed(tmp_path / "mine.c", ("reentrant", "approximate"))
    assert "approximate" in program.error("tune", sketches[0], "--plugin", path, status=2)
