#!/usr/bin/env python3
"""Drives Silt with ctypes and NumPy: makes hills from an array, drops balls on them and reads all back."""

import argparse
import ctypes
import sys
from ctypes import c_char_p, c_int32, c_size_t, c_void_p
from typing import Any

import numpy as np
from numpy.typing import NDArray

WIDTH, HEIGHT = 640, 240
BALLS = 200
STONE, SOLID, DESTRUCTIBLE = 2, 1, 4

# A struct goes with its size or stride, so a binding may end it after the last field that it needs.
CONFIG = np.dtype([("struct_size", "u4"), ("width", "i4"), ("height", "i4")])
BODY_DEF = np.dtype([("struct_size", "u4"), ("type", "u4"), ("position", "f8", 2)])
BODY_STATE = np.dtype([("id", "u8"), ("user_data", "u8"), ("position", "f8", 2)])
PIXEL = np.dtype([("color", "u1", 3), ("flags", "u1"), ("material", "u1")])


class Rect(ctypes.Structure):
    _fields_ = (("x", c_int32), ("y", c_int32), ("width", c_int32), ("height", c_int32))


class Silt:
    """The library. `call` is for the functions that return a status, and raises if that is an error."""

    def __init__(self, path: str) -> None:
        self.library = ctypes.CDLL(path)
        self.library.silt_error_message.restype = c_char_p
        self.library.silt_version_string.restype = c_char_p

    def call(self, name: str, *arguments: object) -> None:
        if self.library[f"silt_{name}"](*arguments) != 0:
            raise RuntimeError(self.library.silt_error_message().decode())


def with_stride(array: NDArray[Any]) -> tuple[c_void_p, c_size_t]:
    """The address of an array, and the bytes from one record or row to the next."""
    return array.ctypes.data_as(c_void_p), c_size_t(array.strides[0])


def make_world(silt: Silt) -> c_void_p:
    config = np.zeros(1, CONFIG)
    address, size = with_stride(config)
    silt.library.silt_world_config_init(address, size)
    config["width"], config["height"] = WIDTH, HEIGHT
    world = c_void_p()
    silt.call("world_create", address, None, ctypes.byref(world))
    return world


def raise_hills(silt: Silt, world: c_void_p) -> None:
    surface = 0.7 * HEIGHT - 50 * np.cos(np.linspace(0, 6 * np.pi, WIDTH))
    pixels = np.zeros((HEIGHT, WIDTH), PIXEL)
    pixels[np.arange(HEIGHT)[:, None] > surface] = ((120, 124, 133), SOLID | DESTRUCTIBLE, STONE)
    silt.call("terrain_write", world, Rect(0, 0, WIDTH, HEIGHT), *with_stride(pixels))


def drop_balls(silt: Silt, world: c_void_p) -> None:
    balls = np.zeros(BALLS, BODY_DEF)
    silt.library.silt_body_def_init(*with_stride(balls))
    balls[1:] = balls[0]
    balls["position"] = np.random.default_rng(1).uniform((10, 10), (WIDTH - 10, 100), (BALLS, 2))
    silt.call("bodies_create", world, *with_stride(balls), BALLS, None)


def read_positions(silt: Silt, world: c_void_p) -> NDArray[np.float64]:
    states, count = np.zeros(BALLS, BODY_STATE), ctypes.c_uint32()
    silt.call("bodies_get_all", world, *with_stride(states), BALLS, ctypes.byref(count))
    return states["position"][: count.value]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Example: %(prog)s --library build/src/libsilt.so --steps 600"
    )
    parser.add_argument("--library", default="libsilt.so.0", help="default: the installed one")
    parser.add_argument("--steps", type=int, default=300, help="default: %(default)s")
    parser.add_argument("--version", action="store_true", help="show the library's version and exit")
    options = parser.parse_args()
    try:
        silt = Silt(options.library)
    except OSError as error:
        sys.exit(f"{error}. Install Silt, or name its library with --library.")
    if options.version:
        print("silt", silt.library.silt_version_string().decode())
        return

    world = make_world(silt)
    try:
        raise_hills(silt, world)
        drop_balls(silt, world)
        for _ in range(options.steps):
            silt.call("world_step", world)
        counts, _ = np.histogram(read_positions(silt, world)[:, 0], bins=18, range=(0, WIDTH))
    finally:
        silt.library.silt_world_destroy(world)
    print("Balls, from left to right:", *counts)


if __name__ == "__main__":
    main()
