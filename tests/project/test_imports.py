"""The graph of imports between the files of src: Python, type stubs and Cython, wherever an import stands.

A module's .pyx, .pxd and .pyi count as one file.
"""

import ast
import re
from collections import defaultdict
from importlib.util import resolve_name
from pathlib import Path

import networkx
import pytest

ROOT = Path(__file__).parents[2]
LARGEST_CIRCLE = 3

CYTHON_IMPORT = re.compile(
    r"^[ \t]*((?:from +[\w.]+ +)?c?import +(?:\([^)]*\)|[\w., *]+$|[\w., *]+(?=#)))", re.MULTILINE
)


def statements(path):
    """The file's import statements, as Python's syntax trees."""
    text = path.read_text(encoding="utf-8")
    if path.suffix in (".pyx", ".pxd"):
        text = "\n".join(CYTHON_IMPORT.findall(text)).replace("cimport ", "import ")
    return [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Import | ast.ImportFrom)]


def imported(statement, package, modules):
    """The names of the modules that a statement in this package imports."""
    if isinstance(statement, ast.Import):
        return [alias.name for alias in statement.names]
    source = resolve_name("." * statement.level + (statement.module or ""), package)
    submodules = [f"{source}.{alias.name}" for alias in statement.names]
    return [submodule if submodule in modules else source for submodule in submodules]


def import_graph(folder):
    files = defaultdict(list)
    for path in folder.rglob("*"):
        if path.suffix in (".py", ".pyi", ".pyx", ".pxd"):
            module = ".".join(path.relative_to(folder).with_suffix("").parts).removesuffix(".__init__")
            files[module].append(path)
    graph = networkx.DiGraph()
    for module, paths in files.items():
        for path in paths:
            package = ".".join(path.relative_to(folder).parent.parts)
            for statement in statements(path):
                graph.add_edges_from((module, other) for other in imported(statement, package, files) if other in files)
    return graph


def large_circles(graph):
    return [sorted(circle) for circle in networkx.strongly_connected_components(graph) if len(circle) > LARGEST_CIRCLE]


def test_a_circle_is_found_however_its_imports_are_written(tmp_path):
    sources = {
        "__init__.py": "",
        "a.py": "def f():\n    from . import b",
        "b.py": "if TYPE_CHECKING:\n    import p.c",
        "c.pyx": "from p.d cimport (\n    X,\n    Y,\n)",
        "d.pxd": "from p cimport e  # a comment",
        "e.pyi": "from .a import f",
    }
    (tmp_path / "p").mkdir()
    for name, text in sources.items():
        (tmp_path / "p" / name).write_text(text)
    assert large_circles(import_graph(tmp_path)) == [["p.a", "p.b", "p.c", "p.d", "p.e"]]


def test_no_circle_has_more_than_three_files():
    assert not large_circles(import_graph(ROOT / "src"))


def test_compiled_modules_keep_to_the_layers_of_the_core_too():
    tomllib = pytest.importorskip("tomllib")
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]["contracts"]
    (layers,) = (contract["layers"] for contract in contracts if contract.get("containers") == ["dlx_core"])
    depths = {name: depth for depth, layer in enumerate(layers) for name in re.findall(r"\w+", layer)}
    for importer, module in import_graph(ROOT / "src").edges:
        if importer.startswith("dlx_core."):
            assert module.startswith("dlx_core."), f"{importer} imports {module}"
            upper, lower = importer.split(".")[1], module.split(".")[1]
            assert upper == lower or depths[upper] < depths[lower], f"{importer} imports {module}"
