// What the keys and buttons do.
#include "commands.h"

#include "body_tools.h"
#include "sandbox.h"

// One notch of the wheel scales the brush or the zoom by about a fifth, which is fine enough to aim with.
static const float BRUSH_SCALE_PER_NOTCH = 1.25F;
static const float ZOOM_NOTCHES_PER_DOUBLING = 4;

void choose_tool(sandbox *sandbox, int tool)
{
    stroke_sample *sample = &sandbox->toolbox.sample;
    const char *const *variants = TOOLS[tool].variants;
    if (variants && tool == sample->tool)
        sample->variant = variants[sample->variant + 1] ? sample->variant + 1 : 0;
    sample->tool = tool;
    sandbox->toolbox.pressed = false;
}

enum {
    BREEZE = 50 // px/s
};

void choose_material(sandbox *sandbox, int material)
{
    sandbox->toolbox.sample.material = (uint32_t)material;
    if (sandbox->toolbox.sample.tool != TOOL_POUR)
        choose_tool(sandbox, TOOL_PAINT);
}

static void next_material(sandbox *sandbox, int direction)
{
    const int count = (int)sandbox->simulation.info.material_count;
    choose_material(sandbox, ((int)sandbox->toolbox.sample.material + direction + count) % count);
}

// Goes from calm to a wind from the left, then to one from the right, and back to calm.
static void change_wind(sandbox *sandbox, int speed)
{
    simulation *simulation = &sandbox->simulation;
    const float before = simulation->info.config.wind.x, turned = before > 0 ? -(float)speed : 0;
    const silt_vec wind = {before == 0 ? (float)speed : turned, 0};
    if (notify_if_failed(simulation->notification, silt_world_set_wind(simulation_world(simulation), wind)))
        notify_info(simulation->notification, "Wind: %.0f px/s", (double)wind.x);
    simulation_refresh_info(simulation);
}

static void pick_material(sandbox *sandbox, int unused)
{
    (void)unused;
    choose_material(sandbox, (int)sandbox->material_under_pointer);
}

void resize_brush(sandbox *sandbox, int notches)
{
    float *radius = &sandbox->toolbox.sample.radius;
    const float scaled = *radius * powf(BRUSH_SCALE_PER_NOTCH, (float)notches);
    const float rounded = notches > 0 ? ceilf(scaled) : floorf(scaled);
    *radius = SDL_clamp(rounded, MIN_BRUSH_RADIUS, MAX_BRUSH_RADIUS);
}

void zoom_at_pointer(sandbox *sandbox, float notches)
{
    camera_zoom(&sandbox->camera, exp2f(notches / ZOOM_NOTCHES_PER_DOUBLING), sandbox->pointer);
}

static void zoom(sandbox *sandbox, int notches)
{
    const SDL_Rect viewport = sandbox->camera.viewport;
    const SDL_FPoint centre = {(float)viewport.x + (float)viewport.w / 2,
                               (float)viewport.y + (float)viewport.h / 2};
    camera_zoom(&sandbox->camera, exp2f((float)notches / ZOOM_NOTCHES_PER_DOUBLING), centre);
}

static void fit(sandbox *sandbox, int unused)
{
    (void)unused;
    sandbox->camera.fits_world = true;
}

static void toggle_pause(sandbox *sandbox, int unused)
{
    (void)unused;
    sandbox->simulation.paused = !sandbox->simulation.paused;
    sandbox->simulation.single_steps = 0;
}

static void take_steps(sandbox *sandbox, int steps)
{
    sandbox->simulation.paused = true;
    sandbox->simulation.single_steps += (uint32_t)steps;
}

static void restart(sandbox *sandbox, int unused)
{
    (void)unused;
    simulation_request_open(&sandbox->simulation, sandbox->simulation.path);
}

static void go_back(sandbox *sandbox, int index, const char *message_if_none)
{
    if (index < 0)
        notify_info(&sandbox->notification, "%s", message_if_none);
    else
        notify_if_failed(
            &sandbox->notification,
            history_restore(&sandbox->toolbox.history, simulation_world(&sandbox->simulation), index));
}

static void undo(sandbox *sandbox, int unused)
{
    (void)unused;
    go_back(sandbox, history_last_stroke(&sandbox->toolbox.history), "Nothing to undo");
}

static void rewind_time(sandbox *sandbox, int unused)
{
    (void)unused;
    sandbox->simulation.paused = true;
    sandbox->simulation.single_steps = 0;
    go_back(sandbox, history_entry_before(&sandbox->toolbox.history, sandbox->simulation.info.stats.step),
            "Nothing earlier is kept");
}

static void save(sandbox *sandbox, int unused)
{
    (void)unused;
    sandbox->simulation.save_requested = true;
}

static void load(sandbox *sandbox, int unused)
{
    (void)unused;
    simulation_request_last_snapshot(&sandbox->simulation);
}

static void jump(sandbox *sandbox, int unused)
{
    (void)unused;
    notify_if_failed(&sandbox->notification,
                     walker_jump(&sandbox->toolbox, simulation_world(&sandbox->simulation)));
}

static void add_threads(sandbox *sandbox, int more)
{
    simulation *simulation = &sandbox->simulation;
    const uint32_t threads =
        (uint32_t)SDL_clamp((int)simulation->info.stats.threads + more, 1, SILT_MAX_THREADS);
    if (!notify_if_failed(&sandbox->notification,
                          silt_world_set_threads(simulation_world(simulation), threads)))
        return;
    simulation->options.host.threads = threads;
    notify_info(&sandbox->notification, "Threads: %u", threads);
}

static void toggle_collapse(sandbox *sandbox, int unused)
{
    (void)unused;
    simulation *simulation = &sandbox->simulation;
    const bool collapse = !simulation->info.config.collapse;
    if (notify_if_failed(&sandbox->notification,
                         silt_world_set_collapse(simulation_world(simulation), collapse)))
        notify_info(&sandbox->notification, "Collapse is %s",
                    collapse ? "on: terrain that is cut loose falls" : "off: terrain stays where it is");
}

static void toggle_freezing(sandbox *sandbox, int unused)
{
    (void)unused;
    silt_world *world = simulation_world(&sandbox->simulation);
    uint32_t count;
    const bool freezes = silt_world_get_active_regions(world, NULL, 0, &count) == SILT_OK;
    const silt_rect view = camera_view(&sandbox->camera, 0);
    if (notify_if_failed(&sandbox->notification, silt_world_set_active_regions(world, &view, freezes)))
        notify_info(&sandbox->notification, "%s",
                    freezes ? "Everything that is now out of view is frozen" : "The whole world is active");
}

static void ask_for_screenshot(sandbox *sandbox, int unused)
{
    (void)unused;
    sandbox->wants_screenshot = true;
}

static void toggle_full_screen(sandbox *sandbox, int unused)
{
    (void)unused;
    const bool full = SDL_GetWindowFlags(sandbox->window) & SDL_WINDOW_FULLSCREEN;
    SDL_SetWindowFullscreen(sandbox->window, full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
}

void toggle_overlay(sandbox *sandbox, int overlay)
{
    sandbox->overlays ^= 1U << overlay;
}

void toggle_dialog(sandbox *sandbox, int which)
{
    sandbox->dialog = sandbox->dialog == (dialog)which ? DIALOG_NONE : (dialog)which;
}

void open_scene(sandbox *sandbox, int scene)
{
    sandbox->dialog = DIALOG_NONE;
    sandbox->selected_scene = scene;
    simulation_request_open(&sandbox->simulation, sandbox->catalog.scenes[scene].path);
}

void dismiss(sandbox *sandbox, int unused)
{
    (void)unused;
    if (sandbox->dialog == DIALOG_NONE)
        sandbox->toolbox.light.enabled = false;
    sandbox->dialog = DIALOG_NONE;
    notification_dismiss(&sandbox->notification);
}

static void quit(sandbox *sandbox, int unused)
{
    (void)unused;
    sandbox->quit = true;
}

const command COMMANDS[] = {
    {SDLK_SPACE, "Space", "Pause or go on", "Pause", .action = {.run = toggle_pause}},
    {SDLK_n, "N", "Take one step", "Step", {.run = take_steps, 1}, .repeats = true},
    {SDLK_z, "Z", "Go back to before the last stroke", "Undo", {undo, .needs_world = true}, .repeats = true},
    {SDLK_BACKSPACE,
     "Backspace",
     "Rewind; hold it to go further",
     "Rewind",
     {rewind_time, .needs_world = true},
     .repeats = true},
    {SDLK_F5, "F5", "Save a snapshot", "Save", .action = {save, .needs_world = true}},
    {SDLK_F9, "F9", "Load the last snapshot", "Load", .action = {load, .needs_world = true}},
    {SDLK_r, "R", "Start again from the file", "Restart", .action = {.run = restart}},
    {SDLK_l, "L", "Turn the collapse of loose terrain off or on", "Collapse",
     .action = {toggle_collapse, .needs_world = true}},
    {SDLK_y, "Y", "Freeze what is out of view, or thaw it", .action = {toggle_freezing, .needs_world = true}},
    {SDLK_o, "O", "Open a scene from the menu", "Scenes", .action = {.run = toggle_dialog, DIALOG_SCENES}},
    {SDLK_h, "H, F1", "Show this help", "Help", .action = {.run = toggle_dialog, DIALOG_HELP}},
    {SDLK_F1, .action = {.run = toggle_dialog, DIALOG_HELP}},
    {SDLK_LEFTBRACKET, "[  ]", "Smaller or larger brush", .action = {.run = resize_brush, -1}, true},
    {SDLK_RIGHTBRACKET, .action = {.run = resize_brush, 1}, true},
    {SDLK_COMMA, ",  .", "Previous or next material", .action = {.run = next_material, -1}, true},
    {SDLK_PERIOD, .action = {.run = next_material, 1}, true},
    {SDLK_i, "I", "Pick the material under the pointer", .action = {.run = pick_material}},
    {SDLK_j, "J", "Wind to the right, to the left, or none", .action = {change_wind, BREEZE, true}},
    {SDLK_w, "W", "Make the walker jump", .action = {jump, .needs_world = true}},
    {SDLK_MINUS, "-  +", "Zoom out or in", .action = {.run = zoom, -1}, true},
    {SDLK_EQUALS, .action = {.run = zoom, 1}, true},
    {SDLK_PLUS, .action = {.run = zoom, 1}, true},
    {SDLK_KP_MINUS, .action = {.run = zoom, -1}, true},
    {SDLK_KP_PLUS, .action = {.run = zoom, 1}, true},
    {SDLK_f, "F", "Fit the whole world", .action = {.run = fit}},
    {SDLK_PAGEDOWN, "PgDn, PgUp", "Fewer or more threads", .action = {add_threads, -1, true}},
    {SDLK_PAGEUP, .action = {add_threads, 1, true}},
    {SDLK_F11, "F11", "Full screen", .action = {.run = toggle_full_screen}},
    {SDLK_F12, "F12", "Save a screenshot", .action = {ask_for_screenshot, .needs_world = true}},
    {SDLK_ESCAPE, "Esc", "Close a panel, or put the light out", .action = {.run = dismiss}},
    {SDLK_q, "Ctrl+Q", "Quit", .action = {.run = quit}, .needs_ctrl = true},
};
const int COMMAND_COUNT = LENGTH_OF(COMMANDS);
