"""The exceptions, which carry Silt's own messages."""

from __future__ import annotations

from . import lowlevel


class Error(Exception):
    """The base of the exceptions that Silt raises."""


class ArgumentError(Error, ValueError):
    """A value is not finite or is out of range."""


class StaleError(Error, LookupError):
    """An id refers to something that no longer exists."""


class LimitError(Error):
    """The call would exceed a documented limit."""


class OutOfMemoryError(Error, MemoryError):
    """The library could not get memory."""


class FileError(Error, OSError):
    """A file could not be read or written."""


class FormatError(Error, ValueError):
    """Data is damaged, is cut short, or is in a format that this release does not read."""


class SceneError(Error):
    """A scene, a map or a snapshot could not be opened, or a step of it failed."""


class ClosedError(Error, ValueError):
    """A world, an image or a capture was used after it was closed."""


_CLASSES: dict[int, type[Error]] = {
    lowlevel.SILT_ERROR_ARGUMENT: ArgumentError,
    lowlevel.SILT_ERROR_STALE: StaleError,
    lowlevel.SILT_ERROR_LIMIT: LimitError,
    lowlevel.SILT_ERROR_MEMORY: OutOfMemoryError,
    lowlevel.SILT_ERROR_IO: FileError,
    lowlevel.SILT_ERROR_FORMAT: FormatError,
    lowlevel.SILT_ERROR_TRUNCATED: FormatError,
    lowlevel.SILT_ERROR_VERSION: FormatError,
}


def check(status: int) -> None:
    if status != lowlevel.SILT_OK:
        raise _CLASSES.get(status, Error)(lowlevel.silt_error_message().decode(errors="replace"))
