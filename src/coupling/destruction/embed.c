// Turning a shape's pixels onto the grid, and finding room for those whose place is taken.
//
// Sampling a turned picture would double some pixels and drop others. A rotation is also the product of three
// shears, and a shear slides whole rows or columns by whole pixels, so it maps pixels one to one.
#include "coupling/destruction/embed.h"

#include "bodies/shapes/pose.h"
#include "coupling/destruction/fragments.h"
#include "coupling/displace.h"

enum {
    // In px: how far a pixel may move when its place is taken. It has to get from the middle of a thick
    // piece's underside to a gap.
    MAX_SOLID_MOVE = 48,
    MAX_LOOSE_MOVE = 4, // px to air; a loose pixel that has none so near becomes a particle
    SITE_MARGIN = 4     // px around the shape, which hold the errors of the shears and the rim
};

// In px. The shape is tried at each of these offsets, until one fits and touches something solid.
static const vec NUDGES[] = {{0, 0},    {0, 0.5F},  {0, -0.5F}, {0.5F, 0}, {-0.5F, 0},
                             {0, 1.0F}, {0, -1.0F}, {1.0F, 0},  {-1.0F, 0}};

// What is known of each pixel of the site.
enum {
    SPOT_BLOCKED = 1, // solid, under another body, or beyond the world
    SPOT_SUPPORT = 2, // it touches a pixel that supports bodies
    SPOT_LOOSE = 4,   // it has a loose pixel
    SPOT_SHAPE = 8,   // a pixel of the shape will be written there
    SPOT_TAKEN = 16   // a loose pixel will be moved there
};

typedef struct placement {
    cell at;
    pixel value;
} placement;

typedef ARRAY(placement) placement_array;

typedef struct embed_site {
    coupling *coupling;
    uint32_t slot;
    pose pose;
    box bounds;
    byte_array spots;
    placement_array writes;  // the shape's pixels, and then the loose pixels that move to air
    placement_array ejected; // the loose pixels that become particles
} embed_site;

static uint8_t *spot_at(const embed_site *site, cell at)
{
    const box bounds = site->bounds;
    return &site->spots.at[(at.y - bounds.y0) * (bounds.x1 - bounds.x0) + at.x - bounds.x0];
}

// Surveying

static void survey_terrain(const embed_site *site)
{
    const terrain *terrain = site->coupling->terrain;
    const box bounds = site->bounds;
    // A word of the mask gives the support of all its pixels but the two at its ends.
    for (int32_t y = bounds.y0; y < bounds.y1; y++) {
        for (int32_t left = bounds.x0; left < bounds.x1; left += TILE - 2) {
            uint64_t solid = 0;
            for (int32_t row = y - 1; row <= y + 1; row++)
                solid |= terrain_bits(terrain, MASK_SOLID, left - 1, row);
            const uint64_t support = solid | solid >> 1 | solid >> 2;
            for (cell at = {left, y}; at.x < min_i(left + TILE - 2, bounds.x1); at.x++) {
                const uint32_t kind = kind_at(terrain, at);
                *spot_at(site, at) = (uint8_t)((kind == SILT_KIND_SOLID ? SPOT_BLOCKED : 0) |
                                               (kind > SILT_KIND_SOLID ? SPOT_LOOSE : 0) |
                                               (support >> (at.x - left) & 1 ? SPOT_SUPPORT : 0));
            }
        }
    }
}

static bool survey_body(void *context, const body *body)
{
    const embed_site *site = context;
    if (body->slot == site->slot)
        return true;
    const bool is_shape = body->flags & BODY_SHAPE;
    const pose pose = is_shape ? pose_of(site->coupling->bodies, body) : (struct pose){0};
    const box part =
        box_intersect(site->bounds, is_shape ? pose_bounds(&pose) : box_around(body->at, body->radius));
    for (cell at = {0, part.y0}; at.y < part.y1; at.y++)
        for (at.x = part.x0; at.x < part.x1; at.x++)
            if (is_shape ? pose_covers(&pose, pixel_center(at))
                         : vec_length(position_sub(pixel_center(at), body->at)) < body->radius)
                *spot_at(site, at) |= SPOT_BLOCKED;
    return true;
}

// Turning

// The map from the picture's pixels to the world's.
typedef struct shearing {
    cell pivot, target; // a pixel of the picture, and the pixel of the world that holds its centre
    vec fraction;       // where in `target` that centre is
    cell quarter;       // the cosine and the sine of the nearest quarter turn
    float across, down; // the slopes of the shears that make the rest of the turn
} shearing;

static shearing shearing_for(const pose *pose, vec nudge)
{
    const vec turn = pose->turn;
    const cell pivot = local_to_pixel(pose->shape, (vec){0, 0});
    const position at =
        position_add(picture_to_world(pose, (vec){(float)pivot.x + 0.5F, (float)pivot.y + 0.5F}), nudge);
    const cell quarter =
        fabsf(turn.x) >= fabsf(turn.y) ? (cell){turn.x > 0 ? 1 : -1, 0} : (cell){0, turn.y > 0 ? 1 : -1};
    const vec rest = vec_unrotate(turn, (vec){(float)quarter.x, (float)quarter.y});
    return (shearing){pivot,   position_pixel(at),     position_fraction(at),
                      quarter, -rest.y / (1 + rest.x), rest.y};
}

static cell shear(const shearing *map, cell at)
{
    const cell own = {at.x - map->pivot.x, at.y - map->pivot.y};
    int32_t x = own.x * map->quarter.x - own.y * map->quarter.y;
    int32_t y = own.x * map->quarter.y + own.y * map->quarter.x;
    x += floor_i(map->across * (float)y + 0.5F);
    y += floor_i(map->down * (float)x + map->fraction.y);
    x += floor_i(map->across * (float)y + map->fraction.x);
    return (cell){map->target.x + x, map->target.y + y};
}

typedef struct fit {
    uint32_t blocked; // pixels
    bool supported;
} fit;

// Lists where the shape's pixels would go.
static fit try_nudge(embed_site *site, vec nudge)
{
    const shape *shape = site->pose.shape;
    const shearing map = shearing_for(&site->pose, nudge);
    fit result = {0};
    site->writes.count = 0;
    for (int32_t y = shape->bounds.y0; y < shape->bounds.y1; y++) {
        for (int32_t column = shape->tile_bounds.x0; column < shape->tile_bounds.x1; column++) {
            EACH_BIT (x, shape_word(shape, column, y)) {
                const cell from = {column * TILE + x, y}, to = shear(&map, from);
                site->writes.at[site->writes.count++] = (placement){to, shape_pixel(shape, from)};
                result.blocked += *spot_at(site, to) & SPOT_BLOCKED;
                result.supported |= (*spot_at(site, to) & SPOT_SUPPORT) != 0;
            }
        }
    }
    return result;
}

// Leaves the best placements in the site's list. A piece should touch the ground, so that it falls again if
// that is dug away.
static fit choose_nudge(embed_site *site)
{
    fit best = try_nudge(site, NUDGES[0]);
    size_t chosen = 0, tried = 0;
    while ((!best.supported || best.blocked > 0) && tried + 1 < COUNT_OF(NUDGES)) {
        const fit next = try_nudge(site, NUDGES[++tried]);
        if (next.supported != best.supported ? next.supported : next.blocked < best.blocked) {
            best = next;
            chosen = tried;
        }
    }
    return chosen == tried ? best : try_nudge(site, NUDGES[chosen]);
}

// Finding room

// True of a place that has none of the `excluded` marks and shares a side with a pixel of the shape. Such a
// place is on the shape's own side of any wall.
static bool is_free_rim(const embed_site *site, cell at, uint32_t excluded)
{
    if (!box_holds(box_grow(site->bounds, -1), at) || *spot_at(site, at) & excluded)
        return false;
    return (*spot_at(site, (cell){at.x - 1, at.y}) | *spot_at(site, (cell){at.x + 1, at.y}) |
            *spot_at(site, (cell){at.x, at.y - 1}) | *spot_at(site, (cell){at.x, at.y + 1})) &
           SPOT_SHAPE;
}

// Moves `at` to the nearest such place, searching diamonds of growing size from the top down.
static bool move_to_rim(const embed_site *site, cell *at, int32_t reach, uint32_t excluded)
{
    for (int32_t distance = 1; distance <= reach; distance++) {
        for (int32_t down = -distance; down <= distance; down++) {
            for (int32_t side = -1; side <= 1; side += 2) {
                const cell next = {at->x + side * (distance - max_i(down, -down)), at->y + down};
                if (is_free_rim(site, next, excluded)) {
                    *at = next;
                    return true;
                }
            }
        }
    }
    return false;
}

static bool place_solid_pixels(const embed_site *site)
{
    placement *first = site->writes.at, *end = first + site->writes.count;
    for (const placement *each = first; each < end; each++)
        if (!(*spot_at(site, each->at) & SPOT_BLOCKED))
            *spot_at(site, each->at) |= SPOT_SHAPE;
    for (placement *each = first; each < end; each++) {
        if (*spot_at(site, each->at) & SPOT_BLOCKED &&
            !move_to_rim(site, &each->at, MAX_SOLID_MOVE, SPOT_BLOCKED | SPOT_SHAPE))
            return false;
        *spot_at(site, each->at) |= SPOT_SHAPE;
    }
    return true;
}

static bool place_loose_pixels(embed_site *site)
{
    const coupling *coupling = site->coupling;
    for (uint32_t i = 0; i < site->pose.shape->pixel_count; i++) {
        placement loose = {.at = site->writes.at[i].at};
        if (!(*spot_at(site, loose.at) & SPOT_LOOSE))
            continue;
        loose.value = terrain_pixel(coupling->terrain, loose.at);
        placement_array *list = &site->ejected;
        if (move_to_rim(site, &loose.at, MAX_LOOSE_MOVE,
                        SPOT_BLOCKED | SPOT_SHAPE | SPOT_LOOSE | SPOT_TAKEN)) {
            *spot_at(site, loose.at) |= SPOT_TAKEN;
            list = &site->writes;
        } else {
            // If the rim is out of reach too, the particle is buried, and digs itself out as any such does.
            (void)move_to_rim(site, &loose.at, MAX_SOLID_MOVE, SPOT_BLOCKED | SPOT_SHAPE);
        }
        if (!ARRAY_PUSH(coupling->heap, *list, loose))
            return false;
    }
    return true;
}

// Writing

static bool open_site(const embed_site *site)
{
    write_batch *batch = coupling_batch(site->coupling);
    for (uint32_t i = 0; i < site->writes.count; i++)
        if (!sl_batch_open(batch, tile_of(site->writes.at[i].at)))
            return false;
    return site->ejected.count == 0 || sl_particles_reserve(site->coupling->particles, site->ejected.count);
}

static void commit(const embed_site *site)
{
    coupling *coupling = site->coupling;
    for (uint32_t i = 0; i < site->writes.count; i++)
        batch_set(coupling_batch(coupling), site->writes.at[i].at, site->writes.at[i].value);
    for (uint32_t i = 0; i < site->ejected.count; i++)
        sl_add_debris(coupling, pixel_center(site->ejected.at[i].at), (vec){0, 0}, site->ejected.at[i].value);
    sl_note_departure(coupling, site->slot);
    sl_bodies_destroy(coupling->bodies, site->slot);
}

static embedding embed(embed_site *site, bool needs_support)
{
    coupling *coupling = site->coupling;
    const box bounds = site->bounds;
    if (!ARRAY_RESIZE(coupling->heap, site->spots,
                      (size_t)(bounds.x1 - bounds.x0) * (size_t)(bounds.y1 - bounds.y0)) ||
        !ARRAY_RESERVE(coupling->heap, site->writes, site->pose.shape->pixel_count))
        return EMBED_NO_MEMORY;
    survey_terrain(site);
    (void)sl_bodies_visit(coupling->bodies, bounds, survey_body, site);
    if (!choose_nudge(site).supported && needs_support)
        return EMBED_UNSUPPORTED;
    if (!place_solid_pixels(site))
        return EMBED_NO_ROOM;
    if (!place_loose_pixels(site))
        return EMBED_NO_MEMORY;
    if (site->ejected.count > debris_room(coupling))
        return EMBED_NO_ROOM;
    const bool opened = open_site(site);
    if (opened)
        commit(site);
    sl_batch_publish(coupling_batch(coupling));
    return opened ? EMBEDDED : EMBED_NO_MEMORY;
}

embedding sl_embed_shape(coupling *coupling, uint32_t slot, bool needs_support)
{
    embed_site site = {coupling, slot, .pose = pose_of(coupling->bodies, bodies_at(coupling->bodies, slot))};
    site.bounds = box_grow(pose_bounds(&site.pose), SITE_MARGIN);
    const embedding result = embed(&site, needs_support);
    ARRAY_FREE(coupling->heap, site.spots);
    ARRAY_FREE(coupling->heap, site.writes);
    ARRAY_FREE(coupling->heap, site.ejected);
    return result;
}
