"""`./run data`, against a server on loopback."""

import functools
import http.server
import os
import subprocess
import threading

import pytest


@pytest.fixture
def download(root, tmp_path):
    def from_folder(served):
        handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=served)
        with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
            url = f"http://127.0.0.1:{server.server_port}"
            variables = {"SKETCHWARP_DATA_URL": url, "SKETCHWARP_INSTALL": "no", "no_proxy": "127.0.0.1"}
            command = [root / "run", "data", tmp_path / "data"]
            result = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
            server.shutdown()
        return result, sorted(path.name for path in (tmp_path / "data/course").iterdir())

    return from_folder


def test_the_course_files_arrive_once(download, real_data, tmp_path):
    for served in (real_data / "course", tmp_path):
        result, names = download(served)
        assert result.returncode == 0, result.stderr
        assert names == ["testset.txt", "trainingset.txt", "trainingsetverylarge.txt"]


def test_a_wrong_hash_keeps_nothing(download, tmp_path):
    (tmp_path / "testset.txt").write_text("1\n0\n1\n0 0 1\n")
    result, names = download(tmp_path)
    assert (result.returncode, names) == (1, [])
    assert "wrong SHA-256" in result.stderr


def test_a_missing_file_is_named(download, tmp_path):
    result, names = download(tmp_path)
    assert (result.returncode, names) == (1, [])
    assert "cannot download" in result.stderr


def test_a_file_of_the_users_is_not_replaced(download, tmp_path):
    mine = tmp_path / "data/course/testset.txt"
    mine.parent.mkdir(parents=True)
    mine.write_text("mine")
    assert download(tmp_path)[0].returncode == 1
    assert mine.read_text() == "mine"
