"""Who may ask the server, what a request can reach, its limits, and the end of work that nobody waits for."""

import gzip
import json
import signal
import socket
import sys
import time
from base64 import b64encode

import pytest
from browsing import dlx_serve

from encoders._web import limits
from encoders._web.server import Server

ENDLESS = {"puzzle": {"kind": "queens", "text": "22"}}  # to count
MARKUP = "<img/src=x/onerror=alert(1)><b>"


def wait_until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_it_listens_on_the_loopback_address_only():
    server = Server(0, (), 1)
    with server._socket as listener:
        assert (listener.family, listener.getsockname()[0]) == (socket.AF_INET, "127.0.0.1")


@pytest.mark.parametrize("path", ["/", "/api/kinds"])
@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "puzzles.example"},
        {"Host": "127.0.0.1.example:80"},
        {"Host": ""},
        {"Origin": "http://puzzles.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(client, path, headers):
    with client.send(path, None if path == "/" else {}, **headers) as response:
        assert response.status == 403


def test_its_own_origin_is_served_under_a_strict_policy(client):
    own = f"localhost:{client.port}"
    for path, body, status in ("/", None, 200), ("/api/kinds", {}, 200), ("/nonesuch", None, 404):
        with client.send(path, body, Host=own, Origin=f"http://{own}") as response:
            policy = dict(part.split(None, 1) for part in response.headers["Content-Security-Policy"].split(";"))
            assert (response.status, set(policy.values())) == (status, {"'none'", "'self'"})
            assert policy["default-src"] == policy["frame-ancestors"] == policy["base-uri"] == "'none'"
            assert "Access-Control-Allow-Origin" not in response.headers


def test_only_the_pages_own_files_are_served(client):
    for path in "/../app.py", "/%2e%2e/app.py":
        with client.send(path) as response:
            assert response.status == 404


def test_a_request_cannot_name_a_file(client, tmp_path):
    code, words = tmp_path / "kind.py", tmp_path / "words.txt"
    code.write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    words.write_text("4 4\n" + "- - - -\n" * 4)
    assert "unknown kind" in client.ask("solve", puzzle={"kind": str(code)})["error"]
    for kind, flag in ("bigrams", "dictionary"), ("tiles", "pattern"), ("sudoku", "cluster"), ("dlx", "checkpoint"):
        assert "has no option" in client.ask("count", puzzle={"kind": kind, "flags": {flag: str(words)}})["error"]
    assert "pictures" not in client.ask("solve", puzzle={"kind": "sudoku", "text": str(words)})
    assert "kinds" not in client.ask("recognise", text=str(words))
    assert "unknown directive" in client.ask("solve", puzzle={"kind": "dlx", "text": "| dlx: this\nA\nA\n"})["error"]
    assert not (tmp_path / "ran").exists() and "this" not in sys.modules


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({**ENDLESS, "cluster": "local"}, 400, "unknown field `cluster`"),
        ({"puzzle": {"kind": "sudoku", "checkpoint": "x"}}, 400, "unknown field `checkpoint`"),
        ({"puzzle": {"kind": "sudoku", "draft": {"rows": limits.LONGEST_SIDE + 1, "cols": 1}}}, 400, "<= 100"),
        ({"puzzle": {"kind": "sudoku", "text": " " * (limits.MOST_CHARACTERS + 1)}}, 400, "length <= 1000000"),
        (b" " * (limits.MOST_BYTES + 1), 413, "at most 4 MB"),
        (b'{"puzzle": {"kind": "\xff"}}', 400, "cannot be read"),
        (b"", 400, "cannot be read"),
    ],
    ids=range(7),
)
def test_a_request_of_another_shape_or_size_is_refused(client, body, status, cause):
    with client.send("/api/count", body) as response:
        assert (response.status, cause in response.read().decode()) == (status, True)


def test_a_request_that_a_form_could_send_is_refused(client):
    with client.send("/api/kinds", {}, **{"Content-Type": "text/plain"}) as response:
        assert response.status == 415


def test_what_unpacks_or_draws_too_large_is_refused(client):
    packed = b64encode(gzip.compress(b"A" * (limits.MOST_BYTES + 1))).decode()
    assert "larger than the limit" in client.ask("recognise", data=packed)["error"]
    assert "at most 40,000 cells" in client.ask("solve", puzzle={"kind": "queens", "text": "201"})["error"]


def test_work_ends_at_the_time_limit(serving):
    options = "".join(f"r{r} c{c} a{r + c} b{r - c}\n" for r in range(22) for c in range(22))
    items = [f"{name}{k}" for name in "rc" for k in range(22)]
    items += ["|", *(f"a{k}" for k in range(43)), *(f"b{k}" for k in range(-21, 22))]
    with serving(seconds=0.2) as client:
        for question, body in (
            ("count", ENDLESS),
            ("count", {"puzzle": {"kind": "dlx", "text": f"{' '.join(items)}\n{options}"}}),
            ("generate", {"puzzle": {"kind": "kakuro"}, "rows": 30, "cols": 30}),
        ):
            assert client.ask(question, **body)["error"].startswith("gave up after 0.2 s")


def test_long_searches_leave_room_for_others_up_to_the_limit_and_end_with_their_connections(client, monkeypatch):
    monkeypatch.setattr(limits, "WAITING", 0.05)
    wait_until(lambda: not client.site.jobs)
    searches = [client.send("/api/count", ENDLESS) for _ in range(limits.AT_ONCE - 1)]
    assert "progress" in json.loads(searches[0].readline())
    assert client.ask("solve", puzzle={"kind": "sudoku"})["verdict"] == "unique"
    searches.append(client.send("/api/count", ENDLESS))
    with client.send("/api/kinds", {}) as response:
        assert response.status == 429
    for search in searches:
        search.close()
    wait_until(lambda: not client.site.jobs)


def test_a_newer_edit_or_a_closed_tab_ends_the_search(visiting, client):
    visit = visiting(f"http://127.0.0.1:{client.port}/")
    visit.open("polyomino", "set", wait=False, text="12x15 pentominoes x3")
    visit.page.locator(".news .busy").wait_for()
    (earlier,) = client.site.jobs
    visit.page.mouse.click(*visit.on_screen((3, 3)))
    visit.page.wait_for_selector("[data-verdict=none]")
    wait_until(lambda: earlier not in client.site.jobs)
    assert earlier.budget.seconds_left() > 0
    visit.open("queens", text="22")
    visit.click("Count the answers", wait=False)
    visit.page.locator(".actions .busy").wait_for()
    assert client.site.jobs
    visit.page.close()
    wait_until(lambda: not client.site.jobs)


def test_a_late_reply_does_not_overwrite_a_newer_one(visit):
    visit.open("slitherlink", "set", text="2 2\n3 -\n- -\n")
    visit.page.evaluate(
        """() => {  // The next reply is read whole, whatever is aborted, and is then held back.
          const usual = fetch;
          window.fetch = async (url, settings) => {
            window.fetch = usual;
            const text = await (await usual(url, {...settings, signal: null})).text();
            await new Promise((resolve) => window.release = resolve);
            return new Response(text);
          };
        }"""
    )
    visit.tap((0, 1))
    visit.page.keyboard.press("4")
    visit.page.wait_for_function("() => window.release !== undefined")
    visit.press("3")
    newer = visit.picture
    visit.page.evaluate("() => { release(); return new Promise((resolve) => setTimeout(resolve, 200)); }")
    assert (visit.verdict, visit.picture) == ("unique", newer)


def test_titles_labels_and_messages_stay_text(visit):
    batch = json.dumps([{"id": MARKUP, "puzzle": "4"}, {"id": "other", "puzzle": "5"}])
    for kind, text, place, shown in (
        ("dlx", f"{MARKUP}\n{MARKUP}\n", ".listing", MARKUP),
        ("queens", batch, ".batch", MARKUP),
        ("slitherlink", "1 1\n<b>\n", ".news", "<b>"),
        ("polyomino", "board 1x2\npiece <b>&\n##\n", ".art", "<b>&"),
        (MARKUP, "", ".home > .error", MARKUP),
    ):
        visit.open(kind, text=text)
        assert shown in visit.page.locator(place).text_content()
        assert visit.page.locator("img, b").count() == 0


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_ctrl_c_ends_the_server_during_a_search(visiting):
    with dlx_serve() as (process, address):
        visit = visiting(address).open("queens", text="22")
        visit.click("Count the answers", wait=False)
        visit.page.locator(".actions .busy").wait_for()
        process.send_signal(signal.SIGINT)
        assert process.wait(20) == 0
    assert visit.settle().text(".actions .error") == "The server has stopped"
