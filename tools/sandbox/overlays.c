// The table of overlays, and the drawing of them over the world.
#include "overlays.h"

#include "sandbox.h"

static const float MIN_GRID_POINTS = 8; // a finer grid would hide the world
static const uint32_t COLOR_CHUNK = 0xa0ffffff, COLOR_TILE = 0x28ffffff, COLOR_REDRAWN = 0x5040ff80,
                      COLOR_BRUSH = 0xe0ffffff, COLOR_BRUSH_SHADOW = 0x90000000;

static SDL_FPoint point_at(const sandbox *sandbox, double x, double y)
{
    return in_points(sandbox, camera_to_screen(&sandbox->camera, (silt_point){x, y}));
}

static void draw_grid(const sandbox *sandbox, int spacing, uint32_t color)
{
    const camera *camera = &sandbox->camera;
    const silt_world_config *world = &sandbox->simulation.info.config;
    if ((float)spacing * camera->zoom / sandbox->painter.scale < MIN_GRID_POINTS)
        return;
    const double left = fmax(camera->origin.x, 0), top = fmax(camera->origin.y, 0);
    const double right = fmin(camera->origin.x + camera->viewport.w / (double)camera->zoom, world->width);
    const double bottom = fmin(camera->origin.y + camera->viewport.h / (double)camera->zoom, world->height);
    for (int x = (int)ceil(left / spacing) * spacing; x <= right; x += spacing)
        paint_line(&sandbox->painter, point_at(sandbox, x, top), point_at(sandbox, x, bottom), color);
    for (int y = (int)ceil(top / spacing) * spacing; y <= bottom; y += spacing)
        paint_line(&sandbox->painter, point_at(sandbox, left, y), point_at(sandbox, right, y), color);
}

static void draw_chunks(const sandbox *sandbox)
{
    draw_grid(sandbox, SILT_TILE_SIZE, COLOR_TILE);
    draw_grid(sandbox, SILT_CHUNK_SIZE, COLOR_CHUNK);
}

static void draw_redrawn(const sandbox *sandbox)
{
    const float scale = sandbox->painter.scale;
    for (int i = 0; i < sandbox->canvas.dirty_rect_count; i++) {
        const SDL_Rect rect = sandbox->canvas.dirty_rects[i];
        const SDL_FRect box = {sandbox->area.x + (float)rect.x / scale, (float)rect.y / scale,
                               (float)rect.w / scale - 1, (float)rect.h / scale - 1};
        paint_rect(&sandbox->painter, box, COLOR_REDRAWN);
    }
}

static void draw_timing(const sandbox *sandbox)
{
    graph_draw(&sandbox->graph, &sandbox->painter, sandbox->area);
}

const overlay OVERLAYS[] = {
    {SDLK_c, "Chunks", "Chunks and tiles", .draw = draw_chunks},
    {SDLK_t, "Awake", "The tiles that the next step will visit", .collect = collect_awake_tiles},
    {SDLK_k, "Contacts", "Where bodies touch; red if they overlap", .collect = collect_contacts},
    {SDLK_p, "Pushes", "The terrain's push vectors on circles", .collect = collect_push_vectors},
    {SDLK_b, "Workers", "Which worker had which body", .collect = collect_workers},
    {SDLK_v, "Velocity", "The velocities of awake bodies", .collect = collect_velocities},
    {SDLK_x, "Redrawn", "The parts of the view being redrawn", .draw = draw_redrawn},
    {SDLK_g, "Timing", "A graph of time per phase", .draw = draw_timing},
};
const int OVERLAY_COUNT = LENGTH_OF(OVERLAYS);

void overlays_collect(sandbox *sandbox)
{
    silt_world *world = simulation_world(&sandbox->simulation);
    bool tracing = false;
    sandbox->debug_shape_count = 0;
    for (int i = 0; i < OVERLAY_COUNT; i++) {
        if (!(sandbox->overlays >> i & 1) || !OVERLAYS[i].collect)
            continue;
        notify_if_failed(&sandbox->notification, OVERLAYS[i].collect(sandbox, world));
        tracing |= OVERLAYS[i].collect == collect_workers;
    }
    silt_profile_set_tracing(world, tracing);
}

static void draw_debug_shape(const sandbox *sandbox, const debug_shape *debug_shape)
{
    const SDL_FPoint from = point_at(sandbox, debug_shape->from.x, debug_shape->from.y),
                     to = point_at(sandbox, debug_shape->to.x, debug_shape->to.y);
    const SDL_FRect box = {from.x, from.y, fmaxf(to.x - from.x, 1), fmaxf(to.y - from.y, 1)};
    if (debug_shape->kind == SHAPE_LINE)
        paint_line(&sandbox->painter, from, to, debug_shape->color);
    else if (debug_shape->kind == SHAPE_FILLED_RECT)
        paint_rect(&sandbox->painter, box, debug_shape->color);
    else
        paint_outline(&sandbox->painter, box, debug_shape->color);
}

// The brush is a light ring inside a dark one, so that it shows on any background.
static void draw_brush(const sandbox *sandbox)
{
    const painter *painter = &sandbox->painter;
    const SDL_FPoint centre = in_points(sandbox, sandbox->pointer);
    const stroke_sample *sample = &sandbox->toolbox.sample;
    const float radius = sample->radius * sandbox->camera.zoom / painter->scale;
    paint_circle(painter, centre, radius + 1 / painter->scale, COLOR_BRUSH_SHADOW);
    paint_circle(painter, centre, radius, COLOR_BRUSH);
    if (sandbox->toolbox.pressed && TOOLS[sample->tool].shows_aim_line)
        paint_line(painter, point_at(sandbox, sample->start.x, sample->start.y), centre, COLOR_BRUSH);
}

void overlays_draw(const sandbox *sandbox)
{
    for (size_t i = 0; i < sandbox->debug_shape_count; i++)
        draw_debug_shape(sandbox, &sandbox->debug_shapes[i]);
    for (int i = 0; i < OVERLAY_COUNT; i++)
        if (sandbox->overlays >> i & 1 && OVERLAYS[i].draw)
            OVERLAYS[i].draw(sandbox);
    if (SDL_GetMouseFocus() && rect_contains(sandbox->area, in_points(sandbox, sandbox->pointer)))
        draw_brush(sandbox);
}
