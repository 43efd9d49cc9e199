// Cuts a rectangle into patches from its own corner, so that its particles are full wherever it lies.
#include "coupling/rectangle.h"

#include "coupling/packing.h"
#include "terrain/edit.h"

silt_status sl_fail_particle_limit(const coupling *coupling, uint32_t added)
{
    return FAIL(SILT_ERROR_LIMIT, "the world holds at most %u particles, so only %u were added",
                coupling->config->particle_limit, added);
}

// A rectangle of pixels to make particles of.
typedef struct rectangle {
    coupling *coupling;
    box bounds;
    lift_mask mask;
    vec velocity;
    packing packing;
    // Row by row from the bottom, so that what is left over at the particle limit is on top.
    patch_array patches;
    uint32_t columns, rows;
} rectangle;

static vec given_velocity(const void *context, position at)
{
    (void)at;
    return ((const rectangle *)context)->velocity;
}

static bool mask_selects(const lift_mask *mask, cell at)
{
    return !mask->bytes ||
           mask->bytes[(size_t)(at.y - mask->origin.y) * mask->pitch + (size_t)(at.x - mask->origin.x)];
}

// Returns a bit for each of the 64 pixels from (left, y) on that is to become part of a particle.
static uint64_t choose_row(const rectangle *rectangle, int32_t left, int32_t y)
{
    const terrain *terrain = rectangle->coupling->terrain;
    const uint64_t within = bit_span(0, rectangle->bounds.x1 - left);
    if (rectangle->packing.material != SILT_AIR)
        return within & ~terrain_bits(terrain, MASK_SOLID, left, y);
    pixel row[TILE];
    sl_terrain_read_row(terrain, (cell){left, y}, TILE, row);
    uint64_t chosen = 0;
    EACH_BIT (x, within)
        if (mask_selects(&rectangle->mask, (cell){left + x, y}) &&
            row[x].packed_color & PACKED_DESTRUCTIBLE &&
            terrain->materials.kinds[row[x].material] != SILT_KIND_GAS)
            chosen |= bit(x);
    return chosen;
}

static void choose_patch(void *context, uint32_t index)
{
    const rectangle *rectangle = context;
    const cell origin = {rectangle->bounds.x0 + (int32_t)(index % rectangle->columns) * TILE,
                         rectangle->bounds.y0 +
                             (int32_t)(rectangle->rows - 1 - index / rectangle->columns) * TILE};
    patch *chosen = &rectangle->patches.at[index];
    *chosen = (patch){.origin = origin, .size = rectangle->coupling->particles->size};
    for (int32_t y = 0; y < TILE && origin.y + y < rectangle->bounds.y1; y++)
        chosen->rows[y] = choose_row(rectangle, origin.x, origin.y + y);
}

static void erase_chosen(const void *context, cell first, int32_t count, pixel *row)
{
    const rectangle *rectangle = context;
    const uint32_t y = (uint32_t)(first.y - rectangle->bounds.y0);
    const patch *patches =
        &rectangle->patches.at[(size_t)(rectangle->rows - 1 - y / TILE) * rectangle->columns];
    for (int32_t i = 0; i < count; i++) {
        const int32_t x = first.x + i - rectangle->bounds.x0;
        if (patches[x / TILE].rows[y % TILE] >> x % TILE & 1)
            row[i] = (pixel){0};
    }
}

static silt_status stage(rectangle *rectangle)
{
    const coupling *coupling = rectangle->coupling;
    const box bounds = rectangle->bounds;
    rectangle->columns = divide_up((uint32_t)(bounds.x1 - bounds.x0), TILE);
    rectangle->rows = divide_up((uint32_t)(bounds.y1 - bounds.y0), TILE);
    if (!ARRAY_RESIZE(coupling->heap, rectangle->patches, rectangle->columns * rectangle->rows))
        return FAIL_MEMORY();
    sl_jobs_run(coupling->jobs, "coupling.pack", choose_patch, rectangle, rectangle->patches.count);
    if (!sl_stage_particles(coupling, &rectangle->packing, &rectangle->patches))
        return FAIL_MEMORY();
    const edit erasing = {
        .bounds = bounds, .only_removes = true, .context = rectangle, .rewrite = erase_chosen};
    return rectangle->packing.material == SILT_AIR ? sl_terrain_edit(coupling->terrain, &erasing) : SILT_OK;
}

// Makes the particles. If they have no material of their own, it removes the pixels.
static silt_status make_particles(rectangle *rectangle)
{
    const coupling *coupling = rectangle->coupling;
    packing *packing = &rectangle->packing;
    if (box_is_empty(rectangle->bounds))
        return SILT_OK;
    packing->limit = coupling->config->particle_limit;
    packing->velocity = given_velocity;
    packing->context = rectangle;
    const silt_status status = stage(rectangle);
    ARRAY_FREE(coupling->heap, rectangle->patches);
    TRY(status);
    sl_add_staged_particles(coupling, packing);
    return packing->reached_limit ? sl_fail_particle_limit(coupling, packing->staged) : SILT_OK;
}

silt_status sl_fill_rectangle(coupling *coupling, box bounds, uint32_t material, vec velocity,
                              uint32_t *added)
{
    rectangle rectangle = {
        .coupling = coupling, .bounds = bounds, .velocity = velocity, .packing.material = material};
    const uint32_t older = coupling->particles->payloads.count;
    const silt_status status = make_particles(&rectangle);
    *added = coupling->particles->payloads.count - older;
    return status;
}

silt_status sl_lift_rectangle(coupling *coupling, box bounds, lift_mask mask, vec velocity,
                              silt_tally *lifted)
{
    rectangle rectangle = {.coupling = coupling, .bounds = bounds, .mask = mask, .velocity = velocity};
    const particles *particles = coupling->particles;
    const uint32_t older = particles->payloads.count;
    const silt_status status = make_particles(&rectangle);
    if (lifted && status != SILT_ERROR_MEMORY) {
        *lifted = (silt_tally){0};
        for (uint32_t i = older; i < particles->payloads.count; i++)
            lifted->pixels[particles->payloads.at[i].material] += particles->payloads.at[i].pixels;
    }
    return status;
}
