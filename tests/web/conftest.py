"""A server in a process of its own for the browser's tests, and one in a thread for those of single requests."""

import http.client
import json
import os
import threading
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from browsing import CHROMIUM, Visit, chromium, dlx_serve

from encoders._web.server import Server

AQUARIUM = Path(__file__).parents[2] / "examples" / "kinds" / "aquarium.py"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker("browser")


@pytest.fixture(scope="module")
def browser():
    """Without Chromium, a test that asks for it is skipped, and in CI fails."""
    if CHROMIUM is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium on the PATH, or in DLX_CHROMIUM")
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def address():
    with dlx_serve(AQUARIUM) as (_, printed):
        yield printed


@pytest.fixture
def visiting(browser, address):
    """Opens tabs. The test fails if one has an error on its console, or loads anything from elsewhere."""
    visits = []

    def new_tab(at=address, **settings):
        context = browser.new_context(**{"viewport": {"width": 1280, "height": 900}, **settings})
        visits.append(Visit(context.new_page(), at))
        return visits[-1]

    yield new_tab
    for visit in visits:
        visit.page.context.close()
    for visit in visits:
        assert visit.errors == []
        assert all(url.removeprefix("blob:").startswith(visit.address) for url in visit.requests)


@pytest.fixture
def visit(visiting):
    return visiting()


class Client:
    def __init__(self, server):
        self.site, self.port = server.site, urlsplit(server.address).port

    def send(self, path, body=None, **headers):
        """The response, which has not been read yet."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=20)
        headers = {"Connection": "close", "Content-Type": "application/json", **headers}
        data = body if body is None or isinstance(body, bytes) else json.dumps(body)
        connection.request("GET" if body is None else "POST", path, data, headers)
        return connection.getresponse()

    def ask(self, question, **body):
        """All that the lines of the reply say."""
        with self.send(f"/api/{question}", body) as response:
            assert response.status == 200, response.read()
            return {name: value for line in response for name, value in json.loads(line).items()}


@contextmanager
def _serving(*kinds, seconds=60):
    server = Server(0, kinds, seconds)
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        yield Client(server)
    finally:
        server.should_exit = True
        thread.join()


@pytest.fixture(scope="module")
def client():
    with _serving(AQUARIUM) as made:
        yield made


@pytest.fixture
def serving():
    return _serving
