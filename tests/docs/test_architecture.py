"""Imports run downward only and in no circle, as docs/architecture.md says."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import intentory

SOURCE = Path(intentory.__file__).parent
LAYERS = [
    ["formats", "storage", "languages"],
    ["text", "encoder"],
    ["classifier", "discovery", "knowledge", "evaluation", "entities"],
    ["workspace", "traffic"],
    ["review", "reports", "migration", "llm"],
    ["commands"],
    ["web", "cli"],
]
LAYER_OF = {package: number for number, packages in enumerate(LAYERS) for package in packages}
FILES = {
    ".".join(file.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__"): file
    for file in SOURCE.rglob("*.py")
}


def imports(module):
    """The package's own modules that this one imports, inside functions too."""
    found = set()
    for node in ast.walk(ast.parse(FILES[module].read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.split(".")[0] == "intentory":
            for name in node.names:
                full = f"{node.module}.{name.name}".removeprefix("intentory.")
                found.add(full if full in FILES else full.rpartition(".")[0])
    return found - {""}


def package_of(module):
    return module.partition(".")[0]


def test_no_package_imports_from_a_higher_layer():
    assert {folder.parent.name for folder in SOURCE.glob("*/__init__.py")} <= set(LAYER_OF)
    upward = [
        (module, imported)
        for module in FILES
        for imported in imports(module)
        if LAYER_OF.get(package_of(imported), -1) > LAYER_OF.get(package_of(module), -1)
        and module not in ("__init__", "__main__")
    ]
    assert upward == []


def test_neither_modules_nor_packages_import_in_a_circle():
    modules = {module: imports(module) for module in FILES}
    packages = {}
    for module, imported in modules.items():
        own = package_of(module)
        packages.setdefault(own, set()).update(set(map(package_of, imported)) - {own})
    for graph in (modules, packages):
        assert set(TopologicalSorter(graph).static_order()) >= set(graph)
