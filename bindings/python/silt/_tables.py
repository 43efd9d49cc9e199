"""The generated tables that say how each function is called and each struct is laid out.

bindings/generator/roles.py explains the roles.
"""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any, NamedTuple


class Item(NamedTuple):
    role: str
    name: str
    type: str
    of: str = ""
    length: int = 0  # of a fixed array, or of each pixel of a grid
    offset: int = 0
    optional: bool = False


class Layout(NamedTuple):
    size: int
    items: list[Item]
    is_tuple: bool
    init: str
    init_items: list[Item]


class Plan(NamedTuple):
    items: list[Item]
    result: str
    drains: bool


def _with_items(entry: dict[str, Any]) -> dict[str, Any]:
    return entry | {
        key: [Item(**row) for row in rows] for key, rows in entry.items() if key.endswith("items")
    }


_TABLES = json.loads(Path(__file__).with_name("tables.json").read_text(encoding="utf-8"))
DESTRUCTORS: dict[str, str] = _TABLES["destructors"]
LAYOUTS = {name: Layout(**_with_items(entry)) for name, entry in _TABLES["records"].items()}
PLANS = {name: Plan(**_with_items(entry)) for name, entry in _TABLES["plans"].items()}

# The class of each struct and handle, which adds itself when it is defined.
CLASSES: dict[str, Any] = {}
