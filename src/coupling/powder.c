#include "coupling/powder.h"

#include "bodies/actors/wading.h"
#include "bodies/contacts/resistance.h"
#include "bodies/joints/measure.h"
#include "bodies/solver/lingering.h"

// The stress that powder bears, in units of the weight of what lies over it, against a push that is downward,
// sideways and upward. These are about the bearing capacity factor and the passive earth pressure coefficient
// of dry sand, and the weight itself.
static const float BEARING_STRENGTH = 40, LATERAL_STRENGTH = 3, UPLIFT_STRENGTH = 1;
// The fraction of a body's speed that the grains which it displaces leave with.
static const float MOMENTUM_TRANSFER = 0.25F;
// In px/s. A body that is ploughing goes on doing so until it is slower than this, and the powder then sets.
static const float MIN_PLOUGH_SPEED = 2;
// In px. The powder is in the way if the body would come within the first of these, and its strength is then
// measured to the second. A single row of grains would be too coarse a measure.
static const float TOUCH_DISTANCE = 0.75F, PROBE_DISTANCE = 1.75F;
// Friction of the walls carries the rest of a deep column's weight (Janssen's effect), so only this many
// times the body's width of it rests on the body.
static const float MAX_LOAD_HEIGHT = 2;
// The cosine of the angle within which two directions count as alike.
static const float ALIKE = 0.7F;
// In px. Powder that is this close to the level of a shape's lowest point is the ground that it slides on.
static const float SOLE_HEIGHT = 1;

enum {
    RIDING_ROWS = 3, // of the powder on a shape, which covers what its contacts can reach
    MAX_DEPTH = 256, // px: powder is no stronger below this
    MAX_POSES = 64   // at which a fast body's path is probed
};

static inline uint64_t resting_powder(column_reader *column, int32_t y)
{
    return column_word(column, MASK_LOOSE, y) & column_word(column, MASK_SOLID, y);
}

static float density_at(const terrain *terrain, cell at)
{
    return terrain->materials.defs[terrain_pixel(terrain, at).material].density;
}

// Weight

// Follows the columns that stand on the body upward, in one column of tiles.
static void add_load(const terrain *terrain, const footprint *body, int32_t tile_x, powder_load *load)
{
    const box bounds = footprint_bounds(body);
    const int32_t top = bounds.y0 - (int32_t)(MAX_LOAD_HEIGHT * footprint_width(body, (vec){1, 0})),
                  left = tile_x * TILE;
    const float first_x = position_sub(pixel_center((cell){left, bounds.y0}), body->pose.at).x;
    column_reader column = make_column_reader(terrain, tile_x);
    uint64_t standing = 0, under = 0, over = resting_powder(&column, bounds.y1 - 1);
    const uint64_t columns = bit_span(bounds.x0 - left, bounds.x1 - left);
    for (int32_t y = bounds.y1 - 1; y >= top && (y >= bounds.y0 || standing); y--) {
        const uint64_t powder = over;
        over = resting_powder(&column, y - 1);
        const bool needs_mask = y >= bounds.y0 && ((under | standing) & powder) | (over & columns);
        const uint64_t skin = needs_mask ? footprint_bits(body, LAYER_SKIN, left, y) : 0;
        standing = (standing | under) & powder & ~skin;
        under = skin;
        if (!standing)
            continue;
        const float density = density_at(terrain, (cell){left + lowest_bit(standing), y});
        load->pixels += (float)count_bits(standing);
        load->mass += (float)count_bits(standing) * density;
        EACH_BIT (x, body_has_corners(body->body) ? standing : 0)
            load->moment += (first_x + (float)x) * density;
    }
}

powder_load sl_powder_load(const terrain *terrain, const footprint *body)
{
    const box tiles = tiles_of(footprint_bounds(body));
    powder_load load = {0};
    for (int32_t tile_x = tiles.x0; tile_x < tiles.x1; tile_x++)
        add_load(terrain, body, tile_x, &load);
    return load;
}

bool sl_list_riding_grains(const terrain *terrain, const footprint *body, grain_rows *loosened)
{
    const box bounds = box_intersect(box_grow(footprint_bounds(body), RIDING_ROWS), terrain->bounds);
    for (int32_t left = bounds.x0 & -TILE; left < bounds.x1; left += TILE) {
        uint64_t layers[RIDING_ROWS] = {0}; // the columns that stand on the body, by their height so far
        column_reader column = make_column_reader(terrain, left >> TILE_SHIFT);
        for (int32_t y = bounds.y1 - 2; y >= bounds.y0; y--) {
            const uint64_t powder = resting_powder(&column, y);
            uint64_t riding = 0;
            for (int32_t height = RIDING_ROWS - 1; height > 0; height--) {
                layers[height] = layers[height - 1] & powder;
                riding |= layers[height];
            }
            layers[0] = powder ? powder & footprint_bits(body, LAYER_SKIN, left, y + 1) &
                                     ~footprint_bits(body, LAYER_SKIN, left, y)
                               : 0;
            riding |= layers[0];
            if (riding && !ARRAY_PUSH(terrain->heap, *loosened, (grain_row){{left, y}, riding, 0}))
                return false;
        }
    }
    return true;
}

// Strength

// A body's path through the coming step, and the grains that lie in it.
typedef struct probe {
    const terrain *terrain;
    const footprint *body;
    vec direction;
    bool fast;               // enough for a grain that it only grazes to stop it
    int32_t first_free_row;  // grains from this row down are ground for a walker to step on
    int32_t first_floor_row; // and from this row down they bear the body
    grain_rows *rows;
    uint32_t first_row; // of its own among those
    bool failed;
} probe;

typedef struct pose_result {
    bool meets_powder, meets_wall;
} pose_result;

static bool crosses_edge(const terrain *terrain, const footprint *pose)
{
    const box all = footprint_bounds(pose), world = terrain->enclosure;
    if (all.x0 >= world.x0 && all.y0 >= world.y0 && all.x1 <= world.x1 && all.y1 <= world.y1)
        return false;
    for (int32_t y = all.y0; y < all.y1; y++) {
        for (int32_t x = all.x0; x < all.x1; x += TILE) {
            const uint64_t inside = y >= world.y0 && y < world.y1 ? bit_span(world.x0 - x, world.x1 - x) : 0;
            if (~inside & footprint_bits(pose, LAYER_EXACT, x, y))
                return true;
        }
    }
    return false;
}

// Lists the grains of one row of a tile that are within the body at a pose, and were not at the `earlier`
// one.
static void probe_row(probe *probe, const footprint *pose, const footprint *earlier, cell first,
                      uint64_t solid, uint64_t powder, pose_result *result)
{
    const footprint_row row = footprint_row_at(pose, LAYER_EXACT, first.x, first.y);
    result->meets_wall |= (solid & ~powder & row.layers[LAYER_EXACT]) != 0;
    if (!(powder & row.layers[LAYER_HALO]))
        return;
    // Every grain that could make a contact is loosened, or two that graze the body would wedge it. Only the
    // ground that it runs on is spared.
    const bool ground = first.y >= probe->first_floor_row;
    const footprint_layer loosened = ground ? LAYER_EXACT : LAYER_HALO,
                          struck = ground ? LAYER_EXACT : LAYER_SKIN;
    const uint64_t fresh = powder & ~(earlier ? footprint_bits(earlier, struck, first.x, first.y) : 0);
    const grain_row grains = {first, fresh & row.layers[loosened], fresh & row.layers[struck]};
    result->meets_powder |= (powder & row.layers[probe->fast ? loosened : LAYER_EXACT]) != 0;
    if (grains.grains)
        probe->failed |= !ARRAY_PUSH(probe->terrain->heap, *probe->rows, grains);
}

// The same for all rows, with the body at one offset and at the one before, which may be null.
static pose_result probe_pose(probe *probe, vec offset, const vec *earlier)
{
    const terrain *terrain = probe->terrain;
    footprint pose = footprint_moved(probe->body, offset);
    footprint known = footprint_moved(probe->body, earlier ? *earlier : offset);
    row_cache caches[2];
    footprint_use_cache(&pose, &caches[0]);
    footprint_use_cache(&known, &caches[1]);
    const box bounds = box_intersect(footprint_bounds(&pose), terrain->bounds);
    pose_result result = {.meets_wall = terrain->walled && crosses_edge(terrain, &pose)};
    const int32_t end = min_i(bounds.y1, probe->first_free_row);
    for (int32_t left = bounds.x0 & -TILE; left < bounds.x1; left += TILE) {
        column_reader column = make_column_reader(terrain, left >> TILE_SHIFT);
        const uint64_t columns = bit_span(bounds.x0 - left, bounds.x1 - left);
        for (int32_t y = bounds.y0; y < end; y++) {
            const uint64_t solid = column_word(&column, MASK_SOLID, y) & columns;
            if (solid)
                probe_row(probe, &pose, earlier ? &known : NULL, (cell){left, y}, solid,
                          solid & column_word(&column, MASK_LOOSE, y), &result);
        }
    }
    return result;
}

// Lists the grains along `travel` px of the path, up to any wall. It returns false if the body touches none.
static bool probe_path(probe *probe, float travel, float climb, bool *meets_wall)
{
    const float reach = travel + TOUCH_DISTANCE;
    const int32_t poses =
        min_i(1 + (int32_t)(4 * reach / max_f(footprint_width(probe->body, probe->direction), 1)), MAX_POSES);
    vec offset = {0, 0};
    bool touches = false;
    *meets_wall = false;
    for (int32_t i = 1; i <= poses && !*meets_wall; i++) {
        const vec earlier = offset;
        offset = vec_scale(probe->direction, reach * (float)i / (float)poses);
        const pose_result result = probe_pose(probe, offset, i > 1 ? &earlier : NULL);
        touches |= result.meets_powder;
        *meets_wall |= result.meets_wall;
    }
    // A walker needs room over its head for stepping up.
    if (climb > 0)
        touches |= probe_pose(probe, vec_add(offset, (vec){0, -climb}), &offset).meets_powder;
    if (touches && !*meets_wall)
        probe_pose(probe, vec_scale(probe->direction, travel + PROBE_DISTANCE), &offset);
    return touches;
}

// How many px of resting powder there are from a pixel up, with itself.
static int32_t depth_at(const terrain *terrain, cell at)
{
    column_reader column = make_column_reader(terrain, at.x >> TILE_SHIFT);
    int32_t depth = 0;
    while (depth < MAX_DEPTH && resting_powder(&column, at.y - depth) >> (at.x & (TILE - 1)) & 1)
        depth++;
    return depth;
}

// The y of the powder's surface over the grains in the way. It is measured over the highest of them, and also
// a little further from the body, clear of the gap that it leaves around itself.
static int32_t find_surface(const probe *probe)
{
    const grain_row *highest = &probe->rows->at[probe->first_row];
    for (const grain_row *row = highest; row < ARRAY_END(*probe->rows); row++)
        highest = row->first.y < highest->first.y ? row : highest;
    int32_t depth = 0;
    const int32_t ends[2] = {lowest_bit(highest->grains), highest_bit(highest->grains)};
    for (int end = 0; end < 2; end++) {
        const cell at = {highest->first.x + ends[end], highest->first.y};
        const int32_t away = footprint_normal(probe->body, at).x < 0 ? -2 : 2;
        depth = max_i(
            depth, max_i(depth_at(probe->terrain, at), depth_at(probe->terrain, (cell){at.x + away, at.y})));
    }
    return highest->first.y + 1 - depth;
}

// Sums over the grains in the way.
typedef struct grain_sums {
    vec normal;     // of the body's surface toward them
    float strength; // their stresses, for a gravity of 1 px/s^2
    float mass, friction;
    // Their stresses times their offsets from the body's centre, and times the squares of those across its
    // path.
    vec moment;
    float spread;
} grain_sums;

static float strength_toward(vec normal)
{
    const float extreme = normal.y > 0 ? BEARING_STRENGTH : UPLIFT_STRENGTH;
    return LATERAL_STRENGTH + (extreme - LATERAL_STRENGTH) * square(normal.y);
}

static grain_sums sum_grains(const probe *probe)
{
    const int32_t surface = find_surface(probe);
    const float reach = footprint_reach(probe->body, probe->direction);
    grain_sums sums = {0};
    for (uint32_t i = probe->first_row; i < probe->rows->count; i++) {
        const grain_row row = probe->rows->at[i];
        const float depth = (float)min_i(row.first.y + 1 - surface, MAX_DEPTH);
        EACH_BIT (x, row.struck) {
            const cell at = {row.first.x + x, row.first.y};
            const silt_material *material =
                &probe->terrain->materials.defs[terrain_pixel(probe->terrain, at).material];
            // The part of the surface that will meet the grain is the one in line with it.
            const vec offset = position_sub(pixel_center(at), probe->body->pose.at);
            const float beyond = max_f(vec_dot(offset, probe->direction) - reach, 0);
            const footprint meeting = footprint_moved(probe->body, vec_scale(probe->direction, beyond));
            const vec normal = footprint_normal(&meeting, at);
            sums.normal = vec_add_scaled(sums.normal, normal, depth);
            const float strength = material->density * depth * strength_toward(normal);
            sums.strength += strength;
            sums.moment =
                vec_add_scaled(sums.moment, vec_add_scaled(offset, probe->direction, -beyond), strength);
            sums.spread += strength * square(vec_cross(probe->direction, offset));
            sums.mass += material->density;
            sums.friction = max_f(sums.friction, material->friction);
        }
    }
    return sums;
}

// Two points, a standard deviation to each side of the centre of pressure, resist a turn as the grains do.
static void place_resistance(const grain_sums *sums, vec direction, resistance *resistance)
{
    if (sums->strength <= 0)
        return;
    const vec center = vec_scale(sums->moment, 1 / sums->strength);
    const float deviation =
        sqrtf(max_f(sums->spread / sums->strength - square(vec_cross(direction, center)), 0));
    for (int side = 0; side < 2; side++)
        resistance->arms[side] = vec_add_scaled(center, vec_perp(direction), side ? deviation : -deviation);
}

static bool gives_way(const coupling *coupling, const step_rules *rules, probe *probe, resistance *resistance)
{
    const body *body = probe->body->body;
    if (sl_is_dozing(coupling->bodies, body, rules->step))
        return false;
    const body_intent intent = sl_body_intent(coupling->bodies, body, rules);
    const terrain_load load = sl_terrain_load(coupling->bodies, body, rules);
    // The force that would stop it within the step, and that with which it pressed on the ground in the last.
    const vec momentum = vec_scale(intent.velocity, sl_jointed_mass(coupling->bodies, body) / rules->seconds);
    const vec pressed = intent.on_foot ? (vec){0, 0} : load.force;
    const float travel = vec_length(intent.velocity) * rules->seconds;
    const bool moving = vec_length(intent.velocity) > MIN_PLOUGH_SPEED;
    probe->fast = travel > CONTACT_MARGIN;
    probe->direction = vec_unit_or(moving ? intent.velocity : pressed, (vec){0, 0});
    probe->first_free_row =
        intent.on_foot ? position_pixel(position_add(body->at, (vec){0, intent.ankle})).y : INT32_MAX;
    const float bottom = footprint_reach(probe->body, (vec){0, 1});
    const float floor = max_f(ALIKE * bottom, body_has_corners(body) ? bottom - SOLE_HEIGHT : 0);
    probe->first_floor_row =
        probe->direction.y > ALIKE ? INT32_MAX : position_pixel(position_add(body->at, (vec){0, floor})).y;
    bool meets_wall;
    if ((probe->direction.x == 0 && probe->direction.y == 0) ||
        !probe_path(probe, travel, intent.on_foot ? min_f(intent.step, 1 + 2 * travel) : 0, &meets_wall) ||
        probe->failed)
        return false;

    const grain_sums sums = sum_grains(probe);
    const vec direction = intent.on_foot ? probe->direction : vec_unit_or(sums.normal, probe->direction);
    const float ease = direction.y < ALIKE ? intent.wading : 1, speed = vec_dot(intent.velocity, direction);
    if (ease == 0)
        return false;
    const float force =
        (sums.strength * max_f(rules->gravity.y, 0) + MOMENTUM_TRANSFER * sums.mass * square(speed)) /
        (travel + PROBE_DISTANCE - 0.5F) / ease;
    *resistance = (struct resistance){
        .slot = body->slot, .direction = direction, .max_force = max_f(force, 1), .friction = sums.friction};
    place_resistance(&sums, probe->direction, resistance);
    // Where a wall shares the load, there is no telling how much of it the powder bears.
    const float push = vec_dot(momentum, direction) + (meets_wall ? 0 : vec_dot(pressed, direction));
    return push > force || (load.yielding && vec_dot(body->velocity, direction) > MIN_PLOUGH_SPEED);
}

powder_verdict sl_press_on_powder(const coupling *coupling, const step_rules *rules, const footprint *body,
                                  resistance *resistance, grain_rows *loosened)
{
    probe probe = {
        .terrain = coupling->terrain, .body = body, .rows = loosened, .first_row = loosened->count};
    if (gives_way(coupling, rules, &probe, resistance))
        return POWDER_YIELDS;
    loosened->count = probe.first_row;
    return probe.failed ? POWDER_NO_MEMORY : POWDER_HOLDS;
}

bool sl_loosen_grains(write_batch *batch, const grain_rows *rows)
{
    for (const grain_row *row = rows->at; row < ARRAY_END(*rows); row++) {
        batch_tile *open = sl_batch_open(batch, tile_of(row->first));
        if (!open)
            return false;
        EACH_BIT (x, row->grains) {
            pixel grain = page_pixel(open->tile->page, x, row->first.y & (TILE - 1));
            grain.packed_color = packed_with_state(grain.packed_color, 1);
            batch_tile_set(open, &batch->terrain->materials, (cell){row->first.x + x, row->first.y}, grain);
        }
    }
    return true;
}
