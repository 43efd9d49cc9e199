// Surveying the outline of a shape for the bed under it, and for air.
#include "coupling/seepage.h"

#include "particles/pressure_cache.h"

// An edge is an underside if its normal is within 60 degrees of straight down.
static const float UNDERSIDE_COSINE = 0.5F;

// True if there is terrain under a pixel, too near for the grid to have liquid between.
static bool is_over_bed(const coupling *coupling, cell at)
{
    for (int32_t gap = 0; gap <= 2 * coupling->particles->size; gap++)
        if (terrain_has(coupling->terrain, MASK_SOLID, (cell){at.x, at.y + gap}))
            return true;
    return false;
}

static bool is_air(const coupling *coupling, cell at)
{
    return box_holds(coupling->terrain->bounds, at) && kind_at(coupling->terrain, at) == SILT_KIND_AIR &&
           sl_particles_dry_square(coupling->particles, at) != 0;
}

static bool lies_on_bed(const coupling *coupling, const footprint *shape)
{
    outline_edge edges[MAX_OUTLINE_EDGES];
    uint32_t cursor = 0, on_bed = 0, in_air = 0;
    const uint32_t count = footprint_ring(shape, &cursor, edges); // the first ring is the outer one
    for (uint32_t i = 0; i < count; i++) {
        const cell at = position_pixel(position_add(shape->pose.at, edges[i].outside));
        if (edges[i].normal.y > UNDERSIDE_COSINE * vec_length(edges[i].normal) && is_over_bed(coupling, at))
            on_bed++;
        else
            in_air += is_air(coupling, at);
    }
    // Particles leave a few voids, which are not air.
    return on_bed > 0 && in_air <= (count - on_bed) / 8;
}

immersion sl_add_seepage(const coupling *coupling, const body *body, const immersion *liquid)
{
    const float gravity = coupling->config->gravity.y;
    if (!body_has_corners(body) || gravity <= 0 ||
        coupling->bodies->cold.at[body->slot].density >= liquid->full_density)
        return *liquid;
    const footprint shape = footprint_of(coupling->bodies, body);
    const float lift =
        -footprint_area(&shape) * liquid->full_density * gravity * coupling->config->step_seconds;
    const box reach = box_grow(footprint_bounds(&shape), 2 * coupling->particles->size);
    if (liquid->impulse.y <= lift || !sl_terrain_may_have(coupling->terrain, 1 << MASK_SOLID, reach) ||
        !lies_on_bed(coupling, &shape))
        return *liquid;
    immersion seeping = *liquid;
    seeping.impulse.y = lift;
    seeping.angular_impulse = 0;
    return seeping;
}
