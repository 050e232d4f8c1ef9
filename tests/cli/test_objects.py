"""What keeps the vector code portable."""

import re
import subprocess
from pathlib import Path

import pytest


def test_vector_objects_share_no_function(program):
    """The linker keeps one copy of a shared inline function, so a copy compiled for AVX would crash an older CPU."""
    build = Path(program.path).parent
    if not (build / "CMakeCache.txt").exists():
        pytest.skip("the program is not in a build folder")
    isas = "sse4_2", "avx2", "avx512", "neon"
    objects = [(isa, path) for isa in isas for path in build.glob(f"*/CMakeFiles/*_{isa}.dir/**/*.o")]
    assert objects
    for isa, path in objects:
        symbols = subprocess.run(["nm", "--demangle", path], capture_output=True, text=True, check=True).stdout
        shared = [name for name in re.findall(r"^\w+ W (.*)", symbols, re.MULTILINE) if f"::{isa}" not in name]
        assert shared == [], path


def test_intrinsics_are_in_one_file(root):
    intrinsic = re.compile(r"\b(_mm\d*_\w+|v\w+q_[usf]\d+)\(")
    modules = [path.parent for path in root.glob("*/CMakeLists.txt")]
    sources = [path for module in modules for path in module.rglob("*.[ch]pp")]
    assert [path for path in sources if intrinsic.search(path.read_text())] == [root / "simd/instructions.hpp"]
