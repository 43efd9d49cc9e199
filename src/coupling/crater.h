// The pixels that a blast removes, and the way in which it vents.
//
// A blast cannot compress the ground or a lake, so what it throws leaves by the free surface. Rays from the
// centre find where that is. All of this only reads.
#pragma once

#include "coupling/coupling.h"

typedef struct crater {
    const coupling *coupling;
    position center;
    float radius;
    float reach_squared[SILT_MAX_MATERIALS]; // within which each material is removed
} crater;

void sl_crater_init(crater *crater, const coupling *coupling, const silt_blast *blast);

static inline bool crater_removes(const crater *crater, cell at, pixel value)
{
    const vec offset = position_sub(pixel_center(at), crater->center);
    return value.packed_color & PACKED_DESTRUCTIBLE &&
           vec_dot(offset, offset) <= crater->reach_squared[value.material];
}

// Returns the direction of the free surface. Its length is 1 if the blast is confined on one side, and falls
// to 0 if all sides are alike, as in the open air or deep in rock.
vec sl_find_vent(const crater *crater);

// Returns the pixel liquid that stands on the crater in a column and has air over it. It is empty if there is
// none, if a wall or a body shields it, or if it is more than `max_depth` px deep.
box sl_liquid_over_crater(const crater *crater, cover_reader *reader, int32_t x, int32_t max_depth);
