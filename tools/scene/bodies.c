// A scene's `bodies`. Each gets its index, which counts them in order, as its user data.
#include "scene/sections.h"

#include <math.h>

static const char *const TYPES[] = {[SILT_BODY_DYNAMIC] = "dynamic",
                                    [SILT_BODY_KINEMATIC] = "kinematic",
                                    [SILT_BODY_STATIC] = "static",
                                    NULL};

// An entry of the list is a grid of like bodies, most often of one.
typedef struct body_entry {
    silt_body_def def;
    int32_t grid[2];
    silt_point spacing; // NaN for the diameter
} body_entry;

#define PROPERTY(name, low, high) FIELD(#name, read_float, body_entry, def.name, RANGE(low, high))

static const field BODY_FIELDS[] = {
    FIELD("at", read_point, body_entry, def.position, WITHIN(FARTHEST_PLACE)),
    PROPERTY(radius, SILT_MIN_RADIUS, SILT_MAX_RADIUS),
    FIELD("velocity", read_vec, body_entry, def.velocity, WITHIN(SILT_MAX_SPEED)),
    PROPERTY(friction, 0, 100),
    PROPERTY(restitution, 0, 1),
    PROPERTY(density, 0.001, 1e6),
    PROPERTY(angle, -1e6, 1e6),
    PROPERTY(spin, -FASTEST_SPIN, FASTEST_SPIN),
    PROPERTY(damping, 0, 1000),
    PROPERTY(spin_damping, 0, 1000),
    PROPERTY(rolling_resistance, 0, 1),
    PROPERTY(gravity_scale, -100, 100),
    FIELD("category", read_uint32, body_entry, def.category, RANGE(0, UINT32_MAX)),
    FIELD("mask", read_uint32, body_entry, def.mask, RANGE(0, UINT32_MAX)),
    FIELD("color", read_color, body_entry, def.color),
    FIELD("type", read_choice, body_entry, def.type, .words = TYPES),
    FIELD("grid", read_int_pair, body_entry, grid, RANGE(1, SILT_MAX_BODIES)),
    FIELD("spacing", read_point, body_entry, spacing, WITHIN(SILT_MAX_WORLD_SIZE)),
    {0},
};

static bool make_room(reader *in, const node *item, uint64_t added)
{
    scene *scene = in->scene;
    const uint64_t wanted = scene->body_count + added;
    if (wanted > SILT_MAX_BODIES)
        return FAIL_AT(in, item, "a scene may have at most %d bodies", SILT_MAX_BODIES);
    return reserve_items(&in->doc, &scene->bodies, &scene->body_capacity, wanted, sizeof *scene->bodies);
}

static bool create_grid(reader *in, const node *item, const body_entry *entry)
{
    const double diameter = 2.0 * entry->def.radius;
    const silt_point spacing = isnan(entry->spacing.x) ? (silt_point){diameter, diameter} : entry->spacing;
    if (!make_room(in, item, (uint64_t)entry->grid[0] * (uint64_t)entry->grid[1]))
        return false;
    scene *scene = in->scene;
    silt_body_def def = entry->def;
    for (int32_t row = 0; row < entry->grid[1]; row++) {
        for (int32_t column = 0; column < entry->grid[0]; column++) {
            def.position.x = entry->def.position.x + column * spacing.x;
            def.position.y = entry->def.position.y + row * spacing.y;
            def.user_data = scene->body_count;
            if (!expect_ok(in, item, silt_body_create(in->world, &def, &scene->bodies[scene->body_count])))
                return false;
            scene->body_count++;
        }
    }
    return true;
}

bool load_bodies(reader *in, const node *value)
{
    silt_world_config config;
    if (!expect_ok(in, value, silt_world_get_config(in->world, &config, sizeof config)))
        return false;
    body_entry defaults = {.grid = {1, 1}, .spacing = {NAN, NAN}};
    silt_body_def_init(&defaults.def, sizeof defaults.def);
    defaults.def.position = (silt_point){config.width / 2.0, config.height / 2.0};
    EACH_ITEM (item, value) {
        body_entry entry = defaults;
        if (!read_fields(in, "a body", BODY_FIELDS, item, &entry) || !create_grid(in, item, &entry))
            return false;
    }
    return true;
}

bool read_body(reader *in, const field *field, const node *value, void *slot)
{
    const scene *scene = in->scene;
    if (scene->body_count == 0)
        return FAIL_AT(in, value, "%s names a body, and the scene has none", field->key);
    const struct field known = {.key = field->key, RANGE(0, scene->body_count - 1)};
    uint32_t index;
    if (!read_uint32(in, &known, value, &index))
        return false;
    *(silt_body *)slot = scene->bodies[index];
    return true;
}
