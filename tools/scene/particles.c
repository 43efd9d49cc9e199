// A scene's `particles`, `emitters` and `drains`, and the actions that make or move particles.
#include "scene/actions.h"

#include <math.h>

enum {
    WIDEST_NOZZLE = 4096, // px
    LARGEST_DRAIN = 4096, // px a side: its pixels are read on every step
    LARGEST_BLAST = 4096,
    EMITTED_AT_ONCE = 256
};

#define FASTEST_PARTICLE 30000

#define MATERIAL_FIELD FIELD("material", read_material, action, with.material)
#define VELOCITY_FIELD LINEAR_FIELD("velocity", FASTEST_PARTICLE)

static void default_to_water(action *action)
{
    action->with.material = SILT_WATER;
}

static silt_status pour(scene *scene, const action *action)
{
    const arguments *with = &action->with;
    return silt_particles_fill(scene->world, with->rect, with->material, with->linear, NULL);
}

const action_kind POUR_ACTION = {pour, FIELDS(MATERIAL_FIELD, RECT_FIELD, VELOCITY_FIELD),
                                 .set_defaults = default_to_water};

bool load_particles(reader *in, const node *value)
{
    EACH_ITEM (item, value) {
        action entry = {0};
        default_to_water(&entry);
        if (!read_fields(in, "an entry of particles", POUR_ACTION.fields, item, &entry) ||
            !expect_ok(in, item, pour(in->scene, &entry)))
            return false;
    }
    return true;
}

typedef struct jet {
    silt_world *world;
    silt_world_config config;
    silt_particle particles[EMITTED_AT_ONCE];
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

// One row across the nozzle, `along` px out of it.
static silt_status emit_row(jet *jet, const arguments *nozzle, silt_point heading, double along)
{
    const uint32_t size = jet->config.particle_size;
    const int columns = (int)fmax(round((double)nozzle->width / size), 1);
    silt_status status = SILT_OK;
    for (int column = 0; column < columns && status == SILT_OK; column++) {
        const double across = (column - (columns - 1) / 2.0) * size;
        const silt_point at = {nozzle->at.x + heading.x * along - heading.y * across,
                               nozzle->at.y + heading.y * along + heading.x * across};
        if (at.x < 0 || at.y < 0 || at.x >= jet->config.width || at.y >= jet->config.height)
            continue;
        jet->particles[jet->count++] = (silt_particle){at, nozzle->linear, SILT_MATERIAL_COLOR,
                                                       (uint16_t)nozzle->material, (uint16_t)(size * size)};
        if (jet->count == EMITTED_AT_ONCE)
            status = flush(jet);
    }
    return status;
}

// Rows leave one particle's width apart, whatever the speed, so the jet is at rest density.
static silt_status emit(scene *scene, const action *action)
{
    jet jet = {.world = scene->world};
    silt_status status = silt_world_get_config(scene->world, &jet.config, sizeof jet.config);
    const silt_point velocity = {action->with.linear.x, action->with.linear.y};
    const double speed = sqrt(velocity.x * velocity.x + velocity.y * velocity.y);
    const double size = jet.config.particle_size, rows_a_step = speed * jet.config.step_seconds / size;
    const double before = (double)(scene->step - action->step) * rows_a_step;
    const double after = (double)(scene->step - action->step + 1) * rows_a_step;
    for (int64_t row = (int64_t)ceil(before); (double)row < after && status == SILT_OK; row++)
        status = emit_row(&jet, &action->with, (silt_point){velocity.x / speed, velocity.y / speed},
                          (before - (double)row + rows_a_step) * size);
    return status == SILT_OK ? flush(&jet) : status;
}

static void default_to_tap(action *action)
{
    action->with = (arguments){.material = SILT_WATER, .width = 8, .linear = {0, 120}};
}

static bool read_outflow(reader *in, const field *field, const node *value, void *slot)
{
    const silt_vec *velocity = slot;
    return read_vec(in, field, value, slot) &&
           (velocity->x != 0 || velocity->y != 0 ||
            FAIL_AT(in, value, "an emitter needs a velocity, or nothing flows"));
}

static const action_kind EMITTER = {
    emit,
    FIELDS(MATERIAL_FIELD, PLACE_FIELD("at"),
           FIELD("velocity", read_outflow, action, with.linear, WITHIN(FASTEST_PARTICLE)),
           FIELD("width", read_float, action, with.width, RANGE(1, WIDEST_NOZZLE)), TIMING_FIELDS),
    .set_defaults = default_to_tap};

bool load_emitters(reader *in, const node *value)
{
    return load_standing_actions(in, "an emitter", &EMITTER, value);
}

static bool is_liquid(const silt_world *world, uint32_t id)
{
    silt_material material;
    return id != SILT_AIR && silt_material_get(world, id, &material, sizeof material) == SILT_OK &&
           material.kind == SILT_KIND_LIQUID;
}

// A dry row is not written, so that its tiles sleep.
static silt_status dry_row(silt_world *world, silt_rect row)
{
    silt_pixel pixels[LARGEST_DRAIN];
    const silt_status status = silt_terrain_read(world, row, pixels, sizeof pixels);
    bool wet = false;
    for (int32_t x = 0; x < row.width && status == SILT_OK; x++) {
        if (is_liquid(world, pixels[x].material)) {
            pixels[x] = (silt_pixel){0};
            wet = true;
        }
    }
    return wet ? silt_terrain_write(world, row, pixels, sizeof pixels) : status;
}

static silt_status drain(scene *scene, const action *action)
{
    const silt_rect rect = action->with.rect;
    silt_status status = silt_particles_drain(scene->world, rect, NULL);
    for (int32_t y = rect.y; y < rect.y + rect.height && status == SILT_OK; y++)
        status = dry_row(scene->world, (silt_rect){rect.x, y, rect.width, 1});
    return status;
}

static bool read_drain_rect(reader *in, const field *field, const node *value, void *slot)
{
    const silt_rect *rect = slot;
    return read_rect(in, field, value, slot) &&
           ((rect->width <= LARGEST_DRAIN && rect->height <= LARGEST_DRAIN) ||
            FAIL_AT(in, value, "a drain's rect may be at most %d px a side", LARGEST_DRAIN));
}

static const action_kind DRAIN = {
    drain, FIELDS(FIELD("rect", read_drain_rect, action, with.rect, WITHIN(FARTHEST_PLACE), .required = true),
                  TIMING_FIELDS)};

bool load_drains(reader *in, const node *value)
{
    return load_standing_actions(in, "a drain", &DRAIN, value);
}

static silt_status explode(scene *scene, const action *action)
{
    return silt_explode(scene->world, &action->blast, NULL, NULL, 0, 0, NULL);
}

static void default_to_blast(action *action)
{
    silt_blast_init(&action->blast, sizeof action->blast, (silt_point){0, 0}, 0);
}

#define BLAST_FIELD(name, most) FIELD(#name, read_float, action, blast.name, RANGE(0, most))
#define BLAST_FIELDS                                                                                         \
    FIELD("radius", read_float, action, blast.radius, RANGE(0, LARGEST_BLAST), .required = true),            \
        BLAST_FIELD(debris, 1), BLAST_FIELD(power, 1), BLAST_FIELD(speed, 100), BLAST_FIELD(push, 100)

const action_kind EXPLODE_ACTION = {
    explode,
    FIELDS(FIELD("at", read_point, action, blast.center, WITHIN(FARTHEST_PLACE), .required = true),
           BLAST_FIELDS),
    .set_defaults = default_to_blast};

static silt_status explode_at_hits(scene *scene, const action *action)
{
    silt_blast blast = action->blast;
    silt_status status = SILT_OK;
    silt_event hit;
    for (uint32_t next = 0; status == SILT_OK && next_shot_hit(scene->world, &next, &hit);) {
        blast.center = hit.point;
        if (!hit.other)
            status = silt_explode(scene->world, &blast, NULL, NULL, 0, 0, NULL);
    }
    return status;
}

const action_kind CRATERS_ACTION = {explode_at_hits, FIELDS(BLAST_FIELDS), .set_defaults = default_to_blast};

static silt_status lift(scene *scene, const action *action)
{
    return silt_terrain_lift(scene->world, action->with.rect, NULL, 0, action->with.linear, NULL);
}

const action_kind LIFT_ACTION = {lift, FIELDS(RECT_FIELD, VELOCITY_FIELD)};

static silt_status push(scene *scene, const action *action)
{
    return silt_particles_push(scene->world, action->with.at, action->with.radius, action->with.linear);
}

const action_kind PUSH_ACTION = {push, FIELDS(PLACE_FIELD("at"), RADIUS_FIELD("radius"), VELOCITY_FIELD)};
