"""The package's modules import each other one way, and keep out of each other's private members."""

import ast
import graphlib
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[3] / "bindings/python/transom"
MODULES = {path.stem: ast.parse(path.read_text()) for path in PACKAGE.glob("*.py")}


def imports(module):
    """The package's modules that it imports anywhere, even in a function or for type checking."""
    for node in ast.walk(module):
        paths = []
        if isinstance(node, ast.Import):
            paths = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = ".".join(filter(None, ["transom" if node.level else "", node.module]))
            paths = [f"{base}.{alias.name}" for alias in node.names]
        for path in paths:
            package, name, *_ = *path.split("."), "__init__"
            if package == "transom" and name != "_core":
                yield name if name in MODULES else "__init__"


def test_imports_have_no_cycle():
    graph = {name: set(imports(module)) for name, module in MODULES.items()}
    assert {"_viewer_state", "_log"} <= graph["_viewer"]
    graphlib.TopologicalSorter(graph).prepare()


def test_a_private_member_is_used_only_in_the_module_that_defines_it():
    for name, module in MODULES.items():
        # A named tuple's methods are public, despite their underscores.
        defined, used = {"_replace"}, set()
        for node in ast.walk(module):
            if isinstance(node, ast.FunctionDef):
                defined.add(node.name)
            elif isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name):
                defined.add(node.target.id)
            elif isinstance(node, ast.Attribute):
                is_own = isinstance(node.value, ast.Name) and node.value.id == "self"
                (defined if is_own else used).add(node.attr)
        private = {each for each in used if each.startswith("_") and not each.endswith("_")}
        assert private - defined == set(), name
