// What can be drawn over the world to show how it works.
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
    const silt_world_config *world = &sandbox->stage.survey.config;
    if ((float)spacing * camera->zoom / sandbox->ink.scale < MIN_GRID_POINTS)
        return;
    const double left = fmax(camera->origin.x, 0), top = fmax(camera->origin.y, 0);
    const double right = fmin(camera->origin.x + camera->port.w / (double)camera->zoom, world->width);
    const double bottom = fmin(camera->origin.y + camera->port.h / (double)camera->zoom, world->height);
    for (int x = (int)ceil(left / spacing) * spacing; x <= right; x += spacing)
        ink_line(&sandbox->ink, point_at(sandbox, x, top), point_at(sandbox, x, bottom), color);
    for (int y = (int)ceil(top / spacing) * spacing; y <= bottom; y += spacing)
        ink_line(&sandbox->ink, point_at(sandbox, left, y), point_at(sandbox, right, y), color);
}

static void draw_chunks(const sandbox *sandbox)
{
    draw_grid(sandbox, SILT_TILE_SIZE, COLOR_TILE);
    draw_grid(sandbox, SILT_CHUNK_SIZE, COLOR_CHUNK);
}

static void draw_redrawn(const sandbox *sandbox)
{
    const float scale = sandbox->ink.scale;
    for (int i = 0; i < sandbox->canvas.piece_count; i++) {
        const SDL_Rect piece = sandbox->canvas.pieces[i];
        const SDL_FRect box = {sandbox->area.x + (float)piece.x / scale, (float)piece.y / scale,
                               (float)piece.w / scale - 1, (float)piece.h / scale - 1};
        ink_rect(&sandbox->ink, box, COLOR_REDRAWN);
    }
}

static void draw_timing(const sandbox *sandbox)
{
    graph_draw(&sandbox->graph, &sandbox->ink, sandbox->area);
}

const overlay OVERLAYS[] = {
    {SDLK_c, "Chunks", "Chunks and tiles", .draw = draw_chunks},
    {SDLK_t, "Awake", "The tiles that the next step will visit", .note = note_awake_tiles},
    {SDLK_k, "Contacts", "Where bodies touch; red if they overlap", .note = note_contacts},
    {SDLK_p, "Pushes", "The terrain's push vectors on bodies", .note = note_pushes},
    {SDLK_b, "Workers", "Which worker had which body", .note = note_workers},
    {SDLK_v, "Velocity", "The velocities of awake bodies", .note = note_velocities},
    {SDLK_x, "Redrawn", "The parts of the view being redrawn", .draw = draw_redrawn},
    {SDLK_g, "Timing", "A graph of time per phase", .draw = draw_timing},
};
const int OVERLAY_COUNT = LENGTH_OF(OVERLAYS);

void overlays_note(sandbox *sandbox)
{
    silt_world *world = stage_world(&sandbox->stage);
    bool tracing = false;
    sandbox->mark_count = 0;
    for (int i = 0; i < OVERLAY_COUNT; i++) {
        if (!(sandbox->overlays >> i & 1) || !OVERLAYS[i].note)
            continue;
        notice_check(&sandbox->notice, OVERLAYS[i].note(sandbox, world));
        tracing |= OVERLAYS[i].note == note_workers;
    }
    silt_profile_set_tracing(world, tracing);
}

static void draw_mark(const sandbox *sandbox, const mark *mark)
{
    const SDL_FPoint from = point_at(sandbox, mark->from.x, mark->from.y),
                     to = point_at(sandbox, mark->to.x, mark->to.y);
    const SDL_FRect box = {from.x, from.y, fmaxf(to.x - from.x, 1), fmaxf(to.y - from.y, 1)};
    if (mark->shape == MARK_LINE)
        ink_line(&sandbox->ink, from, to, mark->color);
    else
        (mark->shape == MARK_BOX ? ink_rect : ink_frame)(&sandbox->ink, box, mark->color);
}

// Light beside dark, to show on any ground.
static void draw_brush(const sandbox *sandbox)
{
    const ink *ink = &sandbox->ink;
    const SDL_FPoint centre = in_points(sandbox, sandbox->pointer);
    const gesture *gesture = &sandbox->hand.gesture;
    const float radius = gesture->radius * sandbox->camera.zoom / ink->scale;
    ink_ring(ink, centre, radius + 1 / ink->scale, COLOR_BRUSH_SHADOW);
    ink_ring(ink, centre, radius, COLOR_BRUSH);
    if (sandbox->hand.pressed && TOOLS[gesture->tool].aims)
        ink_line(ink, point_at(sandbox, gesture->start.x, gesture->start.y), centre, COLOR_BRUSH);
}

void overlays_draw(const sandbox *sandbox)
{
    for (size_t i = 0; i < sandbox->mark_count; i++)
        draw_mark(sandbox, &sandbox->marks[i]);
    for (int i = 0; i < OVERLAY_COUNT; i++)
        if (sandbox->overlays >> i & 1 && OVERLAYS[i].draw)
            OVERLAYS[i].draw(sandbox);
    if (SDL_GetMouseFocus() && holds(sandbox->area, in_points(sandbox, sandbox->pointer)))
        draw_brush(sandbox);
}
