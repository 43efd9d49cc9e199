"""The world: the generated methods, and the conveniences that C has no function for."""

from __future__ import annotations

import os
from collections.abc import Sequence
from ctypes import c_bool, c_char_p, c_uint32, c_void_p
from typing import Any

from . import lowlevel
from ._api import Host, Rect, View, WorldConfig, WorldMethods, view_fit
from ._call import Bytes, StrPath
from ._errors import SceneError, check
from ._handle import Resource
from ._library import declare
from ._record import Array, number, text

_scene_message = declare("silt_python_message", c_char_p)
_scene_open = declare("silt_python_scene_open", c_void_p, c_char_p, c_uint32, c_char_p, c_bool)
_scene_world = declare("silt_python_scene_world", c_void_p, c_void_p)
_scene_step = declare("silt_python_scene_step", c_bool, c_void_p)
_scene_close = declare("silt_python_scene_close", None, c_void_p)

# Without a size, a picture's longer side is at most this many pixels.
MAX_PICTURE_SIDE = 4096


def _host(threads: int | None) -> Host:
    return Host() if threads is None else Host(threads=threads)


def _message() -> str:
    return str(_scene_message().decode(errors="replace").strip())


class World(WorldMethods):
    """One simulation. `close` it, or use it in a `with`, to stop its threads at once."""

    c_type = "silt_world"
    notices = ""
    """What `open` had to say about the file, such as which colour it took for air."""
    _scene: int | None = None

    def __init__(self, *, threads: int | None = None, **settings: Any) -> None:  # noqa: ANN401
        """Creates an empty world. The settings are those of WorldConfig, such as `width` and `height`."""
        self._resource = self.create(WorldConfig(**settings), _host(threads))._borrow()

    @staticmethod
    def load(snapshot: StrPath | Bytes, *, threads: int | None = None) -> World:
        """Loads a snapshot from a file, or from its bytes."""
        if isinstance(snapshot, (bytes, bytearray, memoryview)):
            return World.snapshot_load(snapshot, _host(threads))
        return World.snapshot_load_file(snapshot, _host(threads))

    @staticmethod
    def open(
        path: StrPath, *, threads: int | None = None, air: str | None = None, palette: bool = False
    ) -> World:
        """Opens a scene, a map or a snapshot, as `silt run` does. A scene's actions run as it is stepped.

        For a map, `air` is the colour to treat as air, as "RRGGBB" or "none", and `palette` turns each
        built-in material's colour into that material.
        """
        scene = _scene_open(
            text("path", os.fsdecode(path)),
            number("threads", "u4", _host(threads).threads),
            None if air is None else text("air", air),
            palette,
        )
        if not scene:
            raise SceneError(_message())
        world = World.__new__(World)
        world._resource = Resource(_scene_world(scene), lambda: _scene_close(scene))
        world._scene, world.notices = scene, _message()
        return world

    def step(self, count: int = 1) -> None:
        """Takes `count` steps. Other Python threads run meanwhile."""
        for _ in range(number("count", "u8", count)):
            resource = self._borrow()
            with resource.lock:
                if self._scene is None:
                    check(lowlevel.silt_world_step(resource.address))
                elif not _scene_step(self._scene):
                    raise SceneError(_message())

    @property
    def rect(self) -> Rect:
        """The whole world."""
        config = self.get_config()
        return Rect(0, 0, config.width, config.height)

    def pixels(self, rect: Sequence[int] | None = None) -> Array:
        """Returns the terrain as rows of pixels, so that `pixels()["material"][y, x]` is a material's id."""
        return self.terrain_read(self.rect if rect is None else rect)

    def bodies(self) -> Array:
        """Returns every body, with the fields of BodyState."""
        return self.bodies_get_all()

    def particles(self, rect: Sequence[int] | None = None) -> Array:
        """Returns the particles, with the fields of Particle."""
        return self.particles_read(self.rect if rect is None else rect)

    def picture(self, rect: Sequence[int] | None = None, *, size: Sequence[int] | None = None) -> Array:
        """Draws a rectangle of the world as RGBA, into an array of (height, width, 4) bytes."""
        shown = self.rect if rect is None else Rect(*rect)
        zoom = MAX_PICTURE_SIDE / max(shown.width, shown.height, MAX_PICTURE_SIDE)
        width, height = [max(round(side * zoom), 1) for side in shown[2:]] if size is None else size
        return self.draw(view_fit(View(width, height), shown))
