#include "coupling/depth.h"

#include "particles/pressure_cache.h"

// What lies against a body in one row.
typedef struct row_contents {
    bool wet, open; // `open` means that some of it is not solid
    uint32_t material;
} row_contents;

static row_contents look_along_row(const coupling *coupling, const footprint *body, box bounds, int32_t y)
{
    const terrain *terrain = coupling->terrain;
    row_contents contents = {0};
    for (int32_t x = bounds.x0; x < bounds.x1; x += TILE) {
        const footprint_row row = footprint_row_at(body, LAYER_EXACT, x, y);
        const uint64_t around = row.layers[LAYER_HALO] & ~terrain_bits(terrain, MASK_SOLID, x, y);
        contents.open |= (around & ~row.layers[LAYER_EXACT]) != 0;
        const uint64_t wet = around & sl_particles_wet_bits(coupling->particles, x, y);
        if (wet && !contents.wet) {
            contents.wet = true;
            contents.material = sl_particles_liquid_at(coupling->particles, (cell){x + lowest_bit(wet), y});
        }
        EACH_BIT (i, contents.material == SILT_AIR ? around & terrain_bits(terrain, MASK_LIQUID, x, y) : 0) {
            // Liquid that is falling past it does not count. The slowest has only just been nudged.
            const pixel liquid = terrain_pixel(terrain, (cell){x + i, y});
            if (packed_state(liquid.packed_color) <= 1)
                contents = (row_contents){true, true, liquid.material};
        }
    }
    return contents;
}

immersion_depth sl_measure_depth(const coupling *coupling, const body *body)
{
    const footprint footprint = footprint_of(coupling->bodies, body);
    const box bounds = footprint_bounds(&footprint);
    immersion_depth found = {0};
    if (coupling->particles->pressure_cache.count == 0 &&
        !sl_terrain_may_have(coupling->terrain, 1 << MASK_LIQUID, bounds))
        return found;
    const float up = footprint_reach(&footprint, (vec){0, -1}),
                down = footprint_reach(&footprint, (vec){0, 1});
    bool wet = false;
    for (int32_t y = bounds.y0; y < bounds.y1; y++) {
        const float top = position_sub(pixel_corner((cell){bounds.x0, y}), body->at).y;
        const float height = min_f(top + 1, down) - max_f(top, -up);
        if (height <= 0)
            continue;
        // A row that is walled in is as wet as the one over it.
        const row_contents row = look_along_row(coupling, &footprint, bounds, y);
        wet = row.open ? row.wet : wet;
        found.depth += wet ? height : 0;
        found.material = row.material != SILT_AIR ? row.material : found.material;
    }
    return found;
}
