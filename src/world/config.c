#include "world/config.h"

#include "base/check.h"
#include "base/error.h"
#include "base/maths.h"
#include "platform/cores.h"
#include "platform/file.h"

#include <silt/silt.h>

enum {
    SINGLE_EDGES =
        SILT_EDGES_OPEN_LEFT | SILT_EDGES_OPEN_RIGHT | SILT_EDGES_OPEN_BOTTOM | SILT_EDGES_OPEN_TOP,
    MAX_SUBSTEPS = 64,
    MAX_COLLAPSE_LIMIT = 1 << 20, // pixels: the largest shape
    MAX_CRUMB_SIZE = 4096         // pixels: a whole tile
};

// px/s^2. This takes a body to SILT_MAX_SPEED in one second.
static const double MAX_GRAVITY = 1e5;
// px/s. Pixels of gas are blown one pixel at a time, and this is eight times in a tick.
static const double MAX_WIND = 480;

const silt_world_config sl_default_config = {
    .struct_size = sizeof(silt_world_config),
    .width = 1024,
    .height = 768,
    .seed = 1,
    .gravity = {0, 400},
    .step_seconds = 1.0F / 60,
    .substeps = 4,
    .sleep = 1,
    .particle_size = 2,
    .settle = 1,
    .splash = 1,
    .splash_budget = 60000,
    .particle_limit = SILT_MAX_PARTICLES,
    .rejoin = 1,
    .collapse_limit = 1000000,
    .crumb_size = 12,
};

silt_host sl_default_host(void)
{
    return (silt_host){.struct_size = sizeof(silt_host),
                       .threads = min_u(sl_usable_cores(), SILT_MAX_THREADS),
                       .memory_budget = SILT_NO_BUDGET};
}

silt_status sl_check_gravity(silt_vec gravity)
{
    return sl_check_vec("gravity", gravity, MAX_GRAVITY);
}

silt_status sl_check_wind(silt_vec wind)
{
    return sl_check_vec("wind", wind, MAX_WIND);
}

silt_status sl_check_config(const silt_world_config *config)
{
    TRY(sl_check_range("width", config->width, 1, SILT_MAX_WORLD_SIZE));
    TRY(sl_check_range("height", config->height, 1, SILT_MAX_WORLD_SIZE));
    if (config->edges != SILT_EDGES_OPEN && config->edges & ~(uint32_t)SINGLE_EDGES)
        return FAIL(SILT_ERROR_ARGUMENT, "edges is %u, not solid, open, or a sum of single open edges",
                    config->edges);
    TRY(sl_check_gravity(config->gravity));
    TRY(sl_check_wind(config->wind));
    TRY(sl_check_range("step_seconds", config->step_seconds, 0.001F, 0.1F));
    TRY(sl_check_range("substeps", config->substeps, 1, MAX_SUBSTEPS));
    if (config->particle_size > 8 || count_bits(config->particle_size) != 1)
        return FAIL(SILT_ERROR_ARGUMENT, "particle_size is %u, not 1, 2, 4 or 8", config->particle_size);
    TRY(sl_check_range("settle", config->settle, 0, 1));
    TRY(sl_check_range("splash", config->splash, 0, 1));
    TRY(sl_check_range("splash_budget", config->splash_budget, 0, SILT_MAX_PARTICLES));
    TRY(sl_check_range("particle_limit", config->particle_limit, 0, SILT_MAX_PARTICLES));
    TRY(sl_check_range("collapse", config->collapse, 0, 1));
    TRY(sl_check_range("rejoin", config->rejoin, 0, 1));
    TRY(sl_check_range("collapse_limit", config->collapse_limit, 0, MAX_COLLAPSE_LIMIT));
    TRY(sl_check_range("crumb_size", config->crumb_size, 0, MAX_CRUMB_SIZE));
    return sl_check_range("sleep", config->sleep, 0, 1);
}
