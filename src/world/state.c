// The world's own state, and the list of the modules that have state.
#include "world/state.h"

#include "bodies/shapes/state.h"
#include "bodies/state.h"
#include "coupling/state.h"
#include "particles/state.h"
#include "sand/state.h"
#include "terrain/state.h"
#include "world/world.h"

// These have no ranges here, because a reader checks them as silt_world_create does.
#define RECORD silt_world_config
static const field CONFIG_FIELDS[] = {
    {SCRATCH(struct_size)},
    {FIELD("width", width)},
    {FIELD("height", height)},
    {FIELD("edges", edges)},
    {FIELD("seed", seed)},
    {FIELD("gravity", gravity)},
    {FIELD("step_seconds", step_seconds)},
    {FIELD("substeps", substeps)},
    {FIELD("sleep", sleep)},
    {FIELD("particle_size", particle_size)},
    {FIELD("settle", settle)},
    {FIELD("splash", splash)},
    {FIELD("splash_budget", splash_budget)},
    {FIELD("particle_limit", particle_limit)},
    {FIELD("collapse", collapse)},
    {FIELD("rejoin", rejoin)},
    {FIELD("collapse_limit", collapse_limit)},
    {FIELD("crumb_size", crumb_size)},
    {FIELD("wind", wind)},
};
#undef RECORD

#define RECORD silt_world
static const field COUNTER_FIELDS[] = {
    {FIELD("step", step)},
};
#undef RECORD

#define RECORD silt_rect
static const field REGION_FIELDS[] = {
    {FIELD("x", x), WITHIN(1 << 29)}, // beyond what a call accepts, and short of overflowing a sum
    {FIELD("y", y), WITHIN(1 << 29)},
    {FIELD("width", width), RANGE(0, 1 << 29)},
    {FIELD("height", height), RANGE(0, 1 << 29)},
};
#undef RECORD

#define OWNER silt_world
static const state_section SECTIONS[] = {
    {"config", SILT_PART_RULES, ONE_RECORD(config, CONFIG_FIELDS)},
    {"world_counters", SILT_PART_RULES, COUNTERS(COUNTER_FIELDS)},
    {"active_regions", SILT_PART_RULES, TABLE(active_regions, REGION_FIELDS, SILT_MAX_ACTIVE_REGIONS)},
    {"user_data", SILT_PART_USER_DATA, TABLE(user_data, sl_byte_fields, SILT_MAX_USER_DATA)},
};

static const state_module WORLD_STATE = {SECTIONS, COUNT_OF(SECTIONS)};

// A module's checks may rely on the modules before it.
static const struct {
    const state_module *module;
    size_t offset; // of its struct in the world
} MODULES[] = {
    {&WORLD_STATE, 0},
    {&sl_terrain_state, offsetof(silt_world, terrain)},
    {&sl_sand_state, offsetof(silt_world, sand)},
    {&sl_particles_state, offsetof(silt_world, particles)},
    {&sl_frozen_particles_state, offsetof(silt_world, frozen_particles)},
    {&sl_bodies_state, offsetof(silt_world, bodies)},
    {&sl_shapes_state, offsetof(silt_world, bodies)},
    {&sl_coupling_state, offsetof(silt_world, coupling)},
};

bool sl_next_state_module(state_cursor *cursor)
{
    if (cursor->modules_begun == COUNT_OF(MODULES))
        return false;
    const state_module *module = MODULES[cursor->modules_begun].module;
    cursor->owner = (char *)cursor->world + MODULES[cursor->modules_begun].offset;
    cursor->section = module->sections;
    cursor->module_end = module->sections + module->count;
    cursor->module_start = cursor->index;
    cursor->modules_begun++;
    return true;
}

const state_section *sl_config_section(void)
{
    return &SECTIONS[0];
}

void sl_world_stop_versioning(silt_world *world)
{
    for (state_cursor at = {.world = world}; next_section(&at);)
        if (at.section->versions && at.section->versions->stop)
            at.section->versions->stop(at.owner);
}

void sl_world_free_tables(silt_world *world)
{
    for (state_cursor at = {.world = world}; next_section(&at);)
        if (at.section->form == SECTION_TABLE)
            table_free(section_table(&at), &world->heap);
}
