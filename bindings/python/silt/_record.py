"""Converts between Python's values and the bytes of C's, which are kept in NumPy arrays."""

# The tables, and not the annotations, give the types of the values here.
# ruff: noqa: ANN401
from __future__ import annotations

import ctypes
import functools
import numbers
import operator
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from . import lowlevel
from ._tables import CLASSES, LAYOUTS, Item

Array = NDArray[Any]
DEFAULT: Any = type("Default", (), {"__repr__": lambda _: "DEFAULT"})()
POINTER_ROLES = ("text", "handle", "record", "array", "grid")


def _field_dtype(item: Item) -> Any:
    if item.role in POINTER_ROLES:
        return np.uintp
    if item.role == "chars":
        return f"S{item.length}"
    return (dtype_of(item.type), (item.length,)) if item.length else dtype_of(item.type)


@functools.cache
def dtype_of(kind: str) -> np.dtype[Any]:
    """A point, a vector or a rectangle is a row of numbers. Any other struct has named fields."""
    if kind not in LAYOUTS:
        return np.dtype("u1" if kind == "bytes" else kind)
    layout = LAYOUTS[kind]
    if layout.is_tuple and len({item.type for item in layout.items}) == 1:
        return np.dtype((dtype_of(layout.items[0].type), (len(layout.items),)))
    items = [item for item in layout.items if item.role != "hidden"]
    description: Any = {
        "names": [item.name for item in items],
        "formats": [_field_dtype(item) for item in items],
        "offsets": [item.offset for item in items],
        "itemsize": layout.size,
    }
    return np.dtype(description)


def has_pointers(kind: str) -> bool:
    return kind in LAYOUTS and any(item.role in POINTER_ROLES for item in LAYOUTS[kind].items)


def _fixed_length(name: str, value: Any, length: int, exact: bool) -> list[Any]:
    if isinstance(value, (str, Mapping)) or not hasattr(value, "__len__"):
        raise TypeError(f"{name} must be a sequence, not {type(value).__name__}")
    if len(value) > length or (exact and len(value) < length):
        raise ValueError(f"{name} must have {length} items, not {len(value)}")
    return list(value) + [0] * (length - len(value))


def number(name: str, kind: str, value: Any) -> Any:
    """Refuses what C would silently cut short."""
    if not isinstance(value, (numbers.Real if kind[0] == "f" else numbers.Integral, np.bool_)):
        wanted = "a number" if kind[0] == "f" else "a whole number"
        raise TypeError(f"{name} must be {wanted}, not {type(value).__name__}")
    if kind[0] in "fb":
        return float(value) if kind[0] == "f" else bool(value)
    whole, span = int(value), 1 << 8 * int(kind[1])
    least = -span // 2 if kind[0] == "i" else 0
    if not least <= whole < least + span:
        raise OverflowError(f"{name} must be from {least} to {least + span - 1}, not {whole}")
    return whole


def text(name: str, value: Any) -> bytes:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a string, not {type(value).__name__}")
    if "\0" in value:
        raise ValueError(f"{name} must not contain a null character")
    return value.encode(errors="surrogateescape")


def tuple_of(name: str, kind: str, value: Any) -> Any:
    items = LAYOUTS[kind].items
    parts = _fixed_length(name, value, len(items), exact=True)
    return CLASSES[kind](*(number(name, item.type, part) for item, part in zip(items, parts)))


def plain_argument(item: Item, value: Any) -> Any:
    if item.type in LAYOUTS:
        return getattr(lowlevel, item.type)(*tuple_of(item.name, item.type, value))
    return number(item.name, item.type, value)


def defaults(kind: str, arguments: Mapping[str, Any]) -> Array:
    """Returns an array of one struct, as its init function leaves it."""
    layout, memory = LAYOUTS[kind], np.zeros(1, dtype_of(kind))
    if layout.init:
        given = [plain_argument(item, arguments[item.name]) for item in layout.init_items]
        getattr(lowlevel, layout.init)(memory.ctypes.data, layout.size, *given)
    return memory


def decode(kind: str, stored: Any) -> Any:
    if kind not in LAYOUTS:
        return stored.item()
    if LAYOUTS[kind].is_tuple:
        return CLASSES[kind](*stored.tolist())
    record = CLASSES[kind].__new__(CLASSES[kind])
    record._read(stored)
    return record


class Encoder:
    """Makes the memory that one call reads, and keeps it and the handles in it alive."""

    def __init__(self) -> None:
        self.kept: list[object] = []

    def address(self, memory: Array) -> int:
        self.kept.append(memory)
        return memory.ctypes.data

    def handle(self, item: Item, value: Any) -> int:
        if not isinstance(value, CLASSES[item.type]):
            raise TypeError(
                f"{item.name} must be a {CLASSES[item.type].__name__}, not {type(value).__name__}"
            )
        resource = value._borrow()
        self.kept.append(resource)
        return operator.index(resource.address)

    def single(self, name: str, kind: str, value: Any) -> Any:
        """Checks a value, and returns what NumPy can store as its kind."""
        if kind not in LAYOUTS:
            return number(name, kind, value)
        if LAYOUTS[kind].is_tuple:
            return tuple_of(name, kind, value)
        return self.record(name, kind, value)[0]

    def record(self, name: str, kind: str, value: Any) -> Array:
        if LAYOUTS[kind].is_tuple:
            return self.array(name, kind, [value])
        if not isinstance(value, CLASSES[kind]):
            raise TypeError(f"{name} must be a {CLASSES[kind].__name__}, not {type(value).__name__}")
        items, memory = LAYOUTS[kind].items, np.zeros(1, dtype_of(kind))
        fields = {item.name: getattr(value, item.name, None) for item in items}
        buffers = self.buffers(items, fields)
        for item in items:
            if item.role != "hidden":
                memory[item.name][0] = self.field(kind, item, fields[item.name], buffers)
        return memory

    def field(self, kind: str, item: Item, value: Any, buffers: Mapping[str, Array]) -> Any:
        if item.name == "struct_size":
            return LAYOUTS[kind].size
        if item.role == "chars":
            if len(text(item.name, value)) >= item.length:
                raise ValueError(f"{item.name} must be shorter than {item.length} bytes")
            return text(item.name, value)
        if item.role != "value":
            return self.indirect(item, value, buffers)
        if item.length:
            parts = _fixed_length(item.name, value, item.length, exact=False)
            return [self.single(item.name, item.type, part) for part in parts]
        return self.single(item.name, item.type, value)

    def indirect(self, item: Item, value: Any, buffers: Mapping[str, Array]) -> int:
        """Gives a pointer, or a number that describes what a pointer points to."""
        if item.role in ("length", "sizeof", "pitch"):
            buffer = buffers.get(item.of)
            if buffer is None:
                return 0
            size = len(buffer) if item.role == "length" else buffer.nbytes // max(len(buffer), 1)
            return int(number(f"the size of {item.of}", item.type, size))
        if item.name in buffers:
            return self.address(buffers[item.name])
        if value is None and item.optional:
            return 0
        if item.role == "text":
            return self.address(np.frombuffer(text(item.name, value) + b"\0", np.uint8))
        return self.handle(item, value)

    def buffers(self, items: list[Item], values: Mapping[str, Any]) -> dict[str, Array]:
        """Makes the memory of each record, array and grid among a struct's fields or a call's inputs."""
        buffers = {}
        for item in items:
            value = values.get(item.name)
            if value is None and item.optional:
                continue
            if item.role in ("record", "update"):
                buffers[item.name] = self.record(item.name, item.type, value)
            elif item.role == "array":
                buffers[item.name] = self.array(item.name, item.type, value)
            elif item.role == "grid":
                buffers[item.name] = _checked_array(
                    item.name, item.type, value, grid_shape(item, items, values)
                )
        return buffers

    def array(self, name: str, kind: str, value: Any) -> Array:
        if kind == "bytes":
            return np.frombuffer(memoryview(value).cast("B"), np.uint8)
        if isinstance(value, np.ndarray):
            return _checked_array(name, kind, value, value.shape[:1] or (1,))
        if not hasattr(value, "__len__"):
            raise TypeError(f"{name} must be a sequence or an array, not {type(value).__name__}")
        memory = np.zeros(len(value), dtype_of(kind))
        for index, part in enumerate(value):
            memory[index] = self.single(name, kind, part)
        return memory


def grid_shape(grid: Item, items: list[Item], values: Mapping[str, Any]) -> tuple[int, ...]:
    if grid.of:
        extent, kind = values[grid.of], next(item.type for item in items if item.name == grid.of)
        extent = tuple_of(grid.of, kind, extent) if LAYOUTS[kind].is_tuple else extent
        values = {"width": extent.width, "height": extent.height}
    shape = (number("height", "i4", values["height"]), number("width", "i4", values["width"]))
    if min(shape) < 0:
        raise ValueError(f"the width and height of {grid.name} must not be negative")
    return shape + (grid.length,) * (grid.length > 1)


def _checked_array(name: str, kind: str, value: Any, shape: tuple[int, ...]) -> Array:
    """Copies an array, so that no other thread can resize it during the call."""
    dtype = dtype_of(kind)
    if not isinstance(value, np.ndarray) or has_pointers(kind):
        raise TypeError(f"{name} must {'not ' * has_pointers(kind)}be a NumPy array")
    if value.shape != shape + dtype.shape:
        raise ValueError(f"{name} must have the shape {shape + dtype.shape}, not {value.shape}")
    if value.dtype.names != dtype.names or not (dtype.names or _fits(value, dtype.base)):
        raise TypeError(f"{name} must have the dtype {dtype.base}, not {value.dtype}")
    memory = np.zeros(shape, dtype)
    memory[...] = value
    if "struct_size" in (dtype.names or ()):
        memory["struct_size"] = dtype.itemsize
    return memory


def _fits(value: Array, dtype: np.dtype[Any]) -> bool:
    if value.dtype.kind in "iu" and dtype.kind in "iu" and value.size > 0:
        return bool(np.iinfo(dtype).min <= int(value.min()) and int(value.max()) <= np.iinfo(dtype).max)
    return value.size == 0 or bool(np.can_cast(value.dtype, dtype, "same_kind"))


class Record:
    """A C struct as plain attributes. They are checked when it is passed to Silt."""

    __slots__: tuple[str, ...] = ()
    c_type: ClassVar[str]
    dtype: ClassVar[np.dtype[Any]]
    """That of the arrays of this struct which Silt takes and gives."""

    def __init_subclass__(cls) -> None:
        if "c_type" in vars(cls):
            CLASSES[cls.c_type], cls.dtype = cls, dtype_of(cls.c_type)

    def _read(self, stored: Any) -> None:
        for item in LAYOUTS[self.c_type].items:
            value: Any = None
            if item.role == "value" and item.length:
                value = [decode(item.type, part) for part in stored[item.name]]
            elif item.role == "value":
                value = decode(item.type, stored[item.name])
            elif item.role == "chars":
                value = stored[item.name].partition(b"\0")[0].decode(errors="replace")
            elif item.role == "text":
                value = ctypes.string_at(int(stored[item.name])).decode() if stored[item.name] else ""
            elif item.role not in POINTER_ROLES:
                continue
            setattr(self, item.name, value)

    def _fill(self, arguments: Mapping[str, Any]) -> None:
        self._read(defaults(self.c_type, arguments)[0])
        for item in LAYOUTS[self.c_type].items:
            value = arguments.get(item.name, DEFAULT)
            if value is not DEFAULT:
                is_tuple = item.role == "value" and isinstance(getattr(self, item.name), tuple)
                setattr(self, item.name, tuple_of(item.name, item.type, value) if is_tuple else value)

    def repeat(self, count: int) -> Array:
        """Returns an array of `count` copies, whose columns can then be set at once."""
        if has_pointers(self.c_type):
            raise TypeError(f"there are no arrays of {type(self).__name__}")
        return np.repeat(Encoder().record("self", self.c_type, self), count)

    def _fields(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in CLASSES[self.c_type].__slots__}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and (self.c_type, self._fields()) == (other.c_type, other._fields())

    def __repr__(self) -> str:
        return (
            f"{type(self).__name__}({', '.join(f'{key}={value!r}' for key, value in self._fields().items())})"
        )
