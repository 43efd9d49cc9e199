"""Silt: destructible pixels, falling sand, liquid and rigid bodies, with the same results everywhere.

Start with `World`. Its methods are the C functions without their prefix, and the structs are classes.
"""

from ._api import *  # noqa: F403
from ._api import version_string as _version_string
from ._errors import ArgumentError as ArgumentError
from ._errors import ClosedError as ClosedError
from ._errors import Error as Error
from ._errors import FileError as FileError
from ._errors import FormatError as FormatError
from ._errors import LimitError as LimitError
from ._errors import OutOfMemoryError as OutOfMemoryError
from ._errors import SceneError as SceneError
from ._errors import StaleError as StaleError
from ._record import Record as Record
from ._world import World as World

__version__ = _version_string()
