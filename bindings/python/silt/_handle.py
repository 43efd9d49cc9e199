"""Owns a world, an image or a capture, so that no call can reach one that has been freed."""

from __future__ import annotations

import contextlib
import threading
import weakref
from collections.abc import Callable
from typing import ClassVar, NoReturn, TypeVar

from . import lowlevel
from ._errors import ClosedError
from ._tables import CLASSES, DESTRUCTORS

AnyHandle = TypeVar("AnyHandle", bound="Handle")


class Resource:
    """Frees what it points to when the last reference goes. Each call holds one while it runs."""

    def __init__(self, address: int, free: Callable[[], object]) -> None:
        self.address = address
        self.lock = threading.RLock()
        # A thread may still be in a call when the interpreter exits.
        weakref.finalize(self, free).atexit = False


def lock_of(resource: Resource | None) -> contextlib.AbstractContextManager[object]:
    if resource is None:
        return contextlib.nullcontext()
    return resource.lock


class Handle:
    c_type: ClassVar[str]
    _resource: Resource | None = None

    def __init_subclass__(cls) -> None:
        if "c_type" in vars(cls):
            CLASSES[cls.c_type] = cls

    @classmethod
    def _adopt(cls: type[AnyHandle], address: int, owner: Resource | None) -> AnyHandle:
        """The owner is kept until the handle is freed, which counts as a call on the owner."""
        handle, destroy = cls.__new__(cls), getattr(lowlevel, DESTRUCTORS[cls.c_type])

        def free() -> None:
            with lock_of(owner):
                destroy(address)

        handle._resource = Resource(address, free)
        return handle

    def _borrow(self) -> Resource:
        resource = self._resource
        if resource is None:
            raise ClosedError(f"this {self.c_type.removeprefix('silt_')} is closed")
        return resource

    def close(self) -> None:
        """Frees it, once any call that another thread is making has returned. It may be closed twice."""
        self._resource = None

    def __enter__(self: AnyHandle) -> AnyHandle:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"a {type(self).__name__} cannot be copied or pickled")
