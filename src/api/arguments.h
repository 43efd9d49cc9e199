// The checks of arguments that the files of the API share. Each failure sets the error message.
#pragma once

#include "base/abi.h"
#include "base/check.h"
#include "base/error.h"
#include "platform/float_mode.h"
#include "world/world.h"

#include <silt/silt.h>

// Opens a public function: refuses a null world, and shields the call from the host's floating-point mode.
#define ENTER(world)                                                                                         \
    REQUIRE(world);                                                                                          \
    STANDARD_FLOATS

// Checks a rectangle that may lie far outside the world.
silt_status sl_check_rect(silt_rect rect);

// Checks that rows of `width` pixels, of `pixel_size` bytes each, fit into `pitch` bytes.
silt_status sl_check_pitch(size_t pitch, int32_t width, size_t pixel_size);

silt_status sl_check_in_world(const silt_world *world, const char *name, silt_point point);

// Checks the centre and the radius of a circle that may reach far beyond the world.
silt_status sl_check_circle(silt_point center, float radius);

// Gives the slot of a body, or fails with SILT_ERROR_STALE.
silt_status sl_find_body(const silt_world *world, silt_body id, uint32_t *slot);

// The same, except that a null id gives NO_SLOT.
silt_status sl_find_optional_body(const silt_world *world, silt_body id, uint32_t *slot);
