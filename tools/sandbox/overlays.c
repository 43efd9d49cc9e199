// What can be drawn over the world to show how it works.
#include "sandbox.h"

static const float MIN_GRID_POINTS = 8;      // a finer grid would hide the world
static const double VELOCITY_SECONDS = 0.05; // a body's line shows where it will be after this long
static const uint32_t COLOR_CHUNK = 0xa0ffffff, COLOR_TILE = 0x28ffffff, COLOR_REDRAWN = 0x5040ff80,
                      COLOR_VELOCITY = 0xe0ffffff, COLOR_BRUSH = 0xe0ffffff, COLOR_BRUSH_SHADOW = 0x90000000;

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
    const canvas *canvas = &sandbox->canvas;
    const float side = CANVAS_CELL_SIZE / sandbox->ink.scale;
    for (int y = 0; y < canvas->rows; y++) {
        for (int x = 0; x < canvas->columns; x++) {
            const SDL_FRect cell = {sandbox->area.x + (float)x * side, (float)y * side, side - 1, side - 1};
            if (canvas->cells[y * canvas->columns + x].drawn)
                ink_rect(&sandbox->ink, cell, COLOR_REDRAWN);
        }
    }
}

static void draw_velocities(const sandbox *sandbox)
{
    const survey *survey = &sandbox->stage.survey;
    for (uint32_t i = 0; i < survey->body_count; i++) {
        const silt_body_state *body = &survey->bodies[i];
        const silt_point at = body->position;
        const SDL_FPoint from = point_at(sandbox, at.x, at.y);
        if (body->awake && holds(sandbox->area, from))
            ink_line(&sandbox->ink, from,
                     point_at(sandbox, at.x + body->velocity.x * VELOCITY_SECONDS,
                              at.y + body->velocity.y * VELOCITY_SECONDS),
                     COLOR_VELOCITY);
    }
}

static void draw_timing(const sandbox *sandbox)
{
    graph_draw(&sandbox->graph, &sandbox->ink, sandbox->area);
}

const overlay OVERLAYS[] = {
    {SDLK_c, "Chunks", "Chunks and tiles", draw_chunks},
    {SDLK_x, "Redrawn", "The parts of the view being redrawn", draw_redrawn},
    {SDLK_v, "Velocity", "The velocities of awake bodies", draw_velocities},
    {SDLK_g, "Timing", "A graph of time per phase", draw_timing},
};
const int OVERLAY_COUNT = LENGTH_OF(OVERLAYS);

// Light beside dark, to show on any ground.
static void draw_brush(const sandbox *sandbox)
{
    const ink *ink = &sandbox->ink;
    const SDL_FPoint centre = in_points(sandbox, sandbox->pointer);
    const float radius = sandbox->hand.gesture.radius * sandbox->camera.zoom / ink->scale;
    ink_ring(ink, centre, radius + 1 / ink->scale, COLOR_BRUSH_SHADOW);
    ink_ring(ink, centre, radius, COLOR_BRUSH);
}

void overlays_draw(const sandbox *sandbox)
{
    for (int i = 0; i < OVERLAY_COUNT; i++)
        if (sandbox->overlays >> i & 1)
            OVERLAYS[i].draw(sandbox);
    if (SDL_GetMouseFocus() && holds(sandbox->area, in_points(sandbox, sandbox->pointer)))
        draw_brush(sandbox);
}
