// Draws the status bar.
#include "status_bar.h"

#include "sandbox.h"

#include <inttypes.h>

// A simulation that runs at less than this fraction of real time is shown as slowed. Timing jitter stays
// above it.
static const double SLOWED_BELOW = 0.9;

static void describe_state(const sandbox *sandbox, char *text, size_t size)
{
    const simulation *simulation = &sandbox->simulation;
    if (simulation->job.path[0])
        snprintf(text, size, "%s %.64s", simulation->job.saves ? "Saving" : "Opening",
                 base_name(simulation->job.path));
    else if (simulation->paused)
        snprintf(text, size, "Paused");
    else if (simulation->speed < SLOWED_BELOW && !simulation->one_step_per_frame)
        snprintf(text, size, "Slowed to %.0f%%", simulation->speed * 100);
    else
        snprintf(text, size, "Running");
}

// Draws a field at the left of `bar`, and shrinks `bar` to the space that remains.
static void status_field(const painter *painter, SDL_FRect *bar, uint32_t color, const char *text)
{
    paint_text(painter, *bar, color, text);
    const float taken = text_width(painter, text) + 2 * MARGIN;
    bar->x += taken;
    bar->w -= taken;
}

void status_bar_draw(sandbox *sandbox)
{
    const painter *painter = &sandbox->painter;
    const world_info *info = &sandbox->simulation.info;
    const silt_stats *stats = &info->stats;
    SDL_FRect bar = {sandbox->area.x, sandbox->area.h, sandbox->area.w, STATUS_HEIGHT};
    paint_rect(painter, bar, COLOR_PANEL);
    button_add(sandbox, bar, (action){0});
    bar = inset(bar, MARGIN, 0);

    char text[256];
    describe_state(sandbox, text, sizeof text);
    status_field(painter, &bar, COLOR_ACCENT, text);
    snprintf(text, sizeof text,
             "step %" PRIu64 "     %.2f ms on %u thread%s     %" PRIu64 " bodies, %" PRIu64
             " awake     %" PRIu64 " particles     %" PRIu64 " awake tiles",
             stats->step, (double)graph_step_milliseconds(&sandbox->graph), stats->threads,
             stats->threads == 1 ? "" : "s", stats->bodies, stats->awake_bodies, stats->particles,
             stats->awake_tiles);
    status_field(painter, &bar, COLOR_TEXT, text);

    const silt_point position = camera_to_world(&sandbox->camera, sandbox->pointer);
    int length = 0;
    if (rect_contains(sandbox->area, in_points(sandbox, sandbox->pointer)))
        length = snprintf(text, sizeof text, "%s at %.0f, %.0f     ",
                          info->materials[sandbox->material_under_pointer].name, floor(position.x),
                          floor(position.y));
    snprintf(text + length, sizeof text - (size_t)length, "zoom %.3g", (double)sandbox->camera.zoom);
    paint_text_right(painter, bar, COLOR_FAINT, text);
}
