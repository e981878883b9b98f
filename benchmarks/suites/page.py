"""The time from an edit on the web page to the picture of what is then forced, in headless Chromium."""

import json
import re
import shutil
import subprocess
import sys
from argparse import ArgumentParser
from random import Random
from statistics import median, quantiles
from typing import Any
from urllib.parse import urlencode

from ..harness import Bench

SIDES = {"slitherlink": 10, "sudoku": 9}
CLUES_EDITED = 4  # in each puzzle, these are removed one after another, and then typed again

_CLICK_POINT = """([r, c]) => {
  const {x, y} = new DOMPoint(c, r).matrixTransform(document.querySelector(".overlay").getScreenCTM());
  return [x, y];
}"""
# The clock runs from the next key until the reply has ended and the frame after it has been drawn.
_START_CLOCK = """() => {
  window.elapsed = new Promise((resolve) => addEventListener("keydown", ({timeStamp}) => {
    const task = document.querySelector(".news .task");
    const stop = () => setTimeout(() => resolve(performance.now() - timeStamp));
    const observer = new MutationObserver(() => {
      if (task.ariaBusy) return;
      observer.disconnect();
      requestAnimationFrame(stop);
    });
    observer.observe(task, {attributes: true});
  }, {once: true, capture: true}));
}"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--chromium", default=shutil.which("chromium"), metavar="PROGRAM")
    parser.add_argument("--puzzles", type=int, default=10, metavar="N", help="of each kind")


def _edits(bench: Bench, page: Any, address: str, name: str, text: str) -> list[float]:
    """Milliseconds for each edit of a published puzzle. There are none if it has another size."""
    import encoders

    kind: Any = encoders.kind(name)
    board, times = kind.board(kind.parse(text)), []
    if (board.rows, board.cols) != (SIDES[name], SIDES[name]):
        return []
    page.goto("about:blank")
    page.goto(f"{address}#{urlencode({'mode': 'set', 'kind': name, 'text': text})}")
    page.wait_for_selector("[data-verdict=unique]")
    cells = Random(0).sample(sorted(board.clues), CLUES_EDITED)
    for cell, key in [*((cell, "Delete") for cell in cells), *((cell, str(board.clues[cell])) for cell in cells)]:
        page.mouse.click(*page.evaluate(_CLICK_POINT, cell))
        page.evaluate(_START_CLOCK)
        page.keyboard.press(key)
        times.append(page.evaluate("window.elapsed"))
    bench.check(page.locator("[data-verdict=unique]").count(), f"a {name} is not unique with its clues typed again")
    return times


def run(bench: Bench) -> None:
    from playwright.sync_api import sync_playwright

    command, rows = [sys.executable, "-m", "dlx_cli", "serve", "--no-browser", "--port", "0"], []
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, sync_playwright() as playwright:
        try:
            address = re.findall(r"http://\S+", server.stdout.readline())[0]
            browser = playwright.chromium.launch(executable_path=bench.args.chromium)
            page = browser.new_page(viewport={"width": 1280, "height": 900})
            for name, side in SIDES.items():
                times: list[float] = []
                for line in (bench.args.shared / f"data/puzzles/{name}.jsonl").read_text().splitlines():
                    if len(times) < 2 * CLUES_EDITED * bench.args.puzzles:
                        times += _edits(bench, page, address, name, json.loads(line)["puzzle"])
                rows.append(
                    [f"{name} {side}x{side}", len(times), median(times), quantiles(times, n=10)[-1], max(times)]
                )
        finally:
            server.terminate()
    bench.table("From an edit to its picture: milliseconds", ["puzzle", "edits", "median", "90% within", "worst"], rows)
