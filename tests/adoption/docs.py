#!/usr/bin/env python3
"""Compiles the C code of the manual, and checks its links and the names that it uses.

usage: docs.py BUILD

A block with `main` is a program, and is also run. One that defines other functions is compiled at file level.
Any other holds statements, which see a `world` and the variables of the page's earlier blocks.

It also checks that the comment of each public function has a "Threads:" line that agrees with its parameters.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HEADERS = ("silt/silt.h", "math.h", "stdio.h", "stdlib.h", "string.h")
COMPILE = (os.environ.get("CC", "cc"), "-std=c17", "-Wall", "-Wextra", "-Werror", f"-I{ROOT / 'include'}")

# A public function with the comment above it, which may be missing.
DECLARATION = re.compile(r"^((?:///.*\n)*)SILT_API [^(]*\b(silt_\w+)\(([^;]*)\);", re.MULTILINE)
# A first parameter that is an existing world or image, as opposed to a place to store a new one.
# A capture is part of its world only to the function that releases it.
SUBJECT = re.compile(r"(const )?silt_(?:world|image|file) \*\w|silt_capture \*\w")


def c_blocks(page: Path) -> Iterator[str]:
    """Each starts with a #line directive, so that the compiler's messages point into the page."""
    text = page.read_text()
    for block in re.finditer(r"^```c\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        line = text.count("\n", 0, block.start(1)) + 1
        yield f'#line {line} "{page}"\n{block[1]}'


def succeeds(*command: str, source: str = "", folder: str = ".") -> bool:
    return subprocess.run(command, input=source, text=True, cwd=folder, timeout=120).returncode == 0


def program_runs(source: str, build: Path) -> bool:
    link = (f"-L{build / 'src'}", f"-Wl,-rpath,{build / 'src'}", "-lsilt", "-lm")
    with tempfile.TemporaryDirectory() as folder:
        compiled = succeeds(*COMPILE, "-x", "c", "-", *link, "-o", "program", source=source, folder=folder)
        return compiled and succeeds("sh", "-c", "./program >/dev/null", folder=folder)


def fragments_compile(blocks: list[str]) -> bool:
    definitions = [block for block in blocks if re.search(r"^\{$", block, re.MULTILINE)]
    statements = [block for block in blocks if block not in definitions]
    source = [
        *(f"#include <{header}>\n" for header in HEADERS),
        *definitions,
        "void page(silt_world *world) {\n",
        *("{\n" + block for block in statements),
        "}" * (len(statements) + 1),
    ]
    return succeeds(
        *COMPILE,
        "-Wno-unused",
        "-Wno-unused-parameter",
        "-fsyntax-only",
        "-x",
        "c",
        "-",
        source="".join(source),
    )


def prose_of(page: Path) -> str:
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors_of(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def dead_links(page: Path) -> Iterator[str]:
    for path, anchor in re.findall(r"\]\(([^):#]*)(?:#([^)]*))?\)", prose_of(page)):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            yield f"{path}#{anchor}" if anchor else path


def unknown_names(page: Path) -> set[str]:
    """Names that look like the API's, but that no source file has."""
    name = re.compile(r"\b(?:silt|SILT)_\w*[A-Za-z0-9]\b")
    sources = [*ROOT.glob("include/silt/*.h"), *ROOT.glob("tools/**/*.[chs]*"), *ROOT.glob("tests/**/*.c")]
    known = {found for source in sources for found in name.findall(source.read_text())}
    return set(name.findall(page.read_text())) - known


def faults_of(page: Path, build: Path) -> Iterator[str]:
    blocks = list(c_blocks(page))
    programs = [block for block in blocks if "int main(" in block]
    if not all(program_runs(program, build) for program in programs):
        yield "a program does not build or run"
    if not fragments_compile([block for block in blocks if block not in programs]):
        yield "its C code does not compile"
    yield from (f"the link to {link} leads nowhere" for link in dead_links(page))
    yield from (f"there is no {name}" for name in sorted(unknown_names(page)))


def thread_class(parameters: str) -> str:
    """The class, of those that core.h defines, that a function with these parameters promises its callers."""
    subject = SUBJECT.match(parameters.lstrip())
    if not subject:
        return "any thread"
    return "shared access" if subject[1] else "exclusive access"


def thread_faults(header: Path) -> Iterator[str]:
    text = header.read_text()
    declarations = DECLARATION.findall(text)
    if len(declarations) != len(re.findall(r"^SILT_API\b", text, re.MULTILINE)):
        yield "a public function is declared in a form that this check cannot read"
    for comment, name, parameters in declarations:
        line = f"/// Threads: {thread_class(parameters)}"
        if line not in comment:
            yield f'the comment of {name} lacks the line "{line}."'


def main() -> None:
    if len(sys.argv) != 2 or not Path(sys.argv[1]).is_dir():
        sys.exit(__doc__)
    build = Path(sys.argv[1]).resolve()
    pages = [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]
    faults = [f"{page.relative_to(ROOT)}: {fault}" for page in pages for fault in faults_of(page, build)]
    headers = sorted(ROOT.glob("include/silt/*.h"))
    faults += [f"{path.relative_to(ROOT)}: {fault}" for path in headers for fault in thread_faults(path)]
    if faults:
        sys.exit("\n".join(faults))
    print(f"{len(pages)} pages with {sum(len(list(c_blocks(page))) for page in pages)} blocks of C")


if __name__ == "__main__":
    main()
