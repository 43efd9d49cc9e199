"""Calls a function of the library by its plan, which says what each parameter is for."""

# The tables, and not the annotations, give the types of the values here.
# ruff: noqa: ANN401
from __future__ import annotations

import os
from typing import Any, Union

import numpy as np

from . import lowlevel
from ._errors import check
from ._handle import Resource, lock_of
from ._record import Array, Encoder, decode, dtype_of, grid_shape, has_pointers, number, plain_argument, text
from ._tables import CLASSES, PLANS, Item, Plan

Bytes = Union[bytes, bytearray, memoryview]
StrPath = Union[str, "os.PathLike[str]"]

INPUTS = ("value", "text", "handle", "record", "update", "array", "grid")
# Room for most lists and snapshots, so that most calls are made only once.
FIRST_LIST_BYTES = 1 << 16
FIRST_DATA_BYTES = 1 << 20


class _Call:
    def __init__(self, plan: Plan, arguments: tuple[Any, ...]) -> None:
        self.plan, self.encoder = plan, Encoder()
        self.values = dict(zip((item.name for item in plan.items if item.role in INPUTS), arguments))
        if "path" in self.values:
            self.values["path"] = os.fsdecode(self.values["path"])
        self.buffers = self.encoder.buffers(plan.items, self.values)
        for item in plan.items:
            self.add_output(item)

    def add_output(self, item: Item) -> None:
        if item.role in ("out", "count"):
            self.buffers[item.name] = np.zeros(1, dtype_of(item.type))
        elif item.role == "out_handle":
            self.buffers[item.name] = np.zeros(1, np.uintp)
        elif item.role == "out_array":
            self.buffers[item.name] = np.zeros(len(self.buffers[item.of]), dtype_of(item.type))
        elif item.role == "out_grid":
            shape = grid_shape(item, self.plan.items, self.values)
            self.buffers[item.name] = np.zeros(shape, dtype_of(item.type))
        elif item.role == "list":
            dtype, size = dtype_of(item.type), FIRST_DATA_BYTES if item.type == "bytes" else FIRST_LIST_BYTES
            self.buffers[item.name] = np.zeros(size // dtype.itemsize, dtype)
        elif item.role == "array" and item.of and len(self.buffers[item.name]) != len(self.buffers[item.of]):
            raise ValueError(f"{item.name} must be as long as {item.of}")

    def argument(self, item: Item) -> Any:
        if item.role == "value":
            return plain_argument(item, self.values[item.name])
        if item.role == "hidden":
            return None
        if item.role == "capacity":
            return number(item.name, item.type, len(self.buffers[item.of]))
        if item.role == "sizeof":
            return dtype_of(next(it.type for it in self.plan.items if it.name == item.of)).itemsize
        if item.role == "text":
            return text(item.name, self.values[item.name])
        return self.encoder.indirect(item, self.values.get(item.name), self.buffers)

    def run(self, name: str) -> Any:
        """Calls again with more room while a list does not fit, or a queue is not yet empty."""
        counts = [item for item in self.plan.items if item.role == "count"]
        taken: list[Array] = []
        while True:
            result = getattr(lowlevel, name)(*map(self.argument, self.plan.items))
            lists = {item.of: (self.buffers[item.of], int(self.buffers[item.name][0])) for item in counts}
            short = {key: (room, count) for key, (room, count) in lists.items() if count > len(room)}
            if result == lowlevel.SILT_ERROR_BUFFER and short:
                for key, (room, count) in short.items():
                    self.buffers[key] = np.zeros((count, *room.shape[1:]), room.dtype)
                continue
            if self.plan.result == "status":
                check(result)
            if self.plan.drains and len(lists) == 1:
                ((key, (room, count)),) = lists.items()
                taken.append(room[:count].copy())
                if count == len(room):
                    continue
                self.buffers[key] = np.concatenate(taken)
            else:
                self.buffers |= {key: room[:count] for key, (room, count) in lists.items()}
            return result

    def output(self, item: Item, subject: Resource | None) -> Any:
        buffer = self.buffers[item.name]
        if item.role == "out_handle":
            return CLASSES[item.type]._adopt(int(buffer[0]), subject)
        if item.role in ("out", "update"):
            return decode(item.type, buffer[0])
        if item.type == "bytes":
            return buffer.tobytes()
        if has_pointers(item.type):
            return [decode(item.type, row) for row in buffer]
        return buffer.copy() if item.role == "list" else buffer


def call(name: str, *arguments: Any) -> Any:
    plan = PLANS[name]
    subject = arguments[0]._borrow() if plan.items and plan.items[0].role == "handle" else None
    # The library does not lock a world, and other threads run during the call.
    with lock_of(subject):
        pending = _Call(plan, arguments)
        result = pending.run(name)
    if plan.result == "text":
        if result is None:
            raise ValueError(f"{name} has no answer for {', '.join(map(repr, arguments))}")
        result = result.decode(errors="replace")
    outputs = [] if plan.result in ("void", "status") else [result]
    outputs += [
        pending.output(item, subject)
        for item in plan.items
        if item.role.startswith(("out", "update", "list"))
    ]
    return outputs[0] if len(outputs) == 1 else tuple(outputs) or None
