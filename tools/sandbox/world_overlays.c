// Collects the debug shapes of the overlays that read the world.
#include "world_overlays.h"

#include "sandbox.h"

enum {
    MAX_DEBUG_SHAPES = 1 << 18 // more shapes could not be told apart, and would slow the window
};

static const float CONTACT_GAP = 0.5F;       // px, as in the solver
static const double VELOCITY_SECONDS = 0.05; // a body's line shows where it will be after this long
// Sizes on screen, in points, so that the shapes stay legible at any zoom.
static const double PUSH_DOT_POINTS = 1.5, PUSH_POINTS = 14, CONTACT_POINTS = 1, WORKER_POINTS = 6;
static const double MIN_CONTACT_DOT = 0.4; // px, so that a dot grows with the bodies when zoomed far in
static const double WORKER_SQUARE = 0.8; // a fraction of the radius, so that the body shows around its square
static const uint32_t COLOR_AWAKE = 0x48ff5040, COLOR_AWAKE_EDGE = 0xc0ff7060, COLOR_VELOCITY = 0xe0ffffff,
                      COLOR_CONTACT = 0xffffffff, COLOR_OVERLAP = 0xffff3030, COLOR_PUSH = 0xff40ffe0,
                      COLOR_REGION = 0xff60ff80;
static const uint32_t BAND_OPACITY = 0x70ffffff;
static const char BAND_PHASE[] = "bodies.pairs";

static void add_shape(sandbox *sandbox, debug_shape_kind kind, silt_point from, silt_point to, uint32_t color)
{
    debug_shape *debug_shapes = array_reserve(sandbox->debug_shapes, &sandbox->debug_shape_capacity,
                                              sandbox->debug_shape_count + 1, sizeof *debug_shapes);
    if (!debug_shapes)
        return;
    sandbox->debug_shapes = debug_shapes;
    if (sandbox->debug_shape_count < MAX_DEBUG_SHAPES)
        debug_shapes[sandbox->debug_shape_count++] = (debug_shape){from, to, color, kind};
}

static silt_point offset_along(silt_point from, silt_vec direction, double length)
{
    return (silt_point){from.x + direction.x * length, from.y + direction.y * length};
}

static void add_square(sandbox *sandbox, silt_point centre, double half_size, uint32_t color)
{
    add_shape(sandbox, SHAPE_FILLED_RECT, offset_along(centre, (silt_vec){1, 1}, -half_size),
              offset_along(centre, (silt_vec){1, 1}, half_size), color);
}

static double in_world_pixels(const sandbox *sandbox, double points)
{
    return points * sandbox->painter.scale / sandbox->camera.zoom;
}

static bool is_in_view(const sandbox *sandbox, silt_point position)
{
    return rect_contains(sandbox->area, in_points(sandbox, camera_to_screen(&sandbox->camera, position)));
}

silt_status collect_awake_tiles(sandbox *sandbox, silt_world *world)
{
    ARRAY(silt_rect) tiles = {0};
    silt_status status;
    do
        status = silt_terrain_get_awake_tiles(world, tiles.items, tiles.capacity, &tiles.count);
    while (ARRAY_GROW_TO_RETRY(tiles, status));
    for (uint32_t i = 0; i < tiles.count; i++) {
        const silt_rect tile = tiles.items[i];
        const silt_point from = {tile.x, tile.y}, to = {tile.x + tile.width, tile.y + tile.height};
        add_shape(sandbox, SHAPE_FILLED_RECT, from, to, COLOR_AWAKE);
        add_shape(sandbox, SHAPE_OUTLINE, from, to, COLOR_AWAKE_EDGE);
    }
    free(tiles.items);
    silt_rect regions[SILT_MAX_ACTIVE_REGIONS];
    uint32_t count = 0;
    if (status == SILT_OK)
        status = silt_world_get_active_regions(world, regions, SILT_MAX_ACTIVE_REGIONS, &count);
    for (const silt_rect *region = regions; region < regions + count; region++)
        add_shape(sandbox, SHAPE_OUTLINE, (silt_point){region->x, region->y},
                  (silt_point){region->x + region->width, region->y + region->height}, COLOR_REGION);
    return status;
}

silt_status collect_contacts(sandbox *sandbox, silt_world *world)
{
    // Start with room for three contacts a body, as in a pile of equal circles, to avoid a second query.
    ARRAY(silt_pair) pairs = {.count = 3 * (uint32_t)sandbox->simulation.info.stats.bodies + 1};
    silt_status status = SILT_ERROR_BUFFER;
    while (ARRAY_GROW_TO_RETRY(pairs, status))
        status = silt_query_pairs(world, CONTACT_GAP, SILT_ALL_CATEGORIES, pairs.items, sizeof *pairs.items,
                                  pairs.capacity, &pairs.count);
    for (uint32_t i = 0; i < pairs.count; i++)
        if (is_in_view(sandbox, pairs.items[i].point))
            add_square(sandbox, pairs.items[i].point,
                       fmax(in_world_pixels(sandbox, CONTACT_POINTS), MIN_CONTACT_DOT),
                       pairs.items[i].gap < -CONTACT_GAP ? COLOR_OVERLAP : COLOR_CONTACT);
    free(pairs.items);
    return status;
}

// The canvas has just listed the bodies in view.
static silt_body_state body_in_view(const sandbox *sandbox, const silt_world *world, uint32_t index)
{
    silt_body_state state = {0};
    silt_body_get(world, sandbox->canvas.bodies.items[index].body, &state, sizeof state);
    return state;
}

silt_status collect_push_vectors(sandbox *sandbox, silt_world *world)
{
    silt_status status = SILT_OK;
    for (uint32_t i = 0; i < sandbox->canvas.bodies.count && status == SILT_OK; i++) {
        if (sandbox->canvas.bodies.items[i].is_shape)
            continue;
        const silt_body_state body = body_in_view(sandbox, world, i);
        silt_push pushes[SILT_MAX_PUSHES];
        uint32_t count = 0;
        status = silt_query_pushes(world, body.position, body.radius, pushes, sizeof *pushes, SILT_MAX_PUSHES,
                                   &count);
        for (uint32_t n = 0; n < count && status == SILT_OK; n++) {
            const silt_point contact =
                offset_along(body.position, pushes[n].normal, -body.radius - pushes[n].gap);
            add_square(sandbox, contact, in_world_pixels(sandbox, PUSH_DOT_POINTS), COLOR_PUSH);
            add_shape(sandbox, SHAPE_LINE, contact,
                      offset_along(contact, pushes[n].normal,
                                   fmax(in_world_pixels(sandbox, PUSH_POINTS), body.radius)),
                      COLOR_PUSH);
        }
    }
    return status;
}

silt_status collect_velocities(sandbox *sandbox, silt_world *world)
{
    for (uint32_t i = 0; i < sandbox->canvas.bodies.count; i++) {
        const silt_body_state body = body_in_view(sandbox, world, i);
        if (body.awake)
            add_shape(sandbox, SHAPE_LINE, body.position,
                      offset_along(body.position, body.velocity, VELOCITY_SECONDS), COLOR_VELOCITY);
    }
    return SILT_OK;
}

// Returns the last band that starts at or before `x`, by binary search.
static uint32_t band_at(const int32_t *band_starts, uint32_t count, double x)
{
    uint32_t first = 0;
    while (count > 1) {
        const uint32_t half = count / 2;
        first += band_starts[first + half] <= x ? half : 0;
        count -= half;
    }
    return first;
}

static void collect_bands(sandbox *sandbox, const silt_world *world, const int32_t *band_starts,
                          const silt_trace_block *blocks, uint32_t count)
{
    for (uint32_t i = 0; i < sandbox->canvas.bodies.count; i++) {
        const silt_body_state body = body_in_view(sandbox, world, i);
        if (body.awake)
            add_square(
                sandbox, body.position,
                fmin(body.radius * WORKER_SQUARE, in_world_pixels(sandbox, WORKER_POINTS)),
                graph_color((int)blocks[band_at(band_starts, count, body.previous_position.x)].worker));
    }
    for (uint32_t i = 1; i < count; i++)
        add_shape(sandbox, SHAPE_LINE, (silt_point){band_starts[i], 0},
                  (silt_point){band_starts[i], sandbox->simulation.info.config.height},
                  graph_color((int)blocks[i].worker) & BAND_OPACITY);
}

silt_status collect_workers(sandbox *sandbox, silt_world *world)
{
    ARRAY(int32_t) band_starts = {0};
    ARRAY(silt_trace_block) blocks = {0};
    silt_status status;
    do
        status = silt_profile_get_bands(world, band_starts.items, band_starts.capacity, &band_starts.count);
    while (ARRAY_GROW_TO_RETRY(band_starts, status));
    if (band_starts.count > 0) {
        do
            status = silt_profile_get_blocks(world, blocks.items, sizeof *blocks.items, blocks.capacity,
                                             &blocks.count);
        while (ARRAY_GROW_TO_RETRY(blocks, status));
    }
    uint32_t first = 0;
    while (first < blocks.count && strcmp(blocks.items[first].phase, BAND_PHASE) != 0)
        first++;
    if (band_starts.count > 0 && first + band_starts.count <= blocks.count)
        collect_bands(sandbox, world, band_starts.items, &blocks.items[first], band_starts.count);
    free(band_starts.items);
    free(blocks.items);
    return status;
}
