// Bodies among loose pixels: where pixels may not go, and what becomes of those that a body runs into.
#include "base/random.h"
#include "coupling/exchange.h"
#include "terrain/disc.h"
#include "terrain/edit.h"

static const float LARGEST_PEBBLE = 10; // px: the radius up to which liquid always drips past a body
static const float DENT_SPEED = 110;    // px/s; a slower body only rests on powder
// A grain that is shoved aside shoves others, so it slows a body as if it weighed this many times as much.
static const float DENT_INERTIA = 3;
// Steps that the dent is made ahead. With only one, the body could reach its end and be stopped there.
static const float DENT_LEAD = 1.75F;

enum {
    HIGHEST_LIFT = 4096, // px: how far a displaced pixel looks upward for room
    WIDEST_SEARCH = 16,  // px: and how far to each side
    MAX_FAILURES = 24,   // of such searches for one body in a step, since each is long
    LONGEST_DRIP = 40,   // px
    DRIPS = 6            // tried for a body in a step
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
    // A skin would take most of the room that liquid has between small bodies.
    const disc disc = body_disc(body, body->flags & BODY_AFLOAT ? 0 : BODY_SKIN);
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
    const coupling *coupling = context;
    sl_particles_mark_wet(coupling->particles, tile, wet);
    marking marking = {.pixels = tile_pixels(tile)};
    marking.rows = bodies;
    sl_bodies_visit(coupling->bodies, box_grow(marking.pixels, 1), mark_body, &marking);
}

// The body need not be where the world has it.
static bool has_room_beside(const coupling *coupling, const body *body, cover_search *search, cell at)
{
    return !body_covers(body, at, search->skin) && is_vacant(coupling->terrain, at) &&
           sl_is_uncovered(coupling, search, at);
}

static bool is_wall(const terrain *terrain, cell at)
{
    return kind_at(terrain, at) == SILT_KIND_SOLID;
}

// Looks for air that a pixel can reach without crossing a wall: along its row to beside the body, and then
// up.
static bool find_room(const coupling *coupling, const body *body, cell from, int32_t side, cell *room)
{
    const terrain *terrain = coupling->terrain;
    const box inside = sl_disc_bounds(body_disc(body, BODY_SKIN));
    cover_search search = {.skin = terrain_has(terrain, MASK_LIQUID, from) ? 0 : BODY_SKIN};
    const int32_t spread = (int32_t)(random_at(*coupling->step, from.x, from.y) % WIDEST_SEARCH);
    cell at = from;
    for (int32_t past = 0; past <= spread && !is_wall(terrain, (cell){at.x + side, at.y});) {
        at.x += side;
        past += at.x < inside.x0 || at.x >= inside.x1;
        if (has_room_beside(coupling, body, &search, at)) {
            *room = at;
            return true;
        }
    }
    for (at.y--; from.y - at.y < HIGHEST_LIFT && !is_wall(terrain, at); at.y--) {
        if (has_room_beside(coupling, body, &search, at)) {
            *room = at;
            return true;
        }
    }
    return false;
}

// Liquid in front of a body flows around it, into the space that it has just left.
static bool find_wake(const coupling *coupling, const body *body, cell from, cell *room)
{
    const vec back = vec_unit_or(vec_scale(body->moved, -1), (vec){0, 0}),
              offset = position_sub(pixel_center(from), body->at);
    const float across = vec_dot(offset, vec_perp(back)), stride = vec_length(body->moved);
    if (stride == 0 || !terrain_has(coupling->terrain, MASK_LIQUID, from))
        return false;
    const float rim = sqrtf(max_f(square(body->radius + BODY_SKIN) - square(across), 0));
    for (int32_t beyond = 0; (float)beyond <= min_f(stride, TILE); beyond++) {
        *room =
            position_pixel(position_add(body->at, vec_add(vec_scale(vec_perp(back), across),
                                                          vec_scale(back, rim + (float)beyond + BODY_SKIN))));
        if (is_wall(coupling->terrain, *room))
            return false;
        // Over the surface there is no wake to fill.
        if (sl_has_room(coupling, *room) &&
            terrain_bits(coupling->terrain, MASK_LIQUID, room->x - 2, room->y) & bit_span(0, 5))
            return !sl_terrain_may_have(coupling->terrain, 1 << MASK_SOLID,
                                        box_union(cell_box(from), cell_box(*room))) ||
                   sl_way_is_clear(coupling->terrain, from, *room, SILT_AIR);
    }
    return false;
}

// A large body that touches the terrain may be a plug.
static bool lets_drip(const coupling *coupling, const body *body)
{
    return body->inverse_mass > 0 && coupling->config->gravity.y > 0 &&
           (body->radius <= LARGEST_PEBBLE ||
            !sl_terrain_may_have(coupling->terrain, 1 << MASK_SOLID, box_around(body->at, body->radius + 1)));
}

// Looks along a random downward line from a pixel of liquid, past bodies and other liquid.
static bool find_room_below(const coupling *coupling, const body *body, cell from, cell *room)
{
    const terrain *terrain = coupling->terrain;
    const uint64_t random = random_at(~*coupling->step, from.x, from.y);
    const int32_t side = random & 1 ? 1 : -1, run = (1 << (random >> 1 & 3)) / 2 + 1;
    cover_search search = {0};
    *room = from;
    for (int32_t i = 0; i < (int32_t)(2 * body->radius) + LONGEST_DRIP; i++) {
        *room = i % run == 0 ? (cell){room->x, room->y + 1} : (cell){room->x + side, room->y};
        if (terrain_has(terrain, MASK_LIQUID, *room))
            continue;
        if (!is_vacant(terrain, *room))
            return false;
        if (has_room_beside(coupling, body, &search, *room))
            return !(sl_particles_wet_bits(coupling->particles, room->x, room->y) & 1);
    }
    return false;
}

static bool move_pixel(terrain *terrain, cell from, cell to)
{
    return sl_terrain_make_writable(terrain, from) &&
           sl_terrain_set(terrain, to, terrain_pixel(terrain, from)) &&
           sl_terrain_set(terrain, from, (pixel){0, SILT_AIR});
}

// With no room in reach the pixel stays, and is tried again while the body moves.
static bool evict(coupling *coupling, const body *body, cell from)
{
    const int32_t side = position_sub(pixel_center(from), body->at).x < 0 ? -1 : 1;
    cell room;
    const bool drips = terrain_has(coupling->terrain, MASK_LIQUID, from) && lets_drip(coupling, body);
    return ((drips && find_room_below(coupling, body, from, &room)) ||
            find_wake(coupling, body, from, &room) || find_room(coupling, body, from, side, &room) ||
            find_room(coupling, body, from, -side, &room)) &&
           move_pixel(coupling->terrain, from, room);
}

// Moves the resting powder out of a body's way, and gives its mass.
static float shove_powder(coupling *coupling, const body *body, int32_t *failures)
{
    const terrain *terrain = coupling->terrain;
    const disc disc = body_disc(body, 0);
    const box bounds = box_intersect(sl_disc_bounds(disc), terrain->bounds);
    float mass = 0;
    for (int32_t y = bounds.y0; y < bounds.y1; y++) {
        const box row = sl_disc_row(disc, y);
        for (int32_t x = row.x0; x < row.x1; x += TILE) {
            EACH_BIT (i, terrain_bits(terrain, MASK_LOOSE, x, y) & terrain_bits(terrain, MASK_SOLID, x, y) &
                             bit_span(0, row.x1 - x)) {
                const float density =
                    terrain->materials.defs[terrain_pixel(terrain, (cell){x + i, y}).material].density;
                if (*failures < MAX_FAILURES && evict(coupling, body, (cell){x + i, y}))
                    mass += density;
                else
                    ++*failures;
            }
        }
    }
    return mass;
}

// True if a body reaches well into solid pixels that are not powder.
static bool is_in_wall(const terrain *terrain, const body *body)
{
    const disc disc = body_disc(body, -min_f(body->radius / 4, 3 * BODY_SKIN));
    const box bounds = sl_disc_bounds(disc);
    for (int32_t y = bounds.y0; y < bounds.y1; y++) {
        const box row = sl_disc_row(disc, y);
        for (int32_t x = row.x0; x < row.x1; x += TILE)
            if (terrain_bits(terrain, MASK_SOLID, x, y) & ~terrain_bits(terrain, MASK_LOOSE, x, y) &
                bit_span(0, row.x1 - x))
                return true;
    }
    return is_wall(terrain, position_pixel(body->at));
}

void sl_dent_powder(coupling *coupling, uint32_t slot)
{
    body *real = bodies_at(coupling->bodies, slot);
    float speed = vec_length(real->velocity);
    if (speed <= DENT_SPEED || real->inverse_mass == 0)
        return;
    // A copy goes ahead, a pixel at a time, for as long as the body would have the speed and the time.
    body ghost = *real;
    const vec ahead = vec_scale(real->velocity, 1 / speed);
    const float first_speed = speed;
    int32_t failures = 0;
    for (float seconds = 0; seconds < DENT_LEAD * coupling->config->step_seconds && speed > DENT_SPEED &&
                            failures < MAX_FAILURES;) {
        ghost.at = position_add(ghost.at, ahead);
        if (sl_terrain_may_have(coupling->terrain, 1 << MASK_SOLID, box_around(ghost.at, ghost.radius))) {
            if (is_in_wall(coupling->terrain, &ghost))
                break;
            speed /= 1 + DENT_INERTIA * shove_powder(coupling, &ghost, &failures) * real->inverse_mass;
        }
        seconds += 1 / speed;
    }
    if (speed < first_speed)
        real->velocity = vec_scale(ahead, speed);
}

void sl_wake_pixels(coupling *coupling, const body *body)
{
    const float stride = min_f(max_f(fabsf(body->moved.x), fabsf(body->moved.y)), TILE);
    sl_terrain_wake(coupling->terrain, box_around(body->at, body->radius + stride + 1));
}

// Moves `at` on, row by row, to the next pixel that should not be inside a body. Resting powder bears a body,
// and a little overlap is how it does so, so that counts only deeper in.
static bool find_intruder(const terrain *terrain, const body *body, cell *at)
{
    const disc inner = body_disc(body, -BODY_SKIN),
               core = body_disc(body, -min_f(body->radius / 2, 3 * BODY_SKIN));
    const box bounds = box_intersect(sl_disc_bounds(inner), terrain->bounds);
    for (int32_t y = max_i(at->y, bounds.y0); y < bounds.y1; y++) {
        const box row = sl_disc_row(inner, y);
        for (int32_t x = y == at->y ? at->x + 1 : row.x0; x < row.x1; x += TILE) {
            const uint64_t loose = terrain_bits(terrain, MASK_LOOSE, x, y) & bit_span(0, row.x1 - x);
            if (!loose)
                continue;
            const box deep = sl_disc_row(core, y);
            const uint64_t intruders =
                loose & (~terrain_bits(terrain, MASK_SOLID, x, y) | bit_span(deep.x0 - x, deep.x1 - x));
            if (intruders) {
                *at = (cell){x + lowest_bit(intruders), y};
                return true;
            }
        }
    }
    return false;
}

bool sl_holds_pixels(const terrain *terrain, const body *body)
{
    return find_intruder(terrain, body, &(cell){0, -1});
}

void sl_evict_pixels(coupling *coupling, const body *body)
{
    int32_t failures = 0;
    for (cell at = {0, -1}; failures < MAX_FAILURES && find_intruder(coupling->terrain, body, &at);)
        failures += !evict(coupling, body, at);
}

void sl_drip_past(coupling *coupling, const body *body)
{
    if (!lets_drip(coupling, body))
        return;
    for (uint64_t i = 0; i < DRIPS; i++) {
        const float across = body->radius * random_signed(hash_join(*coupling->step * DRIPS + i, body->slot));
        const float rim = sqrtf(square(body->radius) - square(across));
        const cell top = position_pixel(position_add(body->at, (vec){across, -rim - 1}));
        cell room;
        if (terrain_has(coupling->terrain, MASK_LIQUID, top) &&
            !(find_room_below(coupling, body, top, &room) && move_pixel(coupling->terrain, top, room)))
            return;
    }
}
