#!/usr/bin/env python3
"""Checks the layout of the source.

usage: layers.py

- An include points to the same folder of src/, or to a lower layer.
- No modules include each other in a circle. A module is a header and the source file of the same name.
- A function that a header declares is defined by that header's module.
- The tools include nothing of src/.
"""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SOURCE = ROOT / "src"

# From the bottom up. Folders that share a layer may not include each other.
LAYERS = (
    ("base",),
    ("platform",),
    ("jobs",),
    ("terrain",),
    ("sand", "particles", "bodies"),
    ("coupling",),
    ("world",),
    ("state",),
    ("image",),
    ("render",),
    ("api",),
)
HEIGHTS = {folder: height for height, layer in enumerate(LAYERS) for folder in layer}

# These match at the start of a line, where clang-format puts only what is at file level. A kernel is declared
# and defined through macros, and so matches neither.
FUNCTION = r"^(?!static|typedef)(?:[A-Za-z_][^;{}=\n]*?)?\b(sl_\w+)\([^;{}]*\)\s*"
DECLARATION = re.compile(FUNCTION + ";", re.MULTILINE)
DEFINITION = re.compile(FUNCTION + "{", re.MULTILINE)


def c_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix in (".c", ".cpp", ".h"))


def name_of(path: Path) -> str:
    return str(path.relative_to(ROOT))


def code_of(path: Path) -> str:
    """Returns a file's text without its comments."""
    return re.sub(r"//[^\n]*|/\*.*?\*/", "", path.read_text(), flags=re.DOTALL)


def included_sources(path: Path, search: tuple[Path, ...]) -> Iterator[Path]:
    """Yields the files of src/ that a file includes, looking beside it first and then in `search`."""
    for name in re.findall(r'^\s*#\s*include\s*["<]([^">]+)[">]', code_of(path), re.MULTILINE):
        candidates = ((folder / name).resolve() for folder in (path.parent, *search))
        found = next((candidate for candidate in candidates if candidate.is_file()), None)
        if found and found.is_relative_to(SOURCE):
            yield found


def folder_of(path: Path) -> str:
    return path.relative_to(SOURCE).parts[0]


def module_of(path: Path) -> str:
    """The file platform/SYSTEM/NAME.c belongs to the header platform/NAME.h."""
    if folder_of(path) == "platform":
        return f"platform/{path.stem}"
    return str(path.relative_to(SOURCE).with_suffix(""))


def check_layers(files: list[Path]) -> Iterator[str]:
    for path in files:
        own = folder_of(path)
        if own not in HEIGHTS:
            yield f"{name_of(path)} is in no layer: add its folder to LAYERS in tests/layers.py"
            continue
        for header in included_sources(path, (SOURCE,)):
            other = folder_of(header)
            if other != own and HEIGHTS.get(other, -1) >= HEIGHTS[own]:
                yield f"{name_of(path)} includes {name_of(header)}, but {other}/ is not below {own}/"


def check_cycles(files: list[Path]) -> Iterator[str]:
    users: dict[str, list[str]] = {}
    for path in files:
        for module in sorted({module_of(header) for header in included_sources(path, (SOURCE,))}):
            if module != module_of(path):
                users.setdefault(module, []).append(module_of(path))
    while True:
        try:
            graphlib.TopologicalSorter(users).prepare()
            return
        except graphlib.CycleError as error:
            cycle: list[str] = error.args[1]
        yield "these include each other in a circle: " + " -> ".join(cycle)
        # Break this cycle, to find the next.
        users[cycle[1]].remove(cycle[0])


def check_declarations(files: list[Path]) -> Iterator[str]:
    definitions: dict[str, list[Path]] = {}
    for path in files:
        for function in DEFINITION.findall(code_of(path)):
            definitions.setdefault(function, []).append(path)
    for header in (path for path in files if path.suffix == ".h"):
        for function in DECLARATION.findall(code_of(header)):
            if function not in definitions:
                yield f"{name_of(header)} declares {function}, which no file defines"
            for path in definitions.get(function, []):
                if module_of(path) != module_of(header):
                    yield f"{name_of(header)} declares {function}, which is defined in {name_of(path)}"


def check_tools() -> Iterator[str]:
    tools = ROOT / "tools"
    for path in c_files(tools):
        for header in included_sources(path, (tools, SOURCE)):
            yield f"{name_of(path)} includes {name_of(header)}, but tools may use only the public headers"


def main() -> int:
    if len(sys.argv) > 1:
        print(__doc__)
        return 0 if sys.argv[1] in ("-h", "--help") else 2
    files = c_files(SOURCE)
    problems = [*check_layers(files), *check_cycles(files), *check_declarations(files), *check_tools()]
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
