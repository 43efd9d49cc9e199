// Emits jets of particles from nozzles.
#include "scene/emitters.h"

#include "scene/actions.h"
#include "scene/particles.h"

#include <math.h>

enum {
    MAX_NOZZLE_WIDTH = 4096, // px, which bounds the work of one step
    EMIT_BATCH_SIZE = 256    // particles in one call of the library, from a buffer on the stack
};

typedef struct jet {
    silt_world *world;
    silt_world_config config;
    silt_particle particles[EMIT_BATCH_SIZE];
    uint32_t count;
} jet;

// An emitter waits while the world is at its limit of particles.
static silt_status flush(jet *jet)
{
    const silt_status status =
        silt_particles_emit(jet->world, jet->particles, sizeof *jet->particles, jet->count, NULL);
    jet->count = 0;
    return status == SILT_ERROR_LIMIT ? SILT_OK : status;
}

// Emits one row of particles across the nozzle, `along` px in front of it.
static silt_status emit_row(jet *jet, const action_args *nozzle, silt_point direction, double along)
{
    const uint32_t size = jet->config.particle_size;
    const int columns = (int)fmax(round((double)nozzle->width / size), 1);
    silt_status status = SILT_OK;
    for (int column = 0; column < columns && status == SILT_OK; column++) {
        const double across = (column - (columns - 1) / 2.0) * size;
        const silt_point at = {nozzle->at.x + direction.x * along - direction.y * across,
                               nozzle->at.y + direction.y * along + direction.x * across};
        if (at.x < 0 || at.y < 0 || at.x >= jet->config.width || at.y >= jet->config.height)
            continue;
        jet->particles[jet->count++] = (silt_particle){at, nozzle->linear, SILT_MATERIAL_COLOR,
                                                       (uint16_t)nozzle->material, (uint16_t)(size * size)};
        if (jet->count == EMIT_BATCH_SIZE)
            status = flush(jet);
    }
    return status;
}

// Rows are one particle size apart at any speed, so the jet is at rest density.
static silt_status emit(scene *scene, const action *action)
{
    jet jet = {.world = scene->world};
    silt_status status = silt_world_get_config(scene->world, &jet.config, sizeof jet.config);
    const silt_point velocity = {action->args.linear.x, action->args.linear.y};
    const double speed = sqrt(velocity.x * velocity.x + velocity.y * velocity.y);
    const double size = jet.config.particle_size, rows_per_step = speed * jet.config.step_seconds / size;
    const double rows_before = (double)(scene->step - action->step) * rows_per_step;
    const double rows_after = (double)(scene->step - action->step + 1) * rows_per_step;
    for (int64_t row = (int64_t)ceil(rows_before); (double)row < rows_after && status == SILT_OK; row++)
        status = emit_row(&jet, &action->args, (silt_point){velocity.x / speed, velocity.y / speed},
                          (rows_before - (double)row + rows_per_step) * size);
    return status == SILT_OK ? flush(&jet) : status;
}

static void set_emitter_defaults(action *action)
{
    action->args = (action_args){.material = SILT_WATER, .width = 8, .linear = {0, 120}};
}

static bool read_outflow(reader *in, const field *field, const node *value, void *member)
{
    const silt_vec *velocity = member;
    return read_vec(in, field, value, member) &&
           (velocity->x != 0 || velocity->y != 0 ||
            FAIL_AT(in, value, "an emitter needs a velocity, or nothing flows"));
}

static const action_kind EMITTER = {
    emit,
    FIELDS(MATERIAL_FIELD, POSITION_FIELD("at"),
           FIELD("velocity", read_outflow, action, args.linear, WITHIN(MAX_PARTICLE_SPEED)),
           FIELD("width", read_float, action, args.width, RANGE(1, MAX_NOZZLE_WIDTH)), TIMING_FIELDS),
    .set_defaults = set_emitter_defaults};

bool load_emitters(reader *in, const node *value)
{
    return load_continuous_actions(in, "an emitter", &EMITTER, value);
}
