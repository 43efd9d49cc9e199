// The public functions of query.h that ask about one place.
#include "base/abi.h"
#include "coupling/exchange.h"
#include "terrain/contact.h"
#include "terrain/overlap.h"
#include "terrain/read.h"
#include "world/world.h"

silt_status silt_query_material(const silt_world *world, silt_point at, uint32_t *material)
{
    ENTER(world);
    REQUIRE(material);
    TRY(sl_check_in_range("at", at));
    const cell pixel = {(int32_t)floor(at.x), (int32_t)floor(at.y)};
    *material =
        box_holds(world->terrain.bounds, pixel) ? terrain_pixel(&world->terrain, pixel).material : SILT_AIR;
    return SILT_OK;
}

silt_status silt_query_depth(const silt_world *world, silt_body body, float *depth)
{
    ENTER(world);
    REQUIRE(depth);
    uint32_t slot, material;
    TRY(sl_find_body(world, body, &slot));
    *depth = sl_measure_depth(&world->coupling, bodies_at(&world->bodies, slot), &material);
    return SILT_OK;
}

silt_status silt_query_pushes(const silt_world *world, silt_point center, float radius, silt_push *pushes,
                              size_t stride, uint32_t capacity, uint32_t *count)
{
    ENTER(world);
    TRY(sl_check_in_range("center", center));
    TRY(sl_check_range("radius", radius, 0, SILT_MAX_RADIUS));
    const terrain *terrain = &world->terrain;
    const position at = position_from_point(center);
    push_vector found[MAX_PUSHES];
    silt_push known[SILT_MAX_PUSHES];
    const bool buried = terrain_has(terrain, MASK_SOLID, position_pixel(at));
    const uint32_t total = buried ? 0 : sl_terrain_push_vectors(terrain, at, radius, CONTACT_MARGIN, found);
    for (uint32_t i = 0; i < total; i++)
        known[i] =
            (silt_push){found[i].normal, found[i].separation, terrain_surface(terrain, found[i].pixel)};
    return sl_records_out(pushes, stride, capacity, count, known, sizeof *known, total);
}

// A free place. Each row is searched outward to both sides, passing at once over all that one obstacle
// blocks.

typedef struct placing {
    const silt_world *world;
    position start;
    float radius;
    uint32_t mask;
    int32_t limit; // the square of the range, or of the distance to the best place so far
    bool found;
    cell best; // from `start`

    position tried;
    int32_t side;
    float blocked; // px from the place tried, toward `side`
} placing;

static void block_by(placing *placing, vec offset, float reach)
{
    const float half_chord = sqrtf(max_f(square(reach) - square(offset.y), 0));
    placing->blocked = offset.x * (float)placing->side + half_chord;
}

static bool leaves_room(void *context, const body *body)
{
    placing *placing = context;
    const vec offset = position_sub(body->at, placing->tried);
    const float reach = placing->radius + body->radius;
    if (!(body->category & placing->mask) || vec_dot(offset, offset) >= square(reach))
        return true;
    block_by(placing, offset, reach);
    return false;
}

static bool is_free(placing *placing)
{
    const terrain *terrain = &placing->world->terrain;
    cell pixel = position_pixel(placing->tried);
    if (terrain_has(terrain, MASK_SOLID, pixel)) {
        const uint64_t open =
            ~terrain_bits(terrain, MASK_SOLID, pixel.x - (placing->side < 0 ? 63 : 0), pixel.y);
        placing->blocked = (float)(!open               ? 64
                                   : placing->side < 0 ? 63 - highest_bit(open)
                                                       : lowest_bit(open));
        return false;
    }
    if (!sl_terrain_overlaps(terrain, MASK_SOLID, placing->tried, placing->radius, &pixel))
        return sl_bodies_visit(&placing->world->bodies, box_around(placing->tried, placing->radius),
                               leaves_room, placing);
    block_by(placing, position_sub(pixel_center(pixel), placing->tried), placing->radius);
    return false;
}

static void keep_if_better(placing *placing, cell offset)
{
    const int32_t distance = offset.x * offset.x + offset.y * offset.y;
    const cell best = placing->best;
    if (placing->found && distance == placing->limit &&
        (offset.y == best.y ? offset.x > best.x : offset.y > best.y))
        return;
    placing->limit = distance;
    placing->best = offset;
    placing->found = true;
}

static void search_side(placing *placing, int32_t row, int32_t side)
{
    placing->side = side;
    for (int32_t x = 0; x * x + row * row <= placing->limit;
         x += side * max_i((int32_t)placing->blocked, 1)) {
        placing->tried = position_add(placing->start, (vec){(float)x, (float)row});
        placing->blocked = 0;
        if (box_holds(placing->world->terrain.bounds, position_pixel(placing->tried)) && is_free(placing)) {
            keep_if_better(placing, (cell){x, row});
            return;
        }
    }
}

silt_status silt_query_free_place(const silt_world *world, silt_point at, float radius, float range,
                                  uint32_t mask, silt_point *place, bool *found)
{
    ENTER(world);
    REQUIRE(place);
    REQUIRE(found);
    TRY(sl_check_in_range("at", at));
    TRY(sl_check_range("radius", radius, SILT_MIN_RADIUS, SILT_MAX_RADIUS));
    TRY(sl_check_range("range", range, 0, SILT_MAX_PLACE_RANGE));
    placing placing = {.world = world,
                       .start = position_from_point(at),
                       .radius = radius,
                       .mask = mask,
                       .limit = (int32_t)((double)range * (double)range)};
    for (int32_t row = 0; row * row <= placing.limit; row = row < 0 ? -row : -row - 1) {
        search_side(&placing, row, -1);
        search_side(&placing, row, 1);
    }
    *found = placing.found;
    *place = (silt_point){at.x + placing.best.x, at.y + placing.best.y};
    return SILT_OK;
}
