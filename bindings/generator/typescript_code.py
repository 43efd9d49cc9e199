"""Writes the generated modules of the JavaScript package, as TypeScript."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from headers import Api, Function, Variable
from roles import BYTES, Item, Model, Plan, Record, class_name

ARRAYS = {"b1": "Uint8", "f4": "Float32", "f8": "Float64", "i8": "BigInt64", "u8": "BigUint64"} | {
    f"{sign}{size}": f"{'Uint' if sign == 'u' else 'Int'}{8 * size}" for sign in "iu" for size in (1, 2, 4)
}
# The class World is written by hand, and inherits these.
CLASS_NAMES = {"silt_world": "WorldMethods"}
RESERVED = ("default", "delete", "function", "in", "new", "this", "var", "with")


def is_available(function: Function) -> bool:
    """A module has no files, and cannot call back."""
    return not any(
        parameter.name == "path" or parameter.type in ("silt_file", "callback")
        for parameter in function.parameters
    )


def spell(name: str) -> str:
    return re.sub(r"_(.)", lambda found: found[1].upper(), name) + "_" * (name in RESERVED)


def comment(text: str) -> Iterator[str]:
    if text:
        yield "/** " + text.replace("*/", "* /").replace("\n", "\n * ") + " */"


def wasm_type(api: Api, variable: Variable) -> str:
    if variable.type == "void" and not variable.pointers:
        return "void"
    return "bigint" if not variable.pointers and api.numbers.get(variable.type) in ("i8", "u8") else "number"


def low_level(api: Api, tables: dict[str, object]) -> Iterator[str]:
    yield "// Generated from the headers."
    yield "/** The C functions. A struct is passed by its address, even where C passes it by value. */"
    yield "export interface Functions {"
    for name, function in api.functions.items():
        if is_available(function):
            parameters = ", ".join(f"{spell(p.name)}: {wasm_type(api, p)}" for p in function.parameters)
            yield f"{name}({parameters}): {wasm_type(api, function.result)};"
    yield "}"
    yield f"export const ERROR_BUFFER = {api.constants['SILT_ERROR_BUFFER']};"
    yield f"export const TABLES: unknown = {json.dumps(tables, separators=(',', ':'))};"


def single_type(model: Model, item: Item, given: bool) -> str:
    if item.type.startswith("silt_"):
        is_partial = given and item.type in model.records and not model.records[item.type].is_tuple
        return class_name(item.type) + "Init" * is_partial
    if item.type in ("i8", "u8"):
        return "bigint | number" if given else "bigint"
    if given and item.doc.startswith(("1 ", "Nonzero ")):
        return "boolean | number"
    return {"text": "string", "b1": "boolean"}.get(item.type, "number")


def type_of(model: Model, item: Item, given: bool) -> str:
    """The type of what the caller gives, or of what it gets."""
    single, plain = single_type(model, item, given), class_name(item.type)
    if item.role in ("text", "chars"):
        return "string"
    if item.type == BYTES:
        return "ArrayBuffer | ArrayBufferView" if given else "Uint8Array"
    if item.role == "array":
        return f"ArrayLike<{single}>" + f" | Records<{plain}>" * (item.type in model.records)
    if item.role in ("list", "out_array"):
        return f"Records<{plain}>" if item.type in model.records else f"{ARRAYS[item.type]}Array"
    if item.role in ("grid", "out_grid"):
        return "Uint8Array | Uint8ClampedArray" if given else "Uint8ClampedArray"
    if item.length:
        return f"ArrayLike<{single}>" if given else f"Array<{single}>"
    return single


def interfaces(model: Model, record: Record) -> Iterator[str]:
    yield from comment(record.doc)
    yield f"export interface {class_name(record.name)} {{"
    for item in record.visible:
        if not item.optional:
            yield from comment(item.doc)
            yield f"{spell(item.name)}: {type_of(model, item, False)};"
    yield "}"
    if record.is_tuple:
        return
    yield from comment(f"A {class_name(record.name)} to pass in. What is left out takes its default.")
    yield f"export interface {class_name(record.name)}Init {{"
    required = {item.name: item for item in record.init_items}
    for name, item in (required | {item.name: item for item in record.visible}).items():
        yield from comment(item.doc)
        yield f"{spell(name)}{'?' * (name not in required)}: {type_of(model, item, True)};"
    yield "}"


def function(model: Model, plan: Plan) -> Iterator[str]:
    parameters = [
        spell(item.name)
        + ("?" if item.optional and item is plan.inputs[-1] else "")
        + f": {type_of(model, item, True)}"
        + " | null" * item.optional
        for item in plan.inputs
    ]
    results = {spell(item.name): type_of(model, item, False) for item in plan.outputs}
    result = next(iter(results.values()), "void")
    if len(results) > 1:
        result = "{ " + "; ".join(f"{name}: {annotation}" for name, annotation in results.items()) + " }"
    prefix = "" if plan.is_method else "static " if plan.owner else "export function "
    arguments = ["this"] * plan.is_method + [spell(item.name) for item in plan.inputs]
    yield from comment(plan.doc)
    yield f"{prefix}{spell(plan.short_name)}({', '.join(parameters)}): {result} {{"
    yield f'return call("{plan.name}", [{", ".join(arguments)}]) as {result};\n}}'


def high_level(model: Model) -> Iterator[str]:
    yield "// The C API with checked arguments, typed arrays and exceptions. Generated from the headers."
    yield 'import { call } from "./call.js";\nimport { CLASSES, Handle } from "./handle.js";'
    yield 'import type { Records } from "./records.js";\nimport type { World } from "./world.js";'
    for name, value in model.api.constants.items():
        yield from comment(model.api.constant_docs[name])
        is_big = isinstance(value, int) and abs(value) > 2**53
        yield f"export const {name.removeprefix('SILT_')} = {value!r}{'n' * is_big};"
    for record in model.records.values():
        yield from interfaces(model, record)
    for suffix, given in (("Types", False), ("Inits", True)):
        yield f"export interface Record{suffix} {{"
        for name in model.records:
            yield f"{class_name(name)}: {single_type(model, Item('value', '', name), given)};"
        yield "}"
    for owner in [*model.handles, ""]:
        name = CLASS_NAMES.get(owner, class_name(owner))
        if owner:
            yield from comment(model.api.opaque[owner])
            yield f"export class {name} extends Handle {{"
        for plan in model.plans.values():
            if plan.owner == owner and is_available(model.api.functions[plan.name]):
                yield from function(model, plan)
        if owner:
            yield f'}}\nCLASSES.set("{owner}", {name});'
