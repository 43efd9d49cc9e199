// Cuts a rectangle into strips one particle high, and packs the chosen pixels of each into particles.
#include "coupling/rectangle.h"

#include "coupling/exchange.h"

silt_status sl_fail_particle_limit(const coupling *coupling, uint32_t added)
{
    return FAIL(SILT_ERROR_LIMIT, "the world holds at most %u particles, so only %u were added",
                coupling->config->particle_limit, added);
}

static vec given_velocity(const void *velocity, position at)
{
    (void)at;
    return *(const vec *)velocity;
}

// A rectangle of pixels to make particles of.
typedef struct rectangle_job {
    box bounds;
    lift_mask mask;
    packer packer;
} rectangle_job;

static bool mask_selects(const lift_mask *mask, cell at)
{
    return !mask->bytes ||
           mask->bytes[(size_t)(at.y - mask->origin.y) * mask->pitch + (size_t)(at.x - mask->origin.x)];
}

// Returns a bit for each of the 64 pixels from (left, y) on that is to become part of a particle.
static uint64_t choose_row(const coupling *coupling, const rectangle_job *job, int32_t left, int32_t y)
{
    const terrain *terrain = coupling->terrain;
    const uint64_t within = y < job->bounds.y1 ? bit_span(0, job->bounds.x1 - left) : 0;
    if (job->packer.material != SILT_AIR)
        return within & ~terrain_bits(terrain, MASK_SOLID, left, y);
    pixel row[TILE];
    sl_terrain_read_row(terrain, (cell){left, y}, TILE, row);
    uint64_t chosen = 0;
    EACH_BIT (x, within) {
        const bool wanted = mask_selects(&job->mask, (cell){left + x, y});
        if (wanted && row[x].packed_color & PACKED_DESTRUCTIBLE &&
            terrain->materials.kinds[row[x].material] != SILT_KIND_GAS)
            chosen |= bit(x);
    }
    return chosen;
}

typedef bool strip_action(coupling *coupling, const packer *packer, strip_choice *choice);

// Applies `act` to each strip, and returns false as soon as it does. The strips are taken from the bottom up,
// so that what is left over at the particle limit is on top.
static bool each_strip(coupling *coupling, const rectangle_job *job, strip_action *act)
{
    const box bounds = job->bounds;
    if (box_is_empty(bounds))
        return true;
    const int32_t size = coupling->particles->size;
    const int32_t last_strip = bounds.y0 + (bounds.y1 - bounds.y0 - 1) / size * size;
    for (int32_t y = last_strip; y >= bounds.y0; y -= size) {
        for (int32_t x = bounds.x0; x < bounds.x1; x += TILE) {
            strip_choice choice = {.origin = {x, y}, .size = size};
            for (int32_t row = 0; row < size; row++)
                choice.rows[row] = choose_row(coupling, job, x, y + row);
            if (!act(coupling, &job->packer, &choice))
                return false;
        }
    }
    return true;
}

static bool pack_and_own(coupling *coupling, const packer *packer, strip_choice *choice)
{
    return sl_own_strip(coupling->terrain, choice) && sl_pack_strip(coupling, packer, choice);
}

// Makes the particles with `act`. They are removed again if `keep` is not set or if memory runs out.
static silt_status make_particles(coupling *coupling, const rectangle_job *job, strip_action *act, bool keep,
                                  uint32_t *added)
{
    particles *particles = coupling->particles;
    const uint32_t count = particles->motions.count;
    coupling->heap->refused = false;
    const bool all_fitted = each_strip(coupling, job, act);
    *added = coupling->heap->refused ? 0 : particles->motions.count - count;
    if (coupling->heap->refused || !keep) {
        particles->living -= particles->motions.count - count;
        particles->motions.count = particles->payloads.count = count;
    }
    if (coupling->heap->refused)
        return FAIL_MEMORY();
    return all_fitted ? SILT_OK : sl_fail_particle_limit(coupling, *added);
}

silt_status sl_fill_rectangle(coupling *coupling, box bounds, uint32_t material, vec velocity,
                              uint32_t *added)
{
    const rectangle_job job = {
        .bounds = bounds,
        .packer = {material, given_velocity, &velocity, coupling->config->particle_limit, NULL}};
    return make_particles(coupling, &job, sl_pack_strip, true, added);
}

silt_status sl_lift_rectangle(coupling *coupling, box bounds, lift_mask mask, vec velocity,
                              silt_tally *lifted)
{
    rectangle_job job = {
        .bounds = bounds,
        .mask = mask,
        .packer = {SILT_AIR, given_velocity, &velocity, coupling->config->particle_limit, NULL}};
    // A dry run allocates all the memory first, so that the real one cannot fail halfway.
    uint32_t added;
    if (make_particles(coupling, &job, pack_and_own, false, &added) == SILT_ERROR_MEMORY)
        return SILT_ERROR_MEMORY;
    if (lifted)
        *lifted = (silt_tally){0};
    job.packer.tally = lifted;
    return make_particles(coupling, &job, sl_lift_strip, true, &added);
}
