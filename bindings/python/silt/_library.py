"""Loads the package's own copy of the library. ctypes releases the GIL during each call."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from pathlib import Path
from typing import Any

_LIBRARY = ctypes.CDLL(str(next(Path(__file__).parent.glob("libsilt-python.*"))))


def declare(name: str, result: object, *parameters: object) -> Callable[..., Any]:
    function: Any = _LIBRARY[name]
    function.restype, function.argtypes = result, parameters
    declared: Callable[..., Any] = function
    return declared
