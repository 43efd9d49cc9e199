"""Gives each parameter and field its role, by the conventions of the API that silt/core.h states.

A binding's caller gives the inputs and gets the outputs. The binding supplies the rest, such as sizes,
strides and buffers, which is why a wrong length cannot reach the library. A function that follows no
convention is left to the low level.

Inputs:   value, text (a string), handle, record (a pointer to a struct), update (a record that is also an
          output), array, grid (rows of pixels)
Outputs:  out (one item), out_handle, out_array (as long as the input array), out_grid, list (as long as the
          library says)
Supplied: hidden (zero, or the default), sizeof, length (of an array), pitch (of a grid), capacity and
          count (of a list)
Fields may also be `chars`, an array that holds a string.

A handle is an opaque type that has a `_destroy` or a `_release` function. One that a method makes belongs to
that method's handle, which must outlive it.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from headers import CALLBACK, Api, Function, Struct, Variable

INPUTS = ("value", "text", "chars", "handle", "record", "update", "array", "grid")
OUTPUTS = ("update", "out", "out_handle", "out_array", "out_grid", "list")
BYTES = "bytes"  # the type of what a `void *` points to


class UnconventionalError(Exception):
    pass


@dataclass
class Item:
    """A parameter or a field."""

    role: str
    name: str
    type: str  # a kind of number, BYTES, a struct or a handle
    of: str = ""  # the array or grid that this describes, or what gives a grid its width and height
    length: int = 0  # of a fixed array, or of each pixel of a grid
    offset: int = 0
    optional: bool = False
    doc: str = ""


@dataclass
class Plan:
    """How to call a function."""

    name: str
    items: list[Item]
    result: str  # void, status, text or a kind of number
    owner: str  # the handle whose class has this function, if any
    is_method: bool
    drains: bool  # it takes from a queue, and is to be called until its list is not full
    doc: str

    @property
    def inputs(self) -> list[Item]:
        return [item for item in self.items[self.is_method :] if item.role in INPUTS]

    @property
    def outputs(self) -> list[Item]:
        returned = [] if self.result in ("void", "status") else [Item("out", "result", self.result)]
        return returned + [item for item in self.items if item.role in OUTPUTS]

    @property
    def short_name(self) -> str:
        """The name without `silt_`, and without that of its class."""
        return self.name.removeprefix(f"{self.owner}_").removeprefix("silt_")


@dataclass
class Record:
    name: str
    size: int
    items: list[Item]
    is_tuple: bool  # it is passed by value, as points and rectangles are
    doc: str
    init: str = ""  # the function that fills in the defaults
    init_items: list[Item] = field(default_factory=list)  # its parameters after the struct and its size

    @property
    def visible(self) -> list[Item]:
        return [item for item in self.items if item.role in INPUTS]


@dataclass
class Model:
    api: Api
    handles: dict[str, str]  # the function that frees each
    records: dict[str, Record] = field(default_factory=dict)
    plans: dict[str, Plan] = field(default_factory=dict)


def type_of(api: Api, variable: Variable) -> str:
    return BYTES if variable.type == "void" else api.numbers.get(variable.type, variable.type)


def holds_callbacks(api: Api, type_name: str) -> bool:
    return type_name in api.structs and any(item.type == CALLBACK for item in api.structs[type_name].fields)


def channels(variable: Variable) -> int:
    return 4 if "rgba" in variable.name else 1


def pointer_field(model: Model, struct: Struct, member: Variable, items: dict[str, Item]) -> str:
    """Finds the role of a pointer, and gives theirs to the fields that describe what it points to."""
    if member.type == "char":
        return "text"
    if member.type in model.handles:
        return "handle"
    if not member.const or member.type not in model.api.structs | model.api.numbers:
        return "hidden"
    # The plural of a name may differ from its singular after three letters, as `indices` does.
    roles = {"count": "length", "stride": "sizeof"}
    describers = {
        name: roles[found[1]]
        for name in items
        if (found := re.fullmatch(rf"{member.name[:3]}\w*_(count|stride)", name))
    }
    if "length" in describers.values():
        for name, role in describers.items():
            items[name].role, items[name].of = role, member.name
        return "array"
    if member.type in model.api.structs and model.api.structs[member.type].has("struct_size"):
        return "record"
    if struct.has("pitch", "width", "height"):
        items["pitch"].role, items["pitch"].of = "pitch", member.name
        items[member.name].length = channels(member)
        return "grid"
    return "hidden"


def record_of(model: Model, struct: Struct) -> Record:
    api = model.api
    items = {
        member.name: Item("value", member.name, type_of(api, member), "", member.count, member.offset)
        for member in struct.fields
    }
    for member in struct.fields:
        item = items[member.name]
        item.doc, item.optional = member.doc, member.pointers > 0 and member.type != "char"
        if member.pointers:
            item.role = pointer_field(model, struct, member, items)
        elif member.name == "struct_size":
            item.role = "sizeof"
        elif member.name.startswith("reserved") or holds_callbacks(api, member.type):
            item.role = "hidden"
        elif member.type == "char":
            item.role = "chars"
    by_value = any(
        parameter.type == struct.name and not parameter.pointers
        for function in api.functions.values()
        for parameter in function.parameters
    )
    return Record(struct.name, struct.size, list(items.values()), by_value, struct.doc)


def extent_of(api: Api, function: Function) -> str:
    """Names the parameter that has a grid's width and height. It is empty if they are parameters too."""
    if {"width", "height"} <= {parameter.name for parameter in function.parameters}:
        return ""
    sized = [
        parameter.name
        for parameter in function.parameters
        if parameter.type in api.structs and api.structs[parameter.type].has("width", "height")
    ]
    if len(sized) != 1:
        raise UnconventionalError
    return sized[0]


def data_items(api: Api, function: Function, first: Variable, rest: list[Variable]) -> list[Item]:
    """Gives roles to a pointer to data, and to those parameters after it that describe the data."""
    name, kind = first.name, type_of(api, first)
    words = " ".join("*" * later.pointers + later.name.rsplit("_", 1)[-1] for later in rest) + " "

    def items(role: str, *described_by: str) -> list[Item]:
        return [Item(role, name, kind)] + [
            Item(its_role, later.name, type_of(api, later), name)
            for its_role, later in zip(described_by, rest)
        ]

    stride = ("sizeof",) if words.startswith("stride ") else ()
    after_stride = words.removeprefix("stride ")
    if found := re.match(r"(width height )?pitch ", words):
        grid, *others = items("grid" if first.const else "out_grid", *["value"] * 2 * bool(found[1]), "pitch")
        grid.of, grid.length, grid.optional = extent_of(api, function), channels(first), name == "mask"
        return [grid, *others]
    if first.const and after_stride.startswith("size " if kind == BYTES else "count "):
        return items("array", *stride, "length")
    if not first.const and re.match(r"capacity \*(count|size) ", after_stride):
        return items("list", *stride, "capacity", "count")
    if kind == BYTES:
        raise UnconventionalError
    if not first.const and kind in api.structs and words.startswith("size "):
        return items("out", "sizeof")
    if kind in api.structs and api.structs[kind].has("struct_size") and not stride:
        return items("record" if first.const else "update")
    if stride or (name.endswith("s") and name not in ("status", "radius", "mass")):
        return items("array" if first.const else "out_array", *stride)
    if first.const and kind not in api.structs:
        raise UnconventionalError
    return items("record" if first.const else "out")


def next_items(model: Model, function: Function, parameters: list[Variable]) -> list[Item]:
    api, first = model.api, parameters[0]
    if first.count or first.type == CALLBACK:
        raise UnconventionalError
    if not first.pointers:
        return [Item("value", first.name, type_of(api, first))]
    if first.type in model.handles:
        return [Item("handle" if first.pointers == 1 else "out_handle", first.name, first.type)]
    if first.pointers > 1 or first.type in api.opaque or (first.type == "char" and not first.const):
        raise UnconventionalError
    if first.type == "char":
        return [Item("text", first.name, "text")]
    if holds_callbacks(api, first.type):
        return [Item("hidden", first.name, first.type)]
    if first.type == "silt_host":
        return [Item("record", first.name, first.type, optional=True)]
    return data_items(api, function, first, parameters[1:])


def result_of(api: Api, result: Variable) -> str:
    if result.pointers:
        if (result.type, result.pointers) != ("char", 1):
            raise UnconventionalError
        return "text"
    if result.type in api.structs:
        raise UnconventionalError
    return {"silt_status": "status", "void": "void"}.get(result.type) or api.numbers[result.type]


def plan_of(model: Model, function: Function) -> Plan:
    items: list[Item] = []
    while len(items) < len(function.parameters):
        items += next_items(model, function, function.parameters[len(items) :])
    measured = [item.of for item in items if item.role == "length"]
    for item in items:
        # An array without a length of its own has that of the function's one other array.
        if item.role in ("array", "out_array") and item.name not in measured:
            if len(measured) != 1:
                raise UnconventionalError
            item.of = measured[0]
        if item.role == "value" and re.search(r"(capacity|stride|pitch)$", item.name):
            raise UnconventionalError
    is_method = bool(items) and items[0].role == "handle"
    owners = items[:1] if is_method else [item for item in items if item.role == "out_handle"]
    doc = re.sub(r"\s*Threads: .*", "", function.doc, flags=re.DOTALL)
    result, owner = result_of(model.api, function.result), owners[0].type if owners else ""
    return Plan(function.name, items, result, owner, is_method, "_take_" in function.name, doc)


def model_of(api: Api) -> Model:
    endings = [(name, f"{name}_{verb}") for name in api.opaque for verb in ("destroy", "release")]
    model = Model(api, {name: destructor for name, destructor in endings if destructor in api.functions})
    for struct in api.structs.values():
        if not holds_callbacks(api, struct.name):
            model.records[struct.name] = record_of(model, struct)
    for name, function in api.functions.items():
        try:
            plan = plan_of(model, function)
        except UnconventionalError:
            continue
        record = model.records.get(name.removesuffix("_init"))
        if record and name.endswith("_init") and all(item.role == "value" for item in plan.items[2:]):
            record.init, record.init_items = name, plan.items[2:]
        elif name not in model.handles.values():
            model.plans[name] = plan
    return model


def class_name(c_name: str) -> str:
    return c_name.removeprefix("silt_").title().replace("_", "")
