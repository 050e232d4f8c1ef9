"""Runs each page's `sh` blocks, in order, in an empty folder."""

import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def script_of(page):
    return "".join(re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL))


@pytest.mark.parametrize("page", [page for page in PAGES if script_of(page)], ids=lambda page: page.name)
def test_the_examples_run(page, program, root, tmp_path):
    (tmp_path / "experiments").symlink_to(root / "experiments")
    if "examples/plugin" in script_of(page):
        (tmp_path / "examples").symlink_to(root / "examples")
    variables = os.environ | {"PATH": f"{Path(program.path).parent}:{os.environ['PATH']}", "SKETCHWARP_DATA": ""}
    command = ["bash", "-eu", "-c", script_of(page)]
    result = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_links_between_pages_resolve():
    for page in PAGES:
        prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
