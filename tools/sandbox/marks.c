// The overlays that must read the world. While it is free they note marks, which can be drawn at any time.
#include "sandbox.h"

enum {
    MAX_MARKS = 1 << 18 // more could not be told apart, and would hold the window back
};

static const float CONTACT_GAP = 0.5F;       // px, as in the solver
static const double VELOCITY_SECONDS = 0.05; // a body's line shows where it will be after this long
static const double PUSH_POINTS = 14, CONTACT_POINTS = 1, WORKER_POINTS = 6;
static const double WORKER_SQUARE = 0.8; // of a body's radius
static const uint32_t COLOR_AWAKE = 0x48ff5040, COLOR_AWAKE_EDGE = 0xc0ff7060, COLOR_VELOCITY = 0xe0ffffff,
                      COLOR_CONTACT = 0xffffffff, COLOR_OVERLAP = 0xffff3030, COLOR_PUSH = 0xff40ffe0;
static const uint32_t BAND_OPACITY = 0x70ffffff;
static const char BAND_PHASE[] = "bodies.pairs";

static void add(sandbox *sandbox, mark_shape shape, silt_point from, silt_point to, uint32_t color)
{
    mark *marks = with_room(sandbox->marks, &sandbox->mark_capacity, sandbox->mark_count + 1, sizeof *marks);
    if (!marks)
        return;
    sandbox->marks = marks;
    if (sandbox->mark_count < MAX_MARKS)
        marks[sandbox->mark_count++] = (mark){from, to, color, shape};
}

static silt_point moved(silt_point from, silt_vec direction, double length)
{
    return (silt_point){from.x + direction.x * length, from.y + direction.y * length};
}

static void add_square(sandbox *sandbox, silt_point centre, double reach, uint32_t color)
{
    add(sandbox, MARK_BOX, moved(centre, (silt_vec){1, 1}, -reach), moved(centre, (silt_vec){1, 1}, reach),
        color);
}

static double in_world_pixels(const sandbox *sandbox, double points)
{
    return points * sandbox->ink.scale / sandbox->camera.zoom;
}

static bool is_in_view(const sandbox *sandbox, silt_point place)
{
    return holds(sandbox->area, in_points(sandbox, camera_to_screen(&sandbox->camera, place)));
}

silt_status note_awake_tiles(sandbox *sandbox, silt_world *world)
{
    LIST(silt_rect) tiles = {0};
    silt_status status;
    do
        status = silt_terrain_get_awake_tiles(world, tiles.at, tiles.capacity, &tiles.count);
    while (LIST_GREW(tiles, status));
    for (uint32_t i = 0; i < tiles.count; i++) {
        const silt_rect tile = tiles.at[i];
        const silt_point from = {tile.x, tile.y}, to = {tile.x + tile.width, tile.y + tile.height};
        add(sandbox, MARK_BOX, from, to, COLOR_AWAKE);
        add(sandbox, MARK_FRAME, from, to, COLOR_AWAKE_EDGE);
    }
    free(tiles.at);
    return status;
}

silt_status note_contacts(sandbox *sandbox, silt_world *world)
{
    // A heap of like circles has up to three contacts for each, and a second search would cost as much again.
    LIST(silt_pair) pairs = {.count = 3 * (uint32_t)sandbox->stage.survey.stats.bodies + 1};
    silt_status status = SILT_ERROR_BUFFER;
    while (LIST_GREW(pairs, status))
        status = silt_query_pairs(world, CONTACT_GAP, SILT_ALL_CATEGORIES, pairs.at, sizeof *pairs.at,
                                  pairs.capacity, &pairs.count);
    for (uint32_t i = 0; i < pairs.count; i++)
        if (is_in_view(sandbox, pairs.at[i].point))
            add_square(sandbox, pairs.at[i].point, fmax(in_world_pixels(sandbox, CONTACT_POINTS), 0.4),
                       pairs.at[i].gap < -CONTACT_GAP ? COLOR_OVERLAP : COLOR_CONTACT);
    free(pairs.at);
    return status;
}

// The canvas has just listed the bodies in view.
static silt_body_state body_in_view(const sandbox *sandbox, const silt_world *world, uint32_t place)
{
    silt_body_state state = {0};
    silt_body_get(world, sandbox->canvas.bodies.at[place].body, &state, sizeof state);
    return state;
}

silt_status note_pushes(sandbox *sandbox, silt_world *world)
{
    silt_status status = SILT_OK;
    for (uint32_t i = 0; i < sandbox->canvas.bodies.count && status == SILT_OK; i++) {
        const silt_body_state body = body_in_view(sandbox, world, i);
        silt_push pushes[SILT_MAX_PUSHES];
        uint32_t count = 0;
        status = silt_query_pushes(world, body.position, body.radius, pushes, sizeof *pushes, SILT_MAX_PUSHES,
                                   &count);
        for (uint32_t n = 0; n < count && status == SILT_OK; n++) {
            const silt_point foot = moved(body.position, pushes[n].normal, -body.radius - pushes[n].gap);
            add_square(sandbox, foot, in_world_pixels(sandbox, 1.5), COLOR_PUSH);
            add(sandbox, MARK_LINE, foot,
                moved(foot, pushes[n].normal, fmax(in_world_pixels(sandbox, PUSH_POINTS), body.radius)),
                COLOR_PUSH);
        }
    }
    return status;
}

silt_status note_velocities(sandbox *sandbox, silt_world *world)
{
    for (uint32_t i = 0; i < sandbox->canvas.bodies.count; i++) {
        const silt_body_state body = body_in_view(sandbox, world, i);
        if (body.awake)
            add(sandbox, MARK_LINE, body.position, moved(body.position, body.velocity, VELOCITY_SECONDS),
                COLOR_VELOCITY);
    }
    return SILT_OK;
}

// The last band that starts at or before `x`.
static uint32_t band_at(const int32_t *lefts, uint32_t count, double x)
{
    uint32_t first = 0;
    while (count > 1) {
        const uint32_t half = count / 2;
        first += lefts[first + half] <= x ? half : 0;
        count -= half;
    }
    return first;
}

static void note_bands(sandbox *sandbox, const silt_world *world, const int32_t *lefts,
                       const silt_trace_block *blocks, uint32_t count)
{
    for (uint32_t i = 0; i < sandbox->canvas.bodies.count; i++) {
        const silt_body_state body = body_in_view(sandbox, world, i);
        if (body.awake)
            add_square(sandbox, body.position,
                       fmin(body.radius * WORKER_SQUARE, in_world_pixels(sandbox, WORKER_POINTS)),
                       graph_color((int)blocks[band_at(lefts, count, body.previous_position.x)].worker));
    }
    for (uint32_t i = 1; i < count; i++)
        add(sandbox, MARK_LINE, (silt_point){lefts[i], 0},
            (silt_point){lefts[i], sandbox->stage.survey.config.height},
            graph_color((int)blocks[i].worker) & BAND_OPACITY);
}

silt_status note_workers(sandbox *sandbox, silt_world *world)
{
    LIST(int32_t) lefts = {0};
    LIST(silt_trace_block) blocks = {0};
    silt_status status;
    do
        status = silt_profile_get_bands(world, lefts.at, lefts.capacity, &lefts.count);
    while (LIST_GREW(lefts, status));
    if (lefts.count > 0) {
        do
            status =
                silt_profile_get_blocks(world, blocks.at, sizeof *blocks.at, blocks.capacity, &blocks.count);
        while (LIST_GREW(blocks, status));
    }
    uint32_t first = 0;
    while (first < blocks.count && strcmp(blocks.at[first].phase, BAND_PHASE) != 0)
        first++;
    if (lefts.count > 0 && first + lefts.count <= blocks.count)
        note_bands(sandbox, world, lefts.at, &blocks.at[first], lefts.count);
    free(lefts.at);
    free(blocks.at);
    return status;
}
