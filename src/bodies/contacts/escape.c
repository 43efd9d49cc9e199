// A buried body looks for open space in the eight compass directions. It goes through powder and through the
// material that it is in, but any other solid is a wall. Nor does it go toward a surface that it touched
// before it was buried, since that may be of the same material.
#include "bodies/contacts/escape.h"

#include "bodies/contacts/cache.h"
#include "terrain/contact.h"
#include "terrain/read.h"

// In px: how far a buried body looks.
static const float ESCAPE_REACH = 64;

// In px/s. A buried body moves at a pixel a frame, so that it does not seem to jump.
static const float ESCAPE_SPEED = 60;

// A direction leads into a surface if its cosine with the surface's normal is below this.
static const float INTO_SURFACE = -0.1F;

// A tie goes to the first, so upward comes before sideways and downward.
static const cell DIRECTIONS[] = {{0, -1}, {-1, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {1, 1}, {0, 1}};

static bool is_surface(const cached_contact *cached)
{
    return cached->partner & TERRAIN_PARTNER && cached->partner != RESISTANCE_PARTNER;
}

void sl_keep_buried_contacts(const stepper *stepper, band *band, uint32_t index)
{
    const body_set *awake = awake_set(stepper);
    const body *body = &awake->bodies.at[index];
    for (uint32_t i = 0, kept = 0; i < body->cached_count && kept < MAX_PUSHES; i++) {
        const cached_contact *cached = &awake->contact_cache.at[body->first_cached + i];
        if (!is_surface(cached))
            continue;
        band->contacts.at[band->contacts.count++] = (contact){.a = index,
                                                              .b = band->ground,
                                                              .normal = {0, 1},
                                                              .separation = SILT_MAX_SPEED,
                                                              .impulses.partner = cached->partner};
        kept++;
    }
}

static bool is_wall(const terrain *terrain, cell pixel, uint32_t own_material)
{
    if (!terrain_has(terrain, MASK_SOLID, pixel))
        return false;
    return !box_holds(terrain->bounds, pixel) ||
           (!terrain_has(terrain, MASK_LOOSE, pixel) && terrain_surface(terrain, pixel) != own_material);
}

// The way out that is the shortest so far.
typedef struct way_out {
    float length; // px
    cell open;
} way_out;

static void try_direction(const terrain *terrain, cell from, cell direction, bool through_walls,
                          way_out *best)
{
    const uint32_t material = terrain_surface(terrain, from);
    const float stride = vec_length((vec){(float)direction.x, (float)direction.y});
    for (int32_t strides = 1; (float)strides * stride < best->length; strides++) {
        const cell next = {from.x + direction.x, from.y + direction.y};
        // A diagonal move also needs both side pixels, or it would slip through a 1-px diagonal wall.
        if (!through_walls &&
            (is_wall(terrain, (cell){next.x, from.y}, material) ||
             is_wall(terrain, (cell){from.x, next.y}, material) || is_wall(terrain, next, material)))
            return;
        if (!terrain_has(terrain, MASK_SOLID, next))
            *best = (way_out){(float)strides * stride, next};
        from = next;
    }
}

void sl_escape_terrain(const stepper *stepper, body *body)
{
    const terrain *terrain = stepper->bodies->terrain;
    const body_set *awake = awake_set(stepper);
    const cell from = position_pixel(body->at);
    body->velocity = (vec){0, 0};
    body->spin = 0;
    way_out best = {.length = ESCAPE_REACH};
    bool touched = false;
    for (size_t d = 0; d < COUNT_OF(DIRECTIONS); d++) {
        const vec heading = {(float)DIRECTIONS[d].x, (float)DIRECTIONS[d].y};
        bool allowed = true;
        for (uint32_t i = 0; i < body->cached_count; i++) {
            const cached_contact *cached = &awake->contact_cache.at[body->first_cached + i];
            touched |= is_surface(cached);
            allowed &=
                !is_surface(cached) || vec_dot(heading, partner_normal(cached->partner)) >= INTO_SURFACE;
        }
        if (allowed)
            try_direction(terrain, from, DIRECTIONS[d], false, &best);
    }
    // A body that was made inside the ground has no side, and rises through its layers.
    if (best.length == ESCAPE_REACH && !touched)
        try_direction(terrain, from, DIRECTIONS[0], true, &best);
    if (best.length == ESCAPE_REACH)
        return;
    const vec offset = position_sub(pixel_center(best.open), body->at);
    const float max_distance = ESCAPE_SPEED * stepper->rules.seconds;
    body->at =
        position_add(body->at, vec_scale(offset, max_distance / max_f(vec_length(offset), max_distance)));
}
