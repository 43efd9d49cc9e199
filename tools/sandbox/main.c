// silt-sandbox: starts the program and runs its frame loop.
#include "arguments.h"
#include "overlays.h"
#include "sandbox.h"
#include "screenshot.h"
#include "window.h"

#ifdef __EMSCRIPTEN__
#include "web/page.h"
#endif

enum {
    DEFAULT_BRUSH_RADIUS = 16,
    // The longest that a frame waits for a step; it is just under one frame at 60 Hz.
    MAX_STEP_WAIT_MS = 14,
    // How often a paused sandbox checks for changed files and expired notifications.
    IDLE_MS = 100
};

static const double FRAME_SECONDS = 1.0 / 60;

static void reset_for_new_world(sandbox *sandbox, simulation_event event)
{
    toolbox_reset(&sandbox->toolbox);
    if (sandbox->toolbox.sample.material >= sandbox->simulation.info.material_count)
        sandbox->toolbox.sample.material = SILT_WATER;
    input_drop_strokes(sandbox);
    sandbox->graph = (graph){0};
    sandbox->canvas.needs_full_redraw = true;
    // A reload keeps the camera, so that someone who is editing the map keeps their place.
    sandbox->camera.fits_world |= event == WORLD_OPENED;
}

static void record_history(sandbox *sandbox)
{
    notify_if_failed(&sandbox->notification,
                     history_record(&sandbox->toolbox.history, simulation_world(&sandbox->simulation)));
}

static void read_material_under_pointer(sandbox *sandbox)
{
    const silt_point position = camera_to_world(&sandbox->camera, sandbox->pointer);
    const silt_rect rect = {(int32_t)floor(position.x), (int32_t)floor(position.y), 1, 1};
    silt_pixel pixel = {0};
    silt_terrain_read(simulation_world(&sandbox->simulation), rect, &pixel, sizeof pixel);
    sandbox->material_under_pointer = pixel.material;
}

// Does everything that the main thread needs the world for, between two jobs of the worker.
static void update_while_idle(sandbox *sandbox, simulation_event event)
{
    if (event != WORLD_UNCHANGED)
        simulation_refresh_info(&sandbox->simulation);
    if (event == WORLD_STEPPED)
        graph_record(&sandbox->graph, &sandbox->simulation.info);
    else if (event != WORLD_UNCHANGED)
        reset_for_new_world(sandbox, event);
    if (event != WORLD_UNCHANGED)
        record_history(sandbox);
    input_run_queue(sandbox);
    window_lay_out(sandbox);
    read_material_under_pointer(sandbox);
    canvas_update(&sandbox->canvas, sandbox->painter.renderer, &sandbox->camera, &sandbox->simulation);
    overlays_collect(sandbox);
    notify_if_failed(&sandbox->notification,
                     light_cast_rays(&sandbox->toolbox.light, simulation_world(&sandbox->simulation)));
    simulation_resume(&sandbox->simulation);
}

static void draw_frame(sandbox *sandbox)
{
    simulation_event event;
    const bool world_is_idle = simulation_wait(&sandbox->simulation, MAX_STEP_WAIT_MS, &event);
    input_poll(sandbox);
    if (world_is_idle)
        update_while_idle(sandbox, event);
    else
        window_lay_out(sandbox);
    window_draw(sandbox);
    // A screenshot waits for the single steps that were requested before it.
    if (sandbox->wants_screenshot && !(sandbox->simulation.paused && sandbox->simulation.worker.busy)) {
        screenshot_save(sandbox, NULL);
        sandbox->wants_screenshot = false;
    }
}

// Sleeps for the rest of the frame, because not every display has vertical sync. While paused, it waits for
// input.
static void limit_frame_rate(const sandbox *sandbox, double frame_start)
{
    const double seconds_left = frame_start + FRAME_SECONDS - seconds_now();
    if (seconds_left > 0)
        SDL_Delay((uint32_t)(seconds_left * 1000));
    const simulation *simulation = &sandbox->simulation;
    if (simulation->paused && !simulation->worker.busy && !input_is_held(sandbox))
        SDL_WaitEventTimeout(NULL, IDLE_MS);
}

static bool run(sandbox *sandbox, const arguments *arguments)
{
    record_history(sandbox);
    sandbox->simulation.one_step_per_frame = arguments->frames > 0;
    if (sandbox->simulation.one_step_per_frame)
        simulation_resume(&sandbox->simulation);
#ifdef __EMSCRIPTEN__
    page_run(sandbox, draw_frame);
#endif
    for (long frame = 1;; frame++) {
        const double start = seconds_now();
        draw_frame(sandbox);
        if (sandbox->quit || frame == arguments->frames)
            return !arguments->screenshot || screenshot_save(sandbox, arguments->screenshot);
        SDL_RenderPresent(sandbox->painter.renderer);
        if (!sandbox->simulation.one_step_per_frame)
            limit_frame_rate(sandbox, start);
    }
}

static bool open_and_run(sandbox *sandbox, const arguments *arguments)
{
    catalog_read(&sandbox->catalog);
    if (!arguments->input && !sandbox->catalog.demo[0]) {
        fprintf(stderr, "silt-sandbox: the demo is not in %s. Name a map or a scene to open.\n",
                MAPS_INSTALLED);
        return false;
    }
    sandbox->camera.fits_world = true;
    sandbox->toolbox.sample =
        (stroke_sample){.tool = TOOL_DIG, .material = SILT_WATER, .radius = DEFAULT_BRUSH_RADIUS};
    const char *input = arguments->input ? arguments->input : sandbox->catalog.demo;
    const bool ran =
        simulation_open(&sandbox->simulation, input, &arguments->options, &sandbox->notification) &&
        window_open(sandbox) && run(sandbox, arguments);
    window_close(sandbox);
    simulation_close(&sandbox->simulation);
    free(sandbox->debug_shapes);
    free(sandbox->input_queue);
    return ran;
}

int main(int argc, char **argv)
{
    arguments arguments = {0};
    int status;
    if (!arguments_parse(argc, argv, &arguments, &status))
        return status;

    static sandbox sandbox; // too large for a stack
    const bool ran = window_find_display() && open_and_run(&sandbox, &arguments);
    SDL_Quit();
    return ran ? EXIT_SUCCESS : EXIT_FAILURE;
}
