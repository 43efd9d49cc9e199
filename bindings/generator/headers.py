"""Reads the public headers into constants, structs and functions.

It understands the plain subset of C that they are written in, and so needs no compiler. Each binding compiles
assertions that hold the layouts and constants found here to the compiler's own.
"""

from __future__ import annotations

import ast
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).resolve().parents[2] / "include/silt"

# Each kind of number is named as in NumPy: a letter for its class, and its size in bytes.
NUMBERS = {"bool": "b1", "char": "i1", "int": "i4", "unsigned": "u4", "float": "f4", "double": "f8"} | {
    f"{sign}int{8 * size}_t": f"{sign or 'i'}{size}" for sign in ("", "u") for size in (1, 2, 4, 8)
}
LIMITS = {f"UINT{bits}_MAX": 2**bits - 1 for bits in (8, 16, 32, 64)} | {
    f"INT{bits}_{end}": value
    for bits in (8, 16, 32, 64)
    for end, value in (("MAX", 2 ** (bits - 1) - 1), ("MIN", -(2 ** (bits - 1))))
}
OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: lambda a, b: a // b if isinstance(a + b, int) else a / b,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitOr: operator.or_,
    ast.BitAnd: operator.and_,
    ast.USub: operator.neg,
    ast.Invert: operator.invert,
}
# The type of every pointer to a function.
CALLBACK = "callback"


@dataclass(frozen=True)
class Variable:
    """A field, a parameter or a result."""

    name: str
    type: str
    pointers: int = 0
    const: bool = False
    count: int = 0  # the length of an array, or 0
    doc: str = ""
    offset: int = 0


@dataclass
class Struct:
    name: str
    doc: str
    fields: list[Variable]
    size: int
    alignment: int

    def has(self, *names: str) -> bool:
        return set(names) <= {member.name for member in self.fields}


@dataclass
class Function:
    name: str
    doc: str
    result: Variable
    parameters: list[Variable]


@dataclass
class Api:
    pointer_size: int
    numbers: dict[str, str]  # the kind of each numeric type
    constants: dict[str, float] = field(default_factory=dict)
    constant_docs: dict[str, str] = field(default_factory=dict)
    structs: dict[str, Struct] = field(default_factory=dict)
    opaque: dict[str, str] = field(default_factory=dict)  # the comment of each type that has no definition
    callbacks: set[str] = field(default_factory=set)
    functions: dict[str, Function] = field(default_factory=dict)
    files: list[Path] = field(default_factory=list)


def split(text: str, separator: str) -> list[tuple[str, str]]:
    """Splits code at the separators that are outside brackets, and pairs each part with its comments."""
    parts: list[tuple[str, list[str]]] = []
    code, depth = "", 0
    comments: list[str] = []
    for token in re.findall(r"//[^\n]*\n|[^/]|/", text + "\n" + separator):
        if token.startswith("//") and depth == 0:
            owner = parts[-1][1] if token.startswith("///<") and not code.strip() else comments
            owner += [token.lstrip("/<").strip()] if token.startswith("///") else []
        elif token == separator and depth == 0:
            parts.append((code.strip(), comments))
            code, comments = "", []
        else:
            if token == "\n" and code.endswith("\n") and not code.strip():
                comments = []  # a blank line parts a comment from what follows
            depth += (token in "({[") - (token in ")}]")
            code += token
    return [(code, "\n".join(comments)) for code, comments in parts if code]


def evaluate(api: Api, expression: str) -> float:
    def value_of(node: ast.expr) -> Any:  # noqa: ANN401
        if isinstance(node, ast.BinOp):
            return OPERATORS[type(node.op)](value_of(node.left), value_of(node.right))
        if isinstance(node, ast.UnaryOp):
            return OPERATORS[type(node.op)](value_of(node.operand))
        return (LIMITS | api.constants)[node.id] if isinstance(node, ast.Name) else ast.literal_eval(node)

    plain = re.sub(r"\bU?INT\d+_C|\((?:u?int\d+_t|int|float)\)", "", " ".join(expression.split()))
    plain = re.sub(r"\b(0x[\da-fA-F]+|\d[\d.]*(?:e[-+]?\d+)?)[uUlLfF]*", r"\1", plain)
    value: float = value_of(ast.parse(plain.strip(), mode="eval").body)
    return value


def read_variables(api: Api, code: str, doc: str = "") -> list[Variable]:
    """Reads one declaration, which may name several variables."""
    if pointer := re.match(r"[^(\[]*\(\*(\w+)\)", code):
        return [Variable(pointer[1], CALLBACK, 1, doc=doc)]
    type_name, declarators = re.sub(r"\b(const|struct|enum)\b", "", code).split(None, 1)
    variables = []
    for declarator in declarators.split(","):
        found = re.fullmatch(r"([*\s]*)(\w+)\s*(?:\[(.+?)\])?\s*", declarator, re.DOTALL)
        if not found:
            raise ValueError(f"cannot read the declaration {code}")
        variables.append(
            Variable(
                name=found[2],
                type=CALLBACK if type_name in api.callbacks else type_name,
                pointers=found[1].count("*") or int(type_name in api.callbacks),
                const=code.startswith("const"),
                count=int(evaluate(api, found[3])) if found[3] else 0,
                doc=doc,
            )
        )
    return variables


def size_and_alignment(api: Api, variable: Variable) -> tuple[int, int]:
    if variable.pointers:
        return api.pointer_size, api.pointer_size
    if variable.type in api.structs:
        return api.structs[variable.type].size, api.structs[variable.type].alignment
    size = int(api.numbers[variable.type][1:])
    return size, size


def read_struct(api: Api, name: str, body: str, doc: str) -> None:
    fields, end, widest = [], 0, 1
    for code, field_doc in split(body, ";"):
        for member in read_variables(api, code, field_doc):
            size, alignment = size_and_alignment(api, member)
            fields.append(replace(member, offset=end + -end % alignment))
            end, widest = fields[-1].offset + size * (member.count or 1), max(widest, alignment)
    api.structs[name] = Struct(name, doc, fields, end + -end % widest, widest)


def read_enum(api: Api, body: str) -> None:
    value: float = -1
    for code, doc in split(body, ","):
        name, _, expression = (part.strip() for part in code.partition("="))
        api.constants[name] = value = evaluate(api, expression) if expression else value + 1
        api.constant_docs[name] = doc


def read_function(api: Api, head: str, parameter_list: str, doc: str) -> None:
    (result,) = read_variables(api, head)
    parameters = []
    for code, _ in split(parameter_list, ","):
        for parameter in [] if code == "void" else read_variables(api, code):
            parameters.append(replace(parameter, pointers=parameter.pointers + bool(parameter.count)))
    api.functions[result.name] = Function(result.name, doc, result, parameters)


def read_declaration(api: Api, code: str, doc: str) -> None:
    def matches(pattern: str) -> re.Match[str] | None:
        return re.fullmatch(pattern, code, re.DOTALL)

    if found := matches(r"SILT_API\s+(.*?)\((.*)\)"):
        read_function(api, found[1], found[2], doc)
    elif found := matches(r"(?:typedef )?enum[\w ]*\{(.*)\}\s*(\w*)"):
        read_enum(api, found[1])
        api.numbers |= {found[2]: "i4"} if found[2] else {}
    elif found := matches(r"typedef struct \w+ \{(.*)\}\s*(\w+)"):
        read_struct(api, found[2], found[1], doc)
    elif found := matches(r"typedef struct \w+ (\w+)"):
        api.opaque[found[1]] = doc
    elif found := matches(r"typedef (\w+) (\w+)"):
        api.numbers[found[2]] = api.numbers[found[1]]
    elif found := matches(r"typedef [^(]*?\(?\*?(\w+)\)?\(.*\)"):
        api.callbacks.add(found[1])
    elif found := matches(r"#define (\w+) (.*)"):
        api.constants[found[1]], api.constant_docs[found[1]] = evaluate(api, found[2]), doc
    else:
        raise ValueError(f"cannot read the declaration {code}")


def read_header(api: Api, path: Path) -> None:
    if path in api.files:
        return
    api.files.append(path)
    text = path.read_text(encoding="utf-8").replace("\\\n", " ")
    for name in re.findall(r'^#include "(.*)"', text, re.MULTILINE):
        read_header(api, FOLDER / name)
    body = re.search(r"^SILT_BEGIN_DECLS$(.*)^SILT_END_DECLS$", text, re.MULTILINE | re.DOTALL)
    # With a semicolon, a constant's definition ends as any declaration does. Other directives are dropped.
    ended = re.sub(r"^(#define \w+ .*?)( *//.*)?$", r"\1;\2", body[1] if body else "", flags=re.MULTILINE)
    for code, doc in split(re.sub(r"^#(?!define \w+ ).*", "", ended, flags=re.MULTILINE), ";"):
        read_declaration(api, code, doc)


def read_api(pointer_size: int) -> Api:
    api = Api(pointer_size, NUMBERS | {"size_t": f"u{pointer_size}"})
    for path in sorted(FOLDER.glob("*.h")):
        read_header(api, path)
    return api
