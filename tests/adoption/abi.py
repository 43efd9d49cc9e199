#!/usr/bin/env python3
"""Holds the API to abi.txt: functions and their types, structs and their layouts, constants, and the
smallest size or stride that the library accepts for each struct.

usage: abi.py check|record LIBRARY

`check` fails on any difference. `record` writes down additions, and refuses a removal or a change.
Example: tests/adoption/abi.py record build/src/libsilt.so
"""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
RECORD = Path(__file__).with_name("abi.txt")
MIN_SIZES = ROOT / "src/base/min_sizes.h"
CLANG = ("clang", f"-I{ROOT / 'include'}", "-include", "silt/silt.h", "-x", "c")

# These pass with neither their size nor a stride, so they can never grow. Any other struct can.
FIXED_STRUCTS = re.compile(r"struct silt_(point|vec|rect|pixel|tally|stamp_rule|allocator|executor)$")
# Counts, limits and sets of all bits can rise, unless they give the size of an array in a struct.
RISING_CONSTANTS = re.compile(r"constant SILT_(MAX_(?!MATERIALS|PRIORITIES)\w+|\w+_ALL|\w+_COUNT)$")
VALUE_MACROS = re.compile(r"^#define (?!SILT_API|\w+_DECLS)(SILT_\w+) \S", re.MULTILINE)

COMMENT = re.compile(r"//.*")
# A size or a stride that is compared with the present layout of a struct, which will grow.
LAYOUT = r"(?:sizeof(?! struct_size)|offsetof)\b"
COMPARED_WITH_LAYOUT = re.compile(
    rf"(?:stride|size)\w* (?:[<>]=?|!=) {LAYOUT}|{LAYOUT}[^;&|]*? (?:[<>]=?|!=) [\w.>-]*(?:stride|size)"
)
RECORD_CHECK = re.compile(r"\bsl_check_records\((?!const )[^;]*;")

Node = dict[str, Any]
Facts = dict[str, str]


def output_of(*command: str, source: str = "") -> str:
    result = subprocess.run(command, input=source, text=True, stdout=subprocess.PIPE)
    if result.returncode != 0:
        sys.exit(f"{command[0]} failed")
    return result.stdout


def parse(text: str) -> Facts:
    return {name: value for name, _, value in (line.partition(" = ") for line in text.splitlines())}


def members(node: Node, kind: str) -> list[Node]:
    return [member for member in node.get("inner", []) if member["kind"] == kind]


def constant_printer(name: str) -> str:
    return f'printf("constant {name} = %.17g\\n", (double){name});'


def printers(node: Node) -> Iterator[str]:
    """C statements that print the facts about one declaration, as only the compiler knows the numbers."""
    for constant in members(node, "EnumConstantDecl"):
        if constant["name"].startswith("SILT_"):
            yield constant_printer(constant["name"])
    name, kind = node.get("name", ""), node["kind"]
    if not name.startswith("silt_"):
        return
    if kind == "FunctionDecl":
        yield f'puts("function {name} = {node["type"]["qualType"]}");'
    elif kind == "TypedefDecl" and node["type"]["qualType"] != f"struct {name}":
        yield f'puts("type {name} = {node["type"]["qualType"]}");'
    elif kind == "RecordDecl" and node.get("completeDefinition"):
        yield f'printf("struct {name} = %zu\\n", sizeof({name}));'
        for field in members(node, "FieldDecl"):
            fact = f"field {name}.{field['name']} = {field['type']['qualType']} at %zu"
            yield f'printf("{fact}\\n", offsetof({name}, {field["name"]}));'


def declared_facts() -> Facts:
    tree = json.loads(output_of(*CLANG, "-fsyntax-only", "-Xclang", "-ast-dump=json", "-"))
    macros = VALUE_MACROS.findall(output_of(*CLANG, "-E", "-dM", "-"))
    statements = [statement for node in tree["inner"] for statement in printers(node)]
    source = "\n".join(
        ["#include <stdio.h>", "int main(void) {", *statements, *map(constant_printer, macros), "}"]
    )
    with tempfile.TemporaryDirectory() as folder:
        # A field added into padding would be read from bytes that an older program never set.
        output_of(*CLANG, "-Werror=padded", "-", "-o", f"{folder}/facts", source=source)
        return parse(output_of(f"{folder}/facts").replace("_Bool", "bool"))


def size_facts() -> Facts:
    """The constants of min_sizes.h, as they are written there."""
    constants = re.findall(r"(\w+_SIZE_OF_\w+) = ([^,}]+)", COMMENT.sub("", MIN_SIZES.read_text()))
    return {f"size {name}": value.strip() for name, value in constants}


def unfixed_minimums(sizes: Facts) -> Iterator[str]:
    """Finds the minimums that could rise, and so refuse released programs, when a struct gains a field."""
    yield from (
        f"{name} is {value}, not a plain number" for name, value in sizes.items() if not value.isdigit()
    )
    used: set[str] = set()
    for path in [*sorted((ROOT / "src/api").glob("*.[ch]")), *sorted((ROOT / "src/base").glob("abi.[ch]"))]:
        code = " ".join(COMMENT.sub("", path.read_text()).split())
        used.update(re.findall(r"\w+_SIZE_OF_\w+", code))
        record_checks = [call for call in RECORD_CHECK.findall(code) if "MIN_SIZE_OF_" not in call]
        for fault in COMPARED_WITH_LAYOUT.findall(code) + record_checks:
            yield f"{path.relative_to(ROOT)} must take its minimum from {MIN_SIZES.name}, in: {fault}"
    yield from (f"{name} is not used by any check" for name in sizes if name.split()[1] not in used)


def has_grown(name: str, old: str, new: str) -> bool:
    growable = RISING_CONSTANTS.match(name) or (name.startswith("struct ") and not FIXED_STRUCTS.match(name))
    return bool(growable) and float(new) > float(old)


def breaks(recorded: Facts, facts: Facts) -> Iterator[str]:
    for name, old in recorded.items():
        if name not in facts:
            yield f"{name} was removed"
        elif facts[name] != old and not has_grown(name, old, facts[name]):
            yield f"{name} changed from {old} to {facts[name]}"


def mismatches(facts: Facts, library: str) -> Iterator[str]:
    declared = {name.split()[1] for name in facts if name.startswith("function ")}
    exported = set(output_of("nm", "--dynamic", "--defined-only", "--format=just-symbols", library).split())
    listed = set(re.findall(r"^\|.*", (ROOT / "docs/api.md").read_text(), re.MULTILINE))
    documented = {name for row in listed for name in re.findall(r"`(silt_\w+)`", row)}
    yield from (f"{name} is declared but not exported" for name in sorted(declared - exported))
    yield from (f"{name} is exported but not declared" for name in sorted(exported - declared))
    yield from (f"{name} is missing from the tables of docs/api.md" for name in sorted(declared - documented))


def main() -> None:
    if len(sys.argv) != 3 or sys.argv[1] not in ("check", "record"):
        sys.exit(__doc__)
    _, action, library = sys.argv
    sizes = size_facts()
    facts, recorded = declared_facts() | sizes, parse(RECORD.read_text())
    faults = [f"{fault}, and the API may only grow" for fault in breaks(recorded, facts)]
    faults += unfixed_minimums(sizes)
    if not faults and action == "record":
        RECORD.write_text("".join(f"{name} = {facts[name]}\n" for name in sorted(facts)))
    elif not faults and facts != recorded:
        faults = [f"{name} is new or has grown" for name in facts if facts[name] != recorded.get(name)]
        faults.append(f"To keep these for good, run: tests/adoption/abi.py record {library}")
    faults += mismatches(facts, library)
    if faults:
        sys.exit("\n".join(faults))
    print(f"{len(facts)} facts about the API hold")


if __name__ == "__main__":
    main()
