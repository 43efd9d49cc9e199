#!/usr/bin/env python3
"""Generates what must list the whole API, from the public headers. The build runs it.

usage: generate.py DEPFILE exports DEF
       generate.py DEPFILE python ASSERTIONS LOW_LEVEL HIGH_LEVEL TABLES
       generate.py DEPFILE js ASSERTIONS LOW_LEVEL HIGH_LEVEL EXPORTS

Each capitalised word is a file to write. DEPFILE lists the files that were read, as a rule for make.
"""

import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import python_code
import typescript_code
from headers import Api, read_api
from roles import model_of
from tables import tables_of


def assertions(api: Api) -> Iterator[str]:
    """C that compiles only if the headers were read as the compiler reads them."""
    yield "// Generated from the headers.\n#include <silt/silt.h>"
    whole = {name: value for name, value in api.constants.items() if isinstance(value, int)}
    facts = [f"{name} == {value}{'u' * (value >= 2**63)}" for name, value in whole.items()]
    for name, struct in api.structs.items():
        facts.append(f"sizeof({name}) == {struct.size}")
        facts += [f"offsetof({name}, {member.name}) == {member.offset}" for member in struct.fields]
    yield from (f'_Static_assert({fact}, "the bindings misread the headers");' for fact in facts)


def outputs_of(kind: str, api: Api) -> list[Iterable[str]]:
    if kind == "exports":
        return [["LIBRARY libsilt.dll", "EXPORTS", *api.functions]]
    model = model_of(api)
    if kind == "python":
        tables = json.dumps(tables_of(model, python_code.spell))
        return [assertions(api), python_code.low_level(api), python_code.high_level(model), [tables]]
    exported = [name for name, function in api.functions.items() if typescript_code.is_available(function)]
    return [
        assertions(api),
        typescript_code.low_level(api, tables_of(model, typescript_code.spell)),
        typescript_code.high_level(model),
        [json.dumps([f"_{name}" for name in [*exported, "malloc", "free"]])],
    ]


def main() -> None:
    if len(sys.argv) < 4 or sys.argv[2] not in ("exports", "python", "js"):
        sys.exit(__doc__)
    _, depfile, kind, *paths = sys.argv
    api = read_api(pointer_size=4 if kind == "js" else 8)
    for path, lines in zip(paths, outputs_of(kind, api)):
        Path(path).write_text("\n".join(lines) + "\n", encoding="utf-8")
    inputs = [*api.files, *Path(__file__).resolve().parent.glob("*.py")]
    escaped = (path.as_posix().replace(" ", "\\ ") for path in inputs)
    Path(depfile).write_text(f"{paths[0]}: {' '.join(escaped)}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
