// Searches each row outward to both sides, skipping at once over all the places that one obstacle blocks.
#include "world/free_place.h"

#include "bodies/query/overlap.h"
#include "bodies/query/shape_distance.h"
#include "terrain/overlap.h"
#include "terrain/read.h"

typedef struct place_search {
    const silt_world *world;
    position start;
    float radius;
    uint32_t mask;
    int32_t limit; // The squared distance to the best place so far, or at first the squared range.
    bool found;
    cell best; // The best place so far, relative to `start`.

    position tried; // The place being tested.
    int32_t side;   // The direction of the search along its row: -1 or 1.
    float blocked;  // How many px from `tried` on are known to be blocked, in that direction.
} place_search;

// Records how far along the row an obstacle at `offset` blocks the places within `reach` px of it.
static void block_by(place_search *search, vec offset, float reach)
{
    const float half_chord = sqrtf(max_f(square(reach) - square(offset.y), 0));
    search->blocked = offset.x * (float)search->side + half_chord;
}

static bool shape_leaves_room(place_search *search, const body *body)
{
    const pose pose = pose_of(&search->world->bodies, body);
    const vec center = world_to_picture(&pose, search->tried);
    shape_point nearest;
    if (!sl_shape_nearest(pose.shape, center, search->radius, &nearest) || nearest.distance == search->radius)
        return true;
    block_by(search, vec_rotate(vec_sub(nearest.at, center), pose.turn), search->radius);
    return false;
}

static bool leaves_room(void *context, const body *body)
{
    place_search *search = context;
    const vec offset = position_sub(body->at, search->tried);
    const float reach = search->radius + body->radius;
    if (!(body->category & search->mask) || vec_dot(offset, offset) >= square(reach))
        return true;
    if (body->flags & BODY_SHAPE)
        return shape_leaves_room(search, body);
    block_by(search, offset, reach);
    return false;
}

// Counts the solid pixels in a row from `first` on, in the direction `side`, up to the 64 in one mask.
static int32_t solid_run_length(const terrain *terrain, cell first, int32_t side)
{
    const int32_t left = side < 0 ? first.x - (TILE - 1) : first.x;
    const uint64_t open = ~terrain_bits(terrain, MASK_SOLID, left, first.y);
    if (!open)
        return TILE;
    return side < 0 ? TILE - 1 - highest_bit(open) : lowest_bit(open);
}

static bool is_free(place_search *search)
{
    const terrain *terrain = &search->world->terrain;
    cell pixel = position_pixel(search->tried);
    if (terrain_has(terrain, MASK_SOLID, pixel)) {
        search->blocked = (float)solid_run_length(terrain, pixel, search->side);
        return false;
    }
    if (!sl_terrain_overlaps(terrain, MASK_SOLID, search->tried, search->radius, &pixel))
        return sl_bodies_visit(&search->world->bodies, box_around(search->tried, search->radius), leaves_room,
                               search);
    block_by(search, position_sub(pixel_center(pixel), search->tried), search->radius);
    return false;
}

static void keep_if_better(place_search *search, cell offset)
{
    const int32_t distance = offset.x * offset.x + offset.y * offset.y;
    const cell best = search->best;
    const bool loses_tie = offset.y > best.y || (offset.y == best.y && offset.x > best.x);
    if (search->found && distance == search->limit && loses_tie)
        return;
    search->limit = distance;
    search->best = offset;
    search->found = true;
}

static void search_side(place_search *search, int32_t row, int32_t side)
{
    search->side = side;
    for (int32_t x = 0; x * x + row * row <= search->limit; x += side * max_i((int32_t)search->blocked, 1)) {
        search->tried = position_add(search->start, (vec){(float)x, (float)row});
        search->blocked = 0;
        if (box_holds(search->world->terrain.bounds, position_pixel(search->tried)) && is_free(search)) {
            keep_if_better(search, (cell){x, row});
            return;
        }
    }
}

bool sl_world_find_free_place(const silt_world *world, position start, float radius, float range,
                              uint32_t mask, cell *offset)
{
    place_search search = {.world = world,
                           .start = start,
                           .radius = radius,
                           .mask = mask,
                           .limit = (int32_t)((double)range * (double)range)};
    // The rows are taken in the order 0, -1, 1, -2, 2 and so on.
    for (int32_t row = 0; row * row <= search.limit; row = row < 0 ? -row : -row - 1) {
        search_side(&search, row, -1);
        search_side(&search, row, 1);
    }
    *offset = search.best;
    return search.found;
}
