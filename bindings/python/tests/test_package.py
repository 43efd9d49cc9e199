"""Tests the installed package. tests/ports/python.sh runs this."""

import copy
import ctypes
import json
import os
import re
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import silt
from silt import lowlevel

MAPS = Path(os.environ["SILT_MAPS"])


def native_hash(*options: object) -> int:
    command = [os.environ["SILT_COMMAND"], "run", *map(str, options), "--json"]
    return int(json.loads(subprocess.check_output(command))["hash"], 16)


@pytest.fixture
def world() -> silt.World:
    world = silt.World(width=200, height=100, threads=2)
    world.terrain_paint_rect((0, 90, 200, 10), silt.Brush(silt.STONE))
    return world


def test_the_low_level_has_all_that_the_compiler_found_in_the_headers() -> None:
    facts = re.findall(r"^(\w+) (\w+)\.?(\w*) = (.*)", Path(os.environ["SILT_ABI"]).read_text(), re.MULTILINE)
    assert len(facts) > 200
    for kind, name, field, value in facts:
        if kind == "function":
            parameters = re.sub(r"\(\*\)\([^)]*\)", "", value).partition("(")[2]
            assert len(getattr(lowlevel, name).argtypes) == (parameters != "void)") + parameters.count(",")
        elif kind == "constant":
            assert getattr(lowlevel, name) == pytest.approx(float(value))
        elif kind == "struct":
            assert ctypes.sizeof(getattr(lowlevel, name)) == int(value)
        elif kind == "field":
            assert getattr(getattr(lowlevel, name), field).offset == int(value.split()[-1])


def test_snapshots_pass_both_ways_and_go_on_with_the_native_bits(tmp_path: Path) -> None:
    native, ours = tmp_path / "native.silt", tmp_path / "мир.silt"
    native_hash(MAPS / "harbor.yaml", "--steps", 60, "--save", native)
    world = silt.World.load(native, threads=3)
    world.step(30)
    assert world.hash() == native_hash(native, "--steps", 30)
    world.snapshot_save_file(ours)
    assert silt.World.load(world.snapshot_save()).hash() == world.hash()
    world.step(30)
    assert world.hash() == native_hash(ours, "--steps", 30)


@pytest.mark.parametrize(("name", "steps"), [("dam.yaml", 150), ("hourglass.png", 5)])
def test_scenes_and_maps_run_as_the_command_runs_them(name: str, steps: int) -> None:
    with silt.World.open(MAPS / name) as world:
        world.step(steps)
        assert world.hash() == native_hash(MAPS / name, "--steps", steps)


def test_a_ball_comes_to_rest_on_the_floor_and_reports_its_hit(world: silt.World) -> None:
    ball = world.body_create(silt.BodyDef(position=(50, 20), radius=5, reports=silt.REPORT_HITS, user_data=7))
    hits = []
    for _ in range(120):
        world.step()
        hits += [event for event in world.events_get_all() if event["kind"] == silt.EVENT_HIT]
    assert world.body_get(ball).position.y == pytest.approx(85, abs=0.5)
    assert (hits[0]["body"], hits[0]["user_data"], silt.event_name(hits[0]["kind"])) == (ball, 7, "hit")
    assert world.cast(silt.Ray((50, 0), (50, 99))).body == ball
    assert all(phase.name for phase in world.profile_get_phases())


def test_arrays_go_in_and_come_out_in_a_list_that_outgrows_its_first_buffer() -> None:
    world = silt.World(width=8000, height=100)
    balls = silt.BodyDef(radius=1).repeat(2000)
    balls["position"] = np.column_stack([np.arange(2000) * 3 + 5, np.full(2000, 50)])
    ids = world.bodies_create(balls)
    assert (world.bodies_get(ids)["position"] == balls["position"]).all()
    assert sorted(world.bodies()["id"]) == sorted(ids)


def test_a_queue_is_emptied_however_long_it_is() -> None:
    world = silt.World(width=16384, height=16384)
    for i in range(4200):
        world.terrain_paint_rect((i % 120 * 128, i // 120 * 128, 1, 1), silt.Brush(silt.STONE))
    assert len(world.terrain_take_changes()) >= 4200
    assert world.terrain_take_changes().shape == (0, 4)


def test_pixels_particles_and_pictures_are_arrays(world: silt.World) -> None:
    pixels = world.pixels()
    assert (pixels["material"][90:] == silt.STONE).all()
    world.terrain_write(world.rect, pixels[::-1])
    assert world.query_material((5, 5)) == silt.STONE
    world.particles_fill((0, 50, 10, 2), silt.WATER, (0, 0))
    assert world.particles()["pixels"].sum() == world.particles_count(world.rect)[1].pixels[silt.WATER] == 20
    picture = world.picture()
    assert picture.shape == (100, 200, 4)
    assert tuple(picture[5, 100, :3]) == tuple(pixels[94, 100][["r", "g", "b"]])


def test_structs_may_point_to_images_rules_and_pixels(world: silt.World) -> None:
    image = silt.Image.from_rgba(np.array([[[255, 0, 0, 255], [0, 0, 255, 255]]], np.uint8), 2, 1)
    world.terrain_stamp(image, silt.Stamp(x=3, y=4, colors=[silt.StampRule(key=0xFF0000, material=silt.ICE)]))
    pixels = world.pixels((3, 4, 2, 1))
    assert pixels["material"].tolist() == [[silt.ICE, silt.DIRT]]
    shape = world.shape_create(
        silt.BodyDef(position=(50, 50)), silt.ShapeDef(pixels=pixels, width=2, height=1)
    )
    assert world.shape_get(shape).pixel_count == 2
    slime = silt.Material(silt.KIND_LIQUID, name="слизь")
    assert world.material_get(world.material_define(slime)) == slime


def test_other_threads_run_during_a_step_and_may_close_the_world() -> None:
    world = silt.World(threads=1)
    world.particles_fill((0, 0, 600, 300), silt.WATER, (0, 0))
    started, errors = threading.Event(), []

    def step_until_closed() -> None:
        started.set()
        try:
            world.step(2000)
        except silt.ClosedError as error:
            errors.append(error)

    # Now the interpreter changes threads only where one lets go of the GIL.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        thread = threading.Thread(target=step_until_closed)
        thread.start()
        started.wait()
        world.close()
        thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert len(errors) == 1


def test_a_closed_world_or_image_raises(world: silt.World) -> None:
    with silt.Image.load(MAPS / "car.png") as image:
        assert image.width() > 0
    with pytest.raises(silt.ClosedError, match="image"):
        world.terrain_stamp(image, silt.Stamp())
    with pytest.raises(TypeError):
        copy.copy(world)
    world.close()
    world.close()
    with pytest.raises(silt.ClosedError, match="world"):
        world.hash()


def test_a_capture_is_saved_while_its_world_runs_and_outlives_it(world: silt.World, tmp_path: Path) -> None:
    world.terrain_paint_circle((50, 20), 10, silt.Brush(silt.SAND))
    expected = world.snapshot_save()
    with world.capture_take() as capture:
        saver = threading.Thread(target=capture.save_file, args=[tmp_path / "auto.silt"])
        saver.start()
        world.step(10)
        saver.join()
        world.close()
        assert capture.save() == (tmp_path / "auto.silt").read_bytes() == expected
    with pytest.raises(silt.ClosedError, match="capture"):
        capture.save()


def test_refusals_carry_the_message_of_the_library(world: silt.World, tmp_path: Path) -> None:
    ball = world.body_create(silt.BodyDef(position=(50, 20)))
    world.body_destroy(ball)
    with pytest.raises(silt.StaleError, match="body"):
        world.body_get(ball)
    with pytest.raises(silt.ArgumentError, match="radius"):
        world.terrain_dig((0, 0), float("nan"))
    with pytest.raises(silt.FormatError):
        silt.World.load(world.snapshot_save()[:100])
    with pytest.raises(silt.FileError, match="missing"):
        silt.World.load(tmp_path / "missing")
    (tmp_path / "bad.yaml").write_text("sise: [10, 10]\n")
    with pytest.raises(silt.SceneError, match=r"bad\.yaml:1"):
        silt.World.open(tmp_path / "bad.yaml")


@pytest.mark.parametrize(
    ("error", "method", "arguments"),
    [
        (ValueError, "terrain_write", [(0, 0, 4, 4), np.zeros((4, 3), silt.Pixel.dtype)]),
        (TypeError, "terrain_write", [(0, 0, 4, 4), np.zeros((4, 4))]),
        (ValueError, "terrain_read", [(0, 0, -1, 4)]),
        (ValueError, "terrain_lift", [(0, 0, 4, 4), np.ones(16, np.uint8), (0, 0)]),
        (ValueError, "terrain_dig", [(1, 2, 3), 3]),
        (TypeError, "terrain_dig", [None, 3]),
        (TypeError, "body_create", [silt.Brush(silt.SAND)]),
        (OverflowError, "body_create", [silt.BodyDef(mask=2**32)]),
        (TypeError, "bodies_create", [silt.BodyState().repeat(2)]),
        (ValueError, "bodies_get", [np.ones((2, 2), np.uint64)]),
        (ValueError, "body_set_route", [1, np.zeros((5, 3)), 1, silt.ROUTE_ONCE]),
        (ValueError, "material_define", [silt.Material(silt.KIND_SOLID, name="x" * 32)]),
        (ValueError, "shape_create", [silt.BodyDef(), silt.ShapeDef(pixels=silt.Pixel().repeat(1))]),
        (TypeError, "terrain_stamp", [None, silt.Stamp()]),
    ],
)
def test_arguments_of_the_wrong_type_or_shape_raise_and_change_nothing(
    world: silt.World, error: type[Exception], method: str, arguments: list[Any]
) -> None:
    before = world.hash()
    with pytest.raises(error) as raised:
        getattr(world, method)(*arguments)
    assert not isinstance(raised.value, silt.Error)
    assert world.hash() == before
