"""Starts the real server and a headless Chromium, and uses the page as a person would."""

import json
import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from urllib.parse import parse_qsl, urlencode, urlsplit

from command import DLX

CHROMIUM = os.environ.get("DLX_CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

_ON_SCREEN = """([r, c]) => {
  const {x, y} = new DOMPoint(c, r).matrixTransform(document.querySelector(".overlay").getScreenCTM());
  return [x, y];
}"""


@contextmanager
def dlx_serve(*words):
    """Gives the process, and the address that it printed. `$DLX_COMMAND` may name a dlx that is installed elsewhere."""
    command = [os.environ["DLX_COMMAND"]] if "DLX_COMMAND" in os.environ else DLX
    line = [*command, "serve", "--no-browser", *(() if "--port" in words else ("--port", "0")), *map(str, words)]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, re.search(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.kill()


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


class Visit:
    """One tab. Each action returns once the page has had all its replies. A point is (row, column)."""

    def __init__(self, page, address):
        self.page, self.address, self.errors, self.requests = page, address, [], []
        page.set_default_timeout(20_000)
        page.on("console", lambda message: message.type in ("error", "warning") and self.errors.append(message.text))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("request", lambda request: self.requests.append(request.url))

    def open(self, kind=None, mode="solve", wait=True, **fields):
        fields = {name: value if name == "text" else json.dumps(value) for name, value in fields.items()}
        self.page.goto("about:blank")
        self.page.goto(self.address + (f"#{urlencode({'mode': mode, 'kind': kind, **fields})}" if kind else ""))
        self.page.wait_for_selector("header")
        return self.settle() if wait else self

    def settle(self):
        self.page.wait_for_selector("#screen:not(:has([aria-busy])) main", state="attached")
        return self

    def reload(self):
        self.page.reload()
        self.page.wait_for_selector("header")
        self.settle()

    def click(self, name, role="button", wait=True):
        self.page.get_by_role(role, name=name, exact=True).click()
        if wait:
            self.settle()

    def unfold(self, title):
        if not self.page.locator("details[open] > summary", has_text=title).count():
            self.page.locator("summary", has_text=title).click()
            self.page.evaluate("new Promise(requestAnimationFrame)")  # the toggle is announced in a later task
        self.settle()

    def on_screen(self, point):
        self.page.locator(".frame").scroll_into_view_if_needed()
        return self.page.evaluate(_ON_SCREEN, list(point))

    def tap(self, *points, button="left"):
        for point in points:
            self.page.mouse.click(*self.on_screen(point), button=button)
        self.settle()

    def drag(self, first, *others):
        self.page.mouse.move(*self.on_screen(first))
        self.page.mouse.down()
        for point in others:
            self.page.mouse.move(*self.on_screen(point))
        self.page.mouse.up()
        self.settle()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.settle()

    def text(self, selector):
        return "\n".join(self.page.locator(selector).all_inner_texts()).strip()

    @property
    def verdict(self):
        return self.page.locator(".verdict").get_attribute("data-verdict")

    @property
    def picture(self):
        return self.page.locator(".art").first.inner_html()

    def stored(self, name):
        """A field of the address."""
        return json.loads(dict(parse_qsl(urlsplit(self.page.evaluate("location.href")).fragment)).get(name, "null"))
