"""Runs the `python` blocks of each page, in order, in an empty folder."""

import re
from pathlib import Path

import pytest
import sketchwarp

ROOT = Path(__file__).resolve().parents[2]


@pytest.mark.parametrize("page", ["python.md", "peers.md", "elastic-peers.md", "find.md", "saved-index.md"])
def test_the_examples_run(page, sketch_files, tmp_path, monkeypatch):
    pytest.importorskip("sklearn")
    pytest.importorskip("pandas")
    try:
        sketchwarp._native.find_cascade(sketchwarp._native.default_cascade)
    except sketchwarp.Error as error:
        pytest.skip(str(error))
    (tmp_path / "photo.pgm").write_bytes(b"P5 64 64 255\n" + bytes(range(256)) * 16)
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"^```python\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.MULTILINE | re.DOTALL)
    assert blocks
    exec("".join(blocks), {})


def test_the_stubs_name_what_the_module_has():
    stubs = Path(sketchwarp.__file__).with_name("_native.pyi").read_text()
    declared = set(re.findall(r"^(?:class |def |(?=\w+: (?:str|int)$))(\w+)", stubs, re.MULTILINE))
    assert declared == {name for name in vars(sketchwarp._native) if not name.startswith("_")}
