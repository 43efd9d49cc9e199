// Creates a scene's bodies. They are numbered in order, and each has its index as its user data.
#include "scene/bodies.h"

#include "common/color.h"
#include "common/noise.h"
#include "scene/map.h"

#include <math.h>
#include <stdlib.h>

static const char *const TYPES[] = {
    [SILT_BODY_DYNAMIC] = "dynamic", [SILT_BODY_KINEMATIC] = "kinematic",   [SILT_BODY_STATIC] = "static",
    [SILT_BODY_WALKER] = "walker",   [SILT_BODY_PROJECTILE] = "projectile", NULL};
// These are in the order of the SILT_REPORT_ bits.
static const char *const REPORTS[] = {"hits", "liquid", "end", "touches", NULL};
static const char *const ROUTE_MODES[] = {
    [SILT_ROUTE_ONCE] = "once", [SILT_ROUTE_LOOP] = "loop", [SILT_ROUTE_SHUTTLE] = "shuttle", NULL};

typedef struct route {
    const node *points; // null if there is no route
    float speed;
    uint32_t mode;
} route;

// An entry of the list describes a grid of similar bodies. By default the grid has one.
typedef struct body_entry {
    silt_body_def def;
    silt_shape_def shape;
    int32_t box[2];      // zeros if it is not a box
    const node *picture; // null if it has none
    color_list colors;
    silt_gait gait;
    route route;
    int32_t grid[2];
    silt_point spacing; // NaN means the size of one body
    float jitter, shrink;
} body_entry;

#define GAIT_FIELD(name, max) FIELD(#name, read_float, silt_gait, name, RANGE(0, max))

static const field GAIT_FIELDS[] = {
    GAIT_FIELD(step_height, SILT_MAX_RADIUS), GAIT_FIELD(slope_limit, 80), GAIT_FIELD(acceleration, 1e6),
    GAIT_FIELD(air_acceleration, 1e6),        GAIT_FIELD(wading, 1000),    {0},
};

static const field ROUTE_FIELDS[] = {
    FIELD("points", read_node, route, points, .required = true),
    FIELD("speed", read_float, route, speed, RANGE(0, SILT_MAX_SPEED), .required = true),
    FIELD("mode", read_choice, route, mode, .words = ROUTE_MODES),
    {0},
};

// clang-format off
// The keys of a silt_body_def that is the member `def` of `owner`.
#define PROPERTY(owner, name, low, high) FIELD(#name, read_float, owner, def.name, RANGE(low, high))
#define DEFINITION_FIELDS(owner)                                                                             \
    PROPERTY(owner, radius, SILT_MIN_RADIUS, SILT_MAX_RADIUS),                                               \
    FIELD("velocity", read_vec, owner, def.velocity, WITHIN(SILT_MAX_SPEED)),                                \
    PROPERTY(owner, friction, 0, 100),                                                                       \
    PROPERTY(owner, restitution, 0, 1),                                                                      \
    PROPERTY(owner, density, 0.001, 1e6),                                                                    \
    PROPERTY(owner, angle, -1e6, 1e6),                                                                       \
    PROPERTY(owner, spin, -MAX_SPIN, MAX_SPIN),                                                      \
    PROPERTY(owner, damping, 0, 1000),                                                                       \
    PROPERTY(owner, spin_damping, 0, 1000),                                                                  \
    PROPERTY(owner, rolling_resistance, 0, 1),                                                               \
    PROPERTY(owner, gravity_scale, -100, 100),                                                               \
    FIELD("category", read_uint32, owner, def.category, ANY_BITS),                                           \
    FIELD("mask", read_uint32, owner, def.mask, ANY_BITS),                                                   \
    FIELD("type", read_choice, owner, def.type, .words = TYPES),                                             \
    FIELD("sensor", read_switch, owner, def.sensor),                                                         \
    FIELD("reports", read_choices, owner, def.reports, .words = REPORTS),                                    \
    FIELD("shooter", read_body, owner, def.shooter),                                                         \
    FIELD("box", read_int_pair, owner, box, RANGE(1, SILT_MAX_SHAPE_SIZE)),  \
    FIELD("material", read_material, owner, shape.material),  \
    PROPERTY(owner, lifetime, 0, 1e6)
// clang-format on

static const field BODY_FIELDS[] = {
    FIELD("at", read_point, body_entry, def.position, WITHIN(MAX_COORDINATE)),
    DEFINITION_FIELDS(body_entry),
    FIELD("shape", read_node, body_entry, picture),
    FIELD("color", read_colors, body_entry, colors),
    FIELD("gait", read_nested, body_entry, gait, .detail = GAIT_FIELDS),
    FIELD("route", read_nested, body_entry, route, .detail = ROUTE_FIELDS),
    FIELD("grid", read_int_pair, body_entry, grid, RANGE(1, SILT_MAX_BODIES)),
    FIELD("spacing", read_point, body_entry, spacing, WITHIN(SILT_MAX_WORLD_SIZE)),
    FIELD("jitter", read_float, body_entry, jitter, RANGE(0, SILT_MAX_WORLD_SIZE)),
    FIELD("shrink", read_float, body_entry, shrink, RANGE(0, 1)),
    {0},
};

static bool reserve_bodies(reader *in, const node *item, uint64_t added)
{
    scene *scene = in->scene;
    const uint64_t wanted = scene->body_count + added;
    if (wanted > SILT_MAX_BODIES)
        return FAIL_AT(in, item, "a scene may have at most %d bodies", SILT_MAX_BODIES);
    return reserve_items(&in->doc, &scene->bodies, &scene->body_capacity, wanted, sizeof *scene->bodies);
}

// Each body of a grid follows the route shifted by its own offset from the first body.
static bool set_route(reader *in, const route *route, silt_body body, silt_point shift)
{
    static const field POINT = {.key = "a point of route", WITHIN(MAX_COORDINATE)};
    if (!expect_kind(in, "points", route->points, NODE_LIST))
        return false;
    silt_point *points = calloc(node_child_count(route->points) + 1, sizeof *points);
    bool ok = points || FAIL_AT(in, route->points, "out of memory");
    uint32_t count = 0;
    EACH_ITEM (item, route->points) {
        silt_point point;
        ok = ok && read_point(in, &POINT, item, &point);
        if (ok)
            points[count++] = (silt_point){point.x + shift.x, point.y + shift.y};
    }
    ok = ok && expect_ok(in, route->points,
                         silt_body_set_route(in->world, body, points, count, route->speed, route->mode));
    free(points);
    return ok;
}

// A box whose sides are 0 is a circle, unless the shape has an image.
static silt_status create_body(silt_world *world, const silt_body_def *def, silt_shape_def shape,
                               const int32_t box[2], silt_body *body)
{
    if (box[0] == 0 && !shape.image)
        return silt_body_create(world, def, body);
    shape.width = box[0];
    shape.height = box[1];
    return silt_shape_create(world, def, &shape, body);
}

static bool create_grid_body(reader *in, const node *item, const body_entry *entry, int32_t column,
                             int32_t row)
{
    scene *scene = in->scene;
    const int index = (int)scene->body_count;
    const silt_point shift = {column * entry->spacing.x + entry->jitter * (2 * white_noise(index, 0) - 1),
                              row * entry->spacing.y + entry->jitter * (2 * white_noise(index, 1) - 1)};
    silt_body_def def = entry->def;
    def.position = (silt_point){def.position.x + shift.x, def.position.y + shift.y};
    const float scale = 1 - entry->shrink * white_noise(index, 2);
    const int32_t box[2] = {(int32_t)ceilf((float)entry->box[0] * scale),
                            (int32_t)ceilf((float)entry->box[1] * scale)};
    def.radius = fmaxf(def.radius * scale, SILT_MIN_RADIUS);
    def.color = sample_gradient(entry->colors.items, entry->colors.count,
                                (float)column / fmaxf((float)entry->grid[0] - 1, 1));
    def.user_data = scene_new_index(scene);
    silt_shape_def shape = entry->shape;
    if (find_value(in, item, "color"))
        shape.color = def.color;
    silt_body *body = &scene->bodies[scene->body_count++];
    return expect_ok(in, item, create_body(in->world, &def, shape, box, body)) &&
           (def.type != SILT_BODY_WALKER ||
            expect_ok(in, item, silt_walker_set_gait(in->world, *body, &entry->gait))) &&
           (!entry->route.points || set_route(in, &entry->route, *body, shift));
}

static bool check_key_suits_type(reader *in, const node *item, const char *key, uint32_t type,
                                 uint32_t wanted)
{
    const node *value = type == wanted ? NULL : find_value(in, item, key);
    return !value || FAIL_AT(in, value, "%s needs type: %s", key, TYPES[wanted]);
}

static silt_point size_of(const body_entry *entry)
{
    if (entry->shape.image)
        return (silt_point){silt_image_width(entry->shape.image), silt_image_height(entry->shape.image)};
    if (entry->box[0] > 0)
        return (silt_point){entry->box[0], entry->box[1]};
    return (silt_point){2.0 * entry->def.radius, 2.0 * entry->def.radius};
}

static bool create_grid(reader *in, const node *item, body_entry *entry)
{
    if (isnan(entry->spacing.x))
        entry->spacing = size_of(entry);
    bool ok = check_key_suits_type(in, item, "gait", entry->def.type, SILT_BODY_WALKER) &&
              check_key_suits_type(in, item, "route", entry->def.type, SILT_BODY_KINEMATIC) &&
              reserve_bodies(in, item, (uint64_t)entry->grid[0] * (uint64_t)entry->grid[1]);
    for (int32_t row = 0; ok && row < entry->grid[1]; row++)
        for (int32_t column = 0; ok && column < entry->grid[0]; column++)
            ok = create_grid_body(in, item, entry, column, row);
    return ok;
}

static bool check_outline_keys(reader *in, const node *item)
{
    const node *radius = find_value(in, item, "radius"), *box = find_value(in, item, "box");
    const node *picture = find_value(in, item, "shape"), *material = find_value(in, item, "material");
    if ((radius != NULL) + (box != NULL) + (picture != NULL) > 1)
        return FAIL_AT(in, item, "a body may have only one of radius, box and shape");
    return !material || box || picture || FAIL_AT(in, material, "material needs a box or a shape");
}

static bool create_pictures(reader *in, const node *item, body_entry entry)
{
    map map = {0};
    map_rules rules;
    bool ok = map_open(in, "shape", entry.picture, &map);
    map.stamp.material = entry.shape.material;
    entry.shape.image = map.image;
    entry.shape.stamp = &rules.stamp;
    ok = ok && map_read_rules(in, &map, &rules) && create_grid(in, item, &entry);
    map_close(&map);
    return ok;
}

bool load_bodies(reader *in, const node *value)
{
    silt_world_config config;
    if (!expect_ok(in, value, silt_world_get_config(in->world, &config, sizeof config)))
        return false;
    body_entry defaults = {.grid = {1, 1}, .spacing = {NAN, NAN}};
    silt_body_def_init(&defaults.def, sizeof defaults.def);
    silt_shape_def_init(&defaults.shape, sizeof defaults.shape);
    silt_gait_init(&defaults.gait, sizeof defaults.gait);
    defaults.def.position = (silt_point){config.width / 2.0, config.height / 2.0};
    defaults.colors = (color_list){{defaults.def.color}, 1};
    EACH_ITEM (item, value) {
        body_entry entry = defaults;
        if (!read_fields(in, "a body", BODY_FIELDS, item, &entry) || !check_outline_keys(in, item))
            return false;
        if (find_value(in, item, "density"))
            entry.shape.density = entry.def.density;
        if (!(entry.picture ? create_pictures(in, item, entry) : create_grid(in, item, &entry)))
            return false;
    }
    return true;
}

bool read_body(reader *in, const field *field, const node *value, void *member)
{
    uint32_t index;
    if (!read_index(in, field, value, "body", in->scene->body_count, &index))
        return false;
    *(silt_body *)member = in->scene->bodies[index];
    return true;
}

static silt_status spawn(scene *scene, const action *action)
{
    silt_body_def def = action->def, defaults;
    silt_shape_def shape = action->shape;
    silt_body_def_init(&defaults, sizeof defaults);
    shape.density = def.density;
    shape.color = def.color;
    def.density = def.density > 0 ? def.density : defaults.density;
    def.color = def.color == SILT_SHAPE_MATERIAL_COLOR ? defaults.color : def.color;
    def.user_data = scene_new_index(scene);
    return create_body(scene->world, &def, shape, action->box, NULL);
}

// The density and the colour start as a shape's, so that those of a box come from its material.
static void set_spawn_defaults(action *action)
{
    silt_body_def_init(&action->def, sizeof action->def);
    silt_shape_def_init(&action->shape, sizeof action->shape);
    action->def.density = action->shape.density;
    action->def.color = action->shape.color;
}

const action_kind SPAWN_ACTION = {
    spawn,
    FIELDS(FIELD("at", read_point, action, def.position, WITHIN(MAX_COORDINATE), .required = true),
           DEFINITION_FIELDS(action), FIELD("color", read_color, action, def.color)),
    .set_defaults = set_spawn_defaults};
