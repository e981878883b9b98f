import re
import shutil
import subprocess
import sys

import manual
import pytest

from encoders import kit

PAGES = [manual.ROOT / "README.md", *sorted(manual.ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
pytestmark = pytest.mark.skipif(sys.platform == "win32" or not shutil.which("bash"), reason="the examples need bash")


def run(page):
    return subprocess.run([sys.executable, manual.__file__, page], capture_output=True, encoding="utf-8", timeout=600)


@each_page
def test_examples_run_as_printed(page):
    done = run(page)
    assert done.returncode == 0, done.stderr


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub("`[^`\n]*`", "", manual.BLOCK.sub("", page.read_text(encoding="utf-8")))
    targets = re.findall(r"\]\((?!\w+:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize(
    ("text", "passes"),
    [
        (
            "```python\nx = 1\n```\n```console\n$ cat <<E\na\nE\na\n$ echo b \\\n c\nb ...\n```\n```python\nx\n```\n",
            True,
        ),
        ("```console\n$ echo a\nb\n```\n", False),
        ("```console\n$ false\n```\n", False),
        ("- item\n  ```python\n  assert False\n  ```\n", False),
    ],
)
def test_a_wrong_example_is_noticed(tmp_path, text, passes):
    (tmp_path / "page.md").write_text(text)
    assert (run(tmp_path / "page.md").returncode == 0) == passes


def test_every_public_name_of_the_kit_is_mentioned():
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    assert [name for name in kit.__all__ if not re.search(rf"(`|kit\.){name}\b", text)] == []
