"""The drawing page and its server, each test on a server of its own making."""

import contextlib
import http.client
import json
import math
import os
import shutil
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from distances import DISTANCES

CIRCLE = [(round(90 * math.sin(-i / 5)), round(-90 * math.cos(i / 5))) for i in range(0, 33, 2)]
RAYS = [[(round(r * math.sin(a)), round(-r * math.cos(a))) for r in (100, 170)] for a in range(6)]
ZIGZAG = [(-150 + 40 * i, -50 if i % 2 else 50) for i in range(8)]
MARKUP = '<img src=x onerror="document.title=1">\\'


class Server:
    def __init__(self, address):
        self.address = address
        self.port = urlsplit(address).port

    def ask(self, method, path, body=None, **headers):
        reply, text = self.exchange(method, path, body, **headers)
        return reply.status, text

    def exchange(self, method, path, body=None, **headers):
        headers = {"Content-Type": "application/json"} | {key.replace("_", "-"): v for key, v in headers.items()}
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=20)) as connection:
            connection.request(method, path, body, headers)
            reply = connection.getresponse()
            return reply, reply.read().decode()

    def recognise(self, strokes, k=5):
        status, text = self.ask("POST", f"/recognise?k={k}", json.dumps({"drawing": columns(strokes)}))
        assert status == 200, text
        return json.loads(text)


def columns(strokes):
    return [[[x for x, _ in stroke], [y for _, y in stroke]] for stroke in strokes]


@contextlib.contextmanager
def serving(program, *arguments):
    command = [program.path, "serve", *map(str, arguments), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Server(process.stdout.readline().strip())
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def references(program, tmp_path_factory):
    path = tmp_path_factory.mktemp("serve") / "references.txt"
    program.run("generate", "-n", 1000, "-o", path)
    return path


@pytest.fixture(scope="module")
def server(program, references):
    with serving(program, references) as started:
        yield started


@pytest.fixture(scope="module")
def browser():
    webdriver = pytest.importorskip("selenium.webdriver")
    if not shutil.which("chromedriver"):
        pytest.skip("chromedriver is not installed")
    options = webdriver.ChromeOptions()
    for flag in ("--headless", "--no-sandbox", "--disable-dev-shm-usage", "--disable-background-networking"):
        options.add_argument(flag)
    options.add_argument("--window-size=1200,900")
    with webdriver.Chrome(
        service=webdriver.chrome.service.Service(shutil.which("chromedriver")), options=options
    ) as driver:
        yield driver


class Page:
    def __init__(self, browser, server):
        self.browser = browser
        browser.get(server.address)
        self.wait_until(lambda: "sketches" in self["about"].text)

    def __getitem__(self, name):
        return self.browser.find_element("id", name)

    def count(self, selector):
        return len(self.browser.find_elements("css selector", selector))

    def wait_until(self, condition):
        from selenium.webdriver.support.wait import WebDriverWait

        WebDriverWait(self.browser, 20, 0.02).until(lambda _: condition())

    def draw(self, strokes, kind="mouse"):
        from selenium.webdriver.common.actions.action_builder import ActionBuilder
        from selenium.webdriver.common.actions.pointer_input import PointerInput

        actions = ActionBuilder(self.browser, mouse=PointerInput(kind, kind), duration=0)
        for first, *rest in strokes:
            actions.pointer_action.move_to(self["pad"], *first).pointer_down()
            for point in rest:
                actions.pointer_action.move_to(self["pad"], *point)
            actions.pointer_action.pointer_up()
        actions.perform()


def test_the_answer_is_what_search_gives_for_the_conformed_drawing(program, references, server, tmp_path):
    answer = server.recognise([CIRCLE, *RAYS])
    assert answer["votes"][0]["label"] == "sun"
    (tmp_path / "drawing.ndjson").write_text(json.dumps({"drawing": answer["drawing"]}))
    rows = program.rows("search", references, tmp_path / "drawing.ndjson", "--features", "sketch")
    found = [(neighbour["index"], neighbour["distance"]) for neighbour in answer["neighbours"]]
    assert found == [(int(row["index"]), float(row["distance"])) for row in rows]


@pytest.mark.parametrize(
    ("reference", "expected"),
    [
        ([[0, 255], [0, 100]], [[0, 255, 255], [0, 0, 51]]),
        ([[-0.5, 0.5], [2, 2]], [[-0.5, 0.5, 0.5], [2, 2, 2.2]]),
        ([[300, 800], [40, 90], [0, 9]], [[300, 550, 800, 800], [40, 41, 40, 140]]),
    ],
    ids=["simplified", "unit square", "raw"],
)
def test_a_drawing_takes_the_form_of_the_references(program, tmp_path, reference, expected):
    (tmp_path / "one.ndjson").write_text(json.dumps({"word": "line", "drawing": [reference]}))
    with serving(program, tmp_path / "one.ndjson", "--features", "raw") as server:
        assert server.recognise([[(1000, 70), (1500, 72), (2000, 70), (2000, 270)]], k=1)["drawing"] == [expected]


@pytest.mark.parametrize(
    ("host", "status"), [("localhost:9", 200), ("127.0.0.1", 200), ("other.test", 403), ("localhost.other.test", 403)]
)
def test_the_host_must_be_this_machine(server, host, status):
    assert server.ask("GET", "/references", Host=host)[0] == status


def test_it_listens_on_loopback_only(server):
    with open("/proc/net/tcp") as table:
        listening = [fields[1] for fields in map(str.split, table) if fields[3] == "0A"]
    assert [address for address in listening if address.endswith(f":{server.port:04X}")] == [
        f"0100007F:{server.port:04X}"
    ]


@pytest.mark.parametrize(
    ("path", "body", "headers", "status"),
    [
        ("/recognise", " " * (2**20 + 1), {}, 413),
        ("/recognise", "", {"Transfer_Encoding": "chunked"}, 411),
        ("/recognise", "", {"Content_Encoding": "gzip"}, 411),
        ("/recognise", "", {"Content_Type": "text/plain"}, 415),
        ("/recognise", "", {}, 400),
        ("/recognise", '{"drawing":[]}', {}, 400),
        ("/recognise", '{"drawing":[[[1,2],[3]]]}', {}, 400),
        ("/recognise", json.dumps({"drawing": [[[0] * 20_001] * 2]}), {}, 400),
        ("/recognise?k=51", '{"drawing":[[[1],[3]]]}', {}, 400),
        ("/recognise?k=few", '{"drawing":[[[1],[3]]]}', {}, 400),
        ("/elsewhere", "{}", {}, 404),
    ],
    ids=range(11),
)
def test_bad_requests_are_refused_and_the_server_carries_on(server, path, body, headers, status):
    assert server.ask("POST", path, body, **headers)[0] == status
    assert len(server.recognise([[(5, 5)]], k=2)["neighbours"]) == 2


@pytest.mark.parametrize("wanted", ["0-9", "10-", "-5", "0-1,5-9", "0-999999", "999999-"])
def test_a_range_is_answered_with_the_whole_page(server, root, wanted):
    reply, text = server.exchange("GET", "/", Range=f"bytes={wanted}")
    assert (reply.status, reply.getheader("Content-Range"), reply.getheader("Accept-Ranges")) == (200, None, "none")
    assert text == (root / "cli/serve/page.html").read_text()


@pytest.mark.parametrize("method", ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"])
@pytest.mark.parametrize(
    ("path", "allowed"), [("/", "GET, HEAD"), ("/references", "GET, HEAD"), ("/recognise", "POST")]
)
def test_a_wrong_method_is_told_the_right_ones(server, path, allowed, method):
    reply, _ = server.exchange(method, path, '{"drawing":[[[1],[3]]]}' if method.startswith("P") else None)
    assert (reply.status, reply.getheader("Allow")) == ((200, None) if method in allowed else (405, allowed))


def test_no_connection_of_64_clients_is_lost(server):
    expected = server.recognise([ZIGZAG])
    with ThreadPoolExecutor(64) as clients:
        assert list(clients.map(lambda _: server.recognise([ZIGZAG]), range(1000))) == [expected] * 1000


def test_idle_connections_keep_nobody_waiting(server):
    with contextlib.ExitStack() as stack:
        idle = [stack.enter_context(socket.create_connection(("127.0.0.1", server.port), 20)) for _ in range(100)]
        for connection in idle[::2]:
            connection.sendall(b"GET /references HTTP/1.1\r\n")
        assert server.ask("GET", "/references")[0] == 200
        # That answer did not have to wait until the server gave up on them.
        for connection in idle:
            connection.setblocking(False)
            with pytest.raises(BlockingIOError):
                connection.recv(1)


def test_a_label_that_is_not_utf8_is_spelled_out(program, tmp_path):
    (tmp_path / os.fsdecode(b"caf\xe9.ndjson")).write_text('{"drawing":[[[0,255],[0,9]]]}')
    with serving(program, tmp_path) as server:
        assert server.recognise([ZIGZAG], k=1)["votes"][0]["label"] == r"caf\xE9"


def test_it_refuses_a_taken_port_and_series_that_are_no_sketches(program, references, server, tmp_path):
    assert "in use" in program.error("serve", references, "--port", server.port, timeout=20)
    (tmp_path / "series.ts").write_text("@classLabel true a\n@data\n1,2,3:a\n")
    assert "sketches" in program.error("serve", tmp_path / "series.ts", "--port", 0, timeout=20)


@pytest.mark.parametrize("kind", ["mouse", "pen", "touch"])
def test_drawing_with_any_pointer(browser, server, kind):
    page = Page(browser, server)
    page.draw([ZIGZAG], kind)
    page.wait_until(lambda: page["verdict"].text == "zigzag")
    assert (page.count("#pad path"), page.count("#neighbours figure")) == (1, 5)


def test_undo_clear_k_and_download(program, references, browser, server, tmp_path):
    page = Page(browser, server)
    page.draw([CIRCLE, *RAYS])
    page.wait_until(lambda: page["verdict"].text == "sun")
    page["k"].clear()
    page["k"].send_keys("12")
    page.wait_until(lambda: page.count("#neighbours figure") == 12)

    page["undo"].click()
    assert page.count("#pad path") == 6
    page["clear"].click()
    assert (page.count("#pad path"), page.count("#neighbours figure"), page["download"].is_enabled()) == (0, 0, False)
    page["undo"].click()
    page.wait_until(lambda: page["download"].is_enabled())

    browser.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)})
    page["download"].click()
    saved = tmp_path / "drawing.ndjson"
    page.wait_until(lambda: saved.exists() and saved.stat().st_size > 0)
    assert len(json.loads(saved.read_text())["drawing"]) == 6
    assert program.rows("classify", references, saved, "--features", "sketch")[0]["predicted"] in ("sun", "8")


def test_labels_stay_text_and_a_stopped_server_is_reported(program, browser, tmp_path):
    (tmp_path / "one.ndjson").write_text(json.dumps({"word": MARKUP, "drawing": columns([[(0, 0), (255, 9)]])}))
    with serving(program, tmp_path / "one.ndjson") as server:
        page = Page(browser, server)
        page.draw([[(0, 0)]])
        page.wait_until(lambda: page["verdict"].text == MARKUP)
    assert MARKUP in page["about"].text
    assert (page.count("img"), browser.title) == (0, "sketchwarp")
    page.draw([[(9, 9)]])
    page.wait_until(lambda: "does not answer" in page["fault"].text)


@pytest.mark.parametrize("distance", DISTANCES)
def test_every_distance_is_served_as_search_gives_it(program, references, tmp_path, distance):
    options = ["--features", "raw", *distance.split()]
    with serving(program, references, *options) as started:
        answer = started.recognise([CIRCLE, *RAYS])
    query = tmp_path / "query.ndjson"
    query.write_text(json.dumps({"word": "sun", "drawing": answer["drawing"]}))
    rows = program.rows("search", references, query, *options, "--kernel", "naive")
    served = [(one["index"], one["distance"]) for one in answer["neighbours"]]
    assert served == [(int(row["index"]), float(row["distance"])) for row in rows]
