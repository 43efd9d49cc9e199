"""Writes the plans and records as tables, which each binding's one way of calling the library follows."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict, replace

from roles import Item, Model


def tables_of(model: Model, spell: Callable[[str], str]) -> dict[str, object]:
    """`spell` turns the name of a parameter or a field into the language's own."""

    def rows(items: list[Item]) -> list[dict[str, object]]:
        spelled = [asdict(replace(item, name=spell(item.name), of=spell(item.of), doc="")) for item in items]
        return [{key: value for key, value in row.items() if value} for row in spelled]

    return {
        "destructors": model.handles,
        "records": {
            name: {
                "size": record.size,
                "items": rows(record.items),
                "is_tuple": record.is_tuple,
                "init": record.init,
                "init_items": rows(record.init_items),
            }
            for name, record in model.records.items()
        },
        "plans": {
            name: {"items": rows(plan.items), "result": plan.result, "drains": plan.drains}
            for name, plan in model.plans.items()
        },
    }
