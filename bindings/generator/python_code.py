"""Writes the generated modules of the Python package."""

from __future__ import annotations

import keyword
import textwrap
from collections.abc import Iterator

from headers import Api, Variable
from roles import BYTES, Item, Model, Plan, Record, class_name

CTYPES = {"b1": "c_bool", "f4": "c_float", "f8": "c_double"} | {
    f"{sign}{size}": f"c_{'u' * (sign == 'u')}int{8 * size}" for sign in "iu" for size in (1, 2, 4, 8)
}
# The class World is written by hand, and inherits these.
CLASS_NAMES = {"silt_world": "WorldMethods"}


def spell(name: str) -> str:
    return "definition" if name == "def" else name + "_" * (keyword.iskeyword(name) or name == "self")


def docstring(text: str, depth: int) -> Iterator[str]:
    if text:
        yield textwrap.indent('r"""' + text.replace('"""', "'''") + '\n"""', "    " * depth)


def constants(api: Api, prefix: str) -> Iterator[str]:
    for name, value in api.constants.items():
        yield f"{name.removeprefix(prefix)}: Final = {value!r}"
        yield from docstring(api.constant_docs[name], 0)


def ctype(api: Api, variable: Variable) -> str:
    if variable.pointers:
        is_string = (variable.type, variable.pointers) == ("char", 1)
        return "ctypes.c_char_p" if is_string else "ctypes.c_void_p"
    if variable.type == "void":
        return "None"
    if variable.type in api.structs:
        return variable.type
    return "ctypes.c_char" if variable.type == "char" else f"ctypes.{CTYPES[api.numbers[variable.type]]}"


def low_level(api: Api) -> Iterator[str]:
    yield '"""The C API as it is, through ctypes, with no checks. Generated from the headers."""'
    yield "import ctypes\nfrom typing import Final\n\nfrom ._library import declare"
    yield from constants(api, "")
    for struct in api.structs.values():
        yield f"class {struct.name}(ctypes.Structure):\n    _fields_ = ["
        for member in struct.fields:
            repeats = f" * {member.count}" if member.count else ""
            yield f"        ({member.name!r}, {ctype(api, member)}{repeats}),"
        yield "    ]"
    for name, function in api.functions.items():
        types = ", ".join(ctype(api, variable) for variable in [function.result, *function.parameters])
        yield f"{name} = declare({name!r}, {types})"


def single_type(model: Model, name: str, given: bool) -> str:
    if name in model.records and model.records[name].is_tuple and given:
        return f"Sequence[{single_type(model, model.records[name].items[0].type, given)}]"
    if name.startswith("silt_"):
        return class_name(name)
    return {"t": "str", "b": "bool", "f": "float"}.get(name[0], "int")


def type_of(model: Model, item: Item, given: bool) -> str:
    """The annotation of what the caller gives, or of what it gets."""
    single = single_type(model, item.type, given)
    if item.role in ("text", "chars"):
        annotation = "StrPath" if item.name == "path" else "str"
    elif item.type == BYTES:
        annotation = "Bytes" if given else "bytes"
    elif item.role == "array":
        annotation = f"Union[Sequence[{single}], Array]"
    elif item.role in ("list", "out_array"):
        has_text = item.type in model.records and any(
            i.role == "text" for i in model.records[item.type].items
        )
        annotation = f"list[{single}]" if has_text else "Array"
    elif item.role in ("grid", "out_grid"):
        annotation = "Array"
    elif item.length:
        annotation = f"Sequence[{single}]" if given else f"list[{single}]"
    else:
        annotation = single
    return f"Optional[{annotation}]" if item.optional else annotation


def record_class(model: Model, record: Record) -> Iterator[str]:
    yield f"class {class_name(record.name)}({'NamedTuple' if record.is_tuple else 'Record'}):"
    yield from docstring(record.doc, 1)
    if not record.is_tuple:
        yield f"    __slots__ = {tuple(spell(item.name) for item in record.visible)!r}"
        yield f"    c_type = {record.name!r}"
    for item in record.visible:
        yield f"    {spell(item.name)}: {type_of(model, item, given=item.optional)}"
        yield from docstring(item.doc, 1)
    if record.is_tuple:
        yield f"CLASSES[{record.name!r}] = {class_name(record.name)}"
        return
    required = {item.name: f"{spell(item.name)}: {type_of(model, item, True)}" for item in record.init_items}
    optional = [
        f"{spell(item.name)}: {type_of(model, item, True)} = DEFAULT"
        for item in record.visible
        if item.name not in required
    ]
    parameters = ["self", *required.values(), *["*"] * bool(optional), *optional]
    yield f"    def __init__({', '.join(parameters)}) -> None:\n        self._fill(locals())"


def function(model: Model, plan: Plan) -> Iterator[str]:
    depth = 1 if plan.owner else 0
    indent, subject = "    " * depth, ["self"] * plan.is_method
    parameters = [f"{spell(item.name)}: {type_of(model, item, True)}" for item in plan.inputs]
    if plan.inputs and plan.inputs[-1].optional:
        parameters[-1] += " = None"
    results = [type_of(model, item, False) for item in plan.outputs] or ["None"]
    result = results[0] if len(results) == 1 else f"tuple[{', '.join(results)}]"
    if plan.owner and not plan.is_method:
        yield f"{indent}@staticmethod"
    yield f"{indent}def {spell(plan.short_name)}({', '.join(subject + parameters)}) -> {result}:"
    returns = f"\n\nReturns ({', '.join(item.name for item in plan.outputs)})." * (len(results) > 1)
    yield from docstring(plan.doc + returns, depth + 1)
    arguments = [repr(plan.name), *subject, *(spell(item.name) for item in plan.inputs)]
    yield f"{indent}    {'return ' * bool(plan.outputs)}call({', '.join(arguments)})"


def high_level(model: Model) -> Iterator[str]:
    yield '"""The C API with checked arguments, arrays and exceptions. Generated from the headers."""'
    yield "# mypy: warn-return-any=False\nfrom __future__ import annotations\n"
    yield "from collections.abc import Sequence"
    yield "from typing import TYPE_CHECKING, Final, NamedTuple, Optional, Union\n"
    yield "from ._call import Bytes, StrPath, call\nfrom ._handle import Handle"
    yield "from ._record import DEFAULT, Array, Record\nfrom ._tables import CLASSES\n"
    yield "if TYPE_CHECKING:\n    from ._world import World"
    yield from constants(model.api, "SILT_")
    for record in model.records.values():
        yield from record_class(model, record)
    for owner in [*model.handles, ""]:
        if owner:
            yield f"class {CLASS_NAMES.get(owner, class_name(owner))}(Handle):"
            yield from docstring(model.api.opaque[owner], 1)
            yield f"    c_type = {owner!r}"
        for plan in model.plans.values():
            yield from function(model, plan) if plan.owner == owner else ()
    public = [
        *(name.removeprefix("SILT_") for name in model.api.constants),
        *(class_name(name) for name in [*model.records, *model.handles] if name not in CLASS_NAMES),
        *(spell(plan.short_name) for plan in model.plans.values() if not plan.owner),
    ]
    yield f"__all__ = {public!r}"
