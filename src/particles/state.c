// The particles' state: their motions, their payloads, and the pressures of the last step.
#include "particles/state.h"

#include "base/check.h"
#include "base/error.h"
#include "base/lanes.h"
#include "particles/store.h"

#define RECORD particle_motion
static const field MOTION_FIELDS[] = {
    {FIELD("x", x)},
    {FIELD("y", y)},
    {FIELD("velocity", velocity), WITHIN(MAX_STORED_SPEED)},
};
#undef RECORD

#define RECORD particle_payload
static const field PAYLOAD_FIELDS[] = {
    {FIELD("color", packed_color)},
    {FIELD("material", material), RANGE(1, UINT8_MAX)},
    {FIELD("pixels", pixels), RANGE(1, UINT8_MAX), .fallback = 1},
    {FIELD("rest_steps", rest_steps)},
    {SCRATCH(cell)},
};
#undef RECORD

// The next solve starts from the stored pressures, and the sum of their squares must not overflow.
#define MAX_STORED_PRESSURE 1e15

#define RECORD cached_pressure
static const field PRESSURE_FIELDS[] = {
    {FIELD("key", key)},
    {FIELD("wet", wet)},
    {FIELD("fast", fast)},
    {FIELD("current", current), WITHIN(MAX_STORED_SPEED)},
    {FIELD("pressure", pressure), WITHIN(MAX_STORED_PRESSURE)},
    {FIELD("materials", materials), .fallback = SILT_WATER},
    {FIELD("calm_seconds", calm_seconds), RANGE(0, 2 * STAGNANT_SECONDS)},
    {FIELD("drift", drift), WITHIN(MAX_STORED_SPEED)},
    {SCRATCH(unused)},
};
#undef RECORD

#define RECORD particles
static const field DERIVED_FIELDS[] = {
    {SCRATCH(living)},
};
#undef RECORD

static void forget_places(void *owner)
{
    area_index_clear(((particles *)owner)->area_index);
}

// The next step would drop them first of all, so dropping them early changes no result.
static void drop_removed_particles(void *owner)
{
    particles *particles = owner;
    const uint32_t count = particles->payloads.count;
    if (particles->living == count)
        return;
    particle_motion *motions = particles->motions.at;
    particle_payload *payloads = particles->payloads.at;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const particle_payload payload = payloads[i];
        motions[kept] = motions[i];
        payloads[kept] = payload;
        kept += payload.pixels > 0;
    }
    particles->motions.count = particles->payloads.count = kept;
    forget_places(particles);
}

static silt_status check_particles(void *owner)
{
    particles *particles = owner;
    const terrain *terrain = particles->terrain;
    if (particles->motions.count != particles->payloads.count)
        return FAIL(SILT_ERROR_FORMAT, "its particles do not add up");
    for (uint32_t i = 0; i < particles->payloads.count; i++) {
        const particle_payload payload = particles->payloads.at[i];
        if (packed_state(payload.packed_color) && terrain->materials.kinds[payload.material] != SILT_KIND_GAS)
            return FAIL(SILT_ERROR_FORMAT, "a particle that is no gas has an age in its color");
        if (!box_holds(terrain->bounds, particle_pixel(&particles->motions.at[i])))
            return FAIL(SILT_ERROR_FORMAT, "a particle is beyond its edge");
        TRY(sl_check_range("a particle's material", payload.material, 1, terrain->materials.count - 1));
        TRY(sl_check_range("a particle's pixels", payload.pixels, 1, particles->size * particles->size));
    }
    particles->living = particles->payloads.count;
    return sl_area_index_reserve(particles->area_index, terrain->heap, particles->living) ? SILT_OK
                                                                                          : FAIL_MEMORY();
}

static silt_status check_pressures(void *owner)
{
    const particles *particles = owner;
    const box bounds = particles->terrain->bounds;
    const uint32_t block_pixels = BLOCK * 2 * (uint32_t)particles->size;
    // The grid reaches one block beyond the world on each side.
    const uint32_t last_column = (uint32_t)bounds.x1 / block_pixels + 2;
    const uint32_t last_row = (uint32_t)bounds.y1 / block_pixels + 2;
    const cached_pressure *blocks = particles->pressure_cache.at;
    for (uint32_t i = 0; i < particles->pressure_cache.count; i++) {
        const uint64_t key = blocks[i].key;
        if ((i > 0 && blocks[i - 1].key >= key) || (uint32_t)key > last_column || key >> 32 > last_row)
            return FAIL(SILT_ERROR_FORMAT, "its pressures are out of order, or beyond its edge");
        EACH_BIT (cell, blocks[i].wet)
            TRY(sl_check_range("a wet cell's material", blocks[i].materials[cell], 1,
                               particles->terrain->materials.count - 1));
    }
    return SILT_OK;
}

// Kernels read a whole vector past the last particle, so those two tables have spare records.
#define OWNER particles
static const state_section SECTIONS[] = {
    {"particle_motions", SILT_PART_PARTICLES, TABLE(motions, MOTION_FIELDS, SILT_MAX_PARTICLES),
     .spare_records = LANES, .compact = drop_removed_particles, .reverted = forget_places},
    {"particle_payloads", SILT_PART_PARTICLES, TABLE(payloads, PAYLOAD_FIELDS, SILT_MAX_PARTICLES),
     .spare_records = LANES, .check = check_particles},
    {"pressures", SILT_PART_PARTICLES, TABLE(pressure_cache, PRESSURE_FIELDS, ANY_COUNT),
     .check = check_pressures},
    {.part = SILT_PART_PARTICLES, COUNTERS(DERIVED_FIELDS)},
};

const state_module sl_particles_state = {SECTIONS, COUNT_OF(SECTIONS)};

// The frozen group is a struct of the same kind.
static const state_section FROZEN_SECTIONS[] = {
    {"frozen_motions", SILT_PART_PARTICLES, TABLE(motions, MOTION_FIELDS, SILT_MAX_PARTICLES),
     .compact = drop_removed_particles, .reverted = forget_places},
    {"frozen_payloads", SILT_PART_PARTICLES, TABLE(payloads, PAYLOAD_FIELDS, SILT_MAX_PARTICLES),
     .check = check_particles},
    {.part = SILT_PART_PARTICLES, COUNTERS(DERIVED_FIELDS)},
};

const state_module sl_frozen_particles_state = {FROZEN_SECTIONS, COUNT_OF(FROZEN_SECTIONS)};
