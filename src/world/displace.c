// Bodies among loose pixels: where pixels may not go, and what becomes of those that a body runs into.
#include "base/random.h"
#include "terrain/edit.h"
#include "world/world.h"

// Pixels keep this far outside a body, and are moved out once they are as far inside it, in px. The gap keeps
// sand that closes around a body from pushing it.
static const float SKIN = 0.5F;

enum {
    HIGHEST_LIFT = 4096, // px: how far a displaced pixel looks upward for room
    WIDEST_SEARCH = 16   // px: and how far to each side
};

static disc body_disc(const body *body, float skin)
{
    return (disc){position_to_point(body->at), body->radius + skin};
}

typedef struct marking {
    box pixels;
    uint64_t *rows;
} marking;

static bool mark_body(void *context, const body *body)
{
    const marking *marking = context;
    const disc disc = body_disc(body, SKIN);
    const box part = box_intersect(sl_disc_bounds(disc), marking->pixels);
    for (int32_t y = part.y0; y < part.y1; y++) {
        const box row = sl_disc_row(disc, y);
        marking->rows[y - marking->pixels.y0] |=
            bit_span(row.x0 - marking->pixels.x0, row.x1 - marking->pixels.x0);
    }
    return true;
}

void sl_mark_cover(const void *context, cell tile, uint64_t bodies[TILE], uint64_t wet[TILE])
{
    const silt_world *world = context;
    sl_particles_mark_wet(&world->particles, tile, wet);
    marking marking = {.pixels = tile_pixels(tile)};
    marking.rows = bodies;
    sl_bodies_visit(&world->bodies, box_grow(marking.pixels, 1), mark_body, &marking);
}

static bool misses_pixel(void *pixel, const body *body)
{
    const vec offset = position_sub(pixel_center(*(const cell *)pixel), body->at);
    return vec_dot(offset, offset) > square(body->radius + SKIN);
}

static bool has_room(const silt_world *world, cell at)
{
    return terrain_pixel(&world->terrain, at).material == SILT_AIR &&
           sl_bodies_visit(&world->bodies, box_grow(cell_box(at), 1), misses_pixel, &at);
}

static bool is_wall(const terrain *terrain, cell at)
{
    return !box_holds(terrain->bounds, at) ||
           terrain->materials.kinds[terrain_pixel(terrain, at).material] == SILT_KIND_SOLID;
}

// Looks for air that a pixel can reach without crossing a wall: along its row out of the body, and then up.
static bool find_room(const silt_world *world, const body *body, cell from, int32_t side, cell *room)
{
    const terrain *terrain = &world->terrain;
    const box inside = sl_disc_row(body_disc(body, SKIN), from.y);
    const int32_t spread = (int32_t)(random_at(world->step, from.x, from.y) % WIDEST_SEARCH);
    cell at = from;
    for (int32_t past = 0; past <= spread && !is_wall(terrain, (cell){at.x + side, at.y});) {
        at.x += side;
        past += !box_holds(inside, at);
        if (past > 0 && has_room(world, at)) {
            *room = at;
            return true;
        }
    }
    for (at.y--; from.y - at.y < HIGHEST_LIFT && !is_wall(terrain, at); at.y--) {
        if (has_room(world, at)) {
            *room = at;
            return true;
        }
    }
    return false;
}

// With no room in reach the pixel stays, and is tried again while the body moves.
static void evict(silt_world *world, const body *body, cell from)
{
    terrain *terrain = &world->terrain;
    const int32_t side = position_sub(pixel_center(from), body->at).x < 0 ? -1 : 1;
    cell room;
    if (!find_room(world, body, from, side, &room) && !find_room(world, body, from, -side, &room))
        return;
    if (sl_terrain_make_writable(terrain, from) &&
        sl_terrain_set(terrain, room, terrain_pixel(terrain, from)))
        sl_terrain_set(terrain, from, (pixel){0, SILT_AIR});
}

void sl_displace_pixels(silt_world *world, const body *body)
{
    terrain *terrain = &world->terrain;
    const float stride = min_f(max_f(fabsf(body->moved.x), fabsf(body->moved.y)), TILE);
    sl_terrain_stir(terrain, box_around(body->at, body->radius + stride + 1));

    // Resting powder bears a body, and a little overlap is how it does so. It gives way only deeper in.
    const disc inner = body_disc(body, -SKIN), core = body_disc(body, -min_f(body->radius / 2, 3 * SKIN));
    const box bounds = box_intersect(sl_disc_bounds(inner), terrain->bounds);
    for (int32_t y = bounds.y0; y < bounds.y1; y++) {
        const box row = sl_disc_row(inner, y), deep = sl_disc_row(core, y);
        for (int32_t x = row.x0; x < row.x1; x += TILE) {
            const uint64_t loose = terrain_bits(terrain, MASK_LOOSE, x, y) & bit_span(0, row.x1 - x);
            if (!loose)
                continue;
            const uint64_t bearing =
                terrain_bits(terrain, MASK_SOLID, x, y) & ~bit_span(deep.x0 - x, deep.x1 - x);
            EACH_BIT (i, loose & ~bearing)
                evict(world, body, (cell){x + i, y});
        }
    }
}
