// What the keys and buttons do.
#include "sandbox.h"

static const float BRUSH_NOTCH = 1.25F;
static const float ZOOM_NOTCHES_PER_DOUBLING = 4;

void choose_tool(sandbox *sandbox, int tool)
{
    gesture *gesture = &sandbox->hand.gesture;
    const char *const *variants = TOOLS[tool].variants;
    if (variants && tool == gesture->tool)
        gesture->variant = variants[gesture->variant + 1] ? gesture->variant + 1 : 0;
    gesture->tool = tool;
    sandbox->hand.pressed = false;
}

void choose_material(sandbox *sandbox, int material)
{
    sandbox->hand.gesture.material = (uint32_t)material;
    if (sandbox->hand.gesture.tool != TOOL_POUR)
        choose_tool(sandbox, TOOL_PAINT);
}

static void next_material(sandbox *sandbox, int direction)
{
    const int count = (int)sandbox->stage.survey.material_count;
    choose_material(sandbox, ((int)sandbox->hand.gesture.material + direction + count) % count);
}

static void pick_material(sandbox *sandbox, int unused)
{
    (void)unused;
    choose_material(sandbox, (int)sandbox->material_under_pointer);
}

void resize_brush(sandbox *sandbox, int notches)
{
    float *radius = &sandbox->hand.gesture.radius;
    const float scaled = *radius * powf(BRUSH_NOTCH, (float)notches);
    const float whole = notches > 0 ? ceilf(scaled) : floorf(scaled);
    *radius = SDL_clamp(whole, MIN_BRUSH_RADIUS, MAX_BRUSH_RADIUS);
}

void zoom_at_pointer(sandbox *sandbox, float notches)
{
    camera_zoom(&sandbox->camera, exp2f(notches / ZOOM_NOTCHES_PER_DOUBLING), sandbox->pointer);
}

static void zoom(sandbox *sandbox, int notches)
{
    const SDL_Rect port = sandbox->camera.port;
    const SDL_FPoint centre = {(float)port.x + (float)port.w / 2, (float)port.y + (float)port.h / 2};
    camera_zoom(&sandbox->camera, exp2f((float)notches / ZOOM_NOTCHES_PER_DOUBLING), centre);
}

static void fit(sandbox *sandbox, int unused)
{
    (void)unused;
    sandbox->camera.fitted = true;
}

static void toggle_pause(sandbox *sandbox, int unused)
{
    (void)unused;
    sandbox->stage.paused = !sandbox->stage.paused;
    sandbox->stage.single_steps = 0;
}

static void take_steps(sandbox *sandbox, int steps)
{
    sandbox->stage.paused = true;
    sandbox->stage.single_steps += (uint32_t)steps;
}

static void restart(sandbox *sandbox, int unused)
{
    (void)unused;
    stage_request(&sandbox->stage, sandbox->stage.path);
}

static void go_back(sandbox *sandbox, int moment, const char *if_none)
{
    if (moment < 0)
        notice_news(&sandbox->notice, "%s", if_none);
    else
        notice_check(&sandbox->notice,
                     history_go_back(&sandbox->hand.history, stage_world(&sandbox->stage), moment));
}

static void undo(sandbox *sandbox, int unused)
{
    (void)unused;
    go_back(sandbox, history_last_stroke(&sandbox->hand.history), "Nothing to undo");
}

static void rewind_time(sandbox *sandbox, int unused)
{
    (void)unused;
    sandbox->stage.paused = true;
    sandbox->stage.single_steps = 0;
    go_back(sandbox, history_moment_before(&sandbox->hand.history, sandbox->stage.survey.stats.step),
            "Nothing earlier is kept");
}

static void save(sandbox *sandbox, int unused)
{
    (void)unused;
    sandbox->stage.save_requested = true;
}

static void load(sandbox *sandbox, int unused)
{
    (void)unused;
    stage_request_saved(&sandbox->stage);
}

static void leap(sandbox *sandbox, int unused)
{
    (void)unused;
    notice_check(&sandbox->notice, walker_leap(&sandbox->hand, stage_world(&sandbox->stage)));
}

static void add_threads(sandbox *sandbox, int more)
{
    stage *stage = &sandbox->stage;
    const uint32_t threads =
        (uint32_t)SDL_clamp((int)stage->survey.stats.threads + more, 1, SILT_MAX_THREADS);
    if (!notice_check(&sandbox->notice, silt_world_set_threads(stage_world(stage), threads)))
        return;
    stage->options.host.threads = threads;
    notice_news(&sandbox->notice, "Threads: %u", threads);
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
    sandbox->chosen_scene = scene;
    stage_request(&sandbox->stage, sandbox->catalog.scenes[scene].path);
}

void dismiss(sandbox *sandbox, int unused)
{
    (void)unused;
    sandbox->hand.lamp.lit &= sandbox->dialog != DIALOG_NONE;
    sandbox->dialog = DIALOG_NONE;
    notice_dismiss(&sandbox->notice);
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
    {SDLK_o, "O", "Open a scene from the menu", "Scenes", .action = {.run = toggle_dialog, DIALOG_SCENES}},
    {SDLK_h, "H, F1", "Show this help", "Help", .action = {.run = toggle_dialog, DIALOG_HELP}},
    {SDLK_F1, .action = {.run = toggle_dialog, DIALOG_HELP}},
    {SDLK_LEFTBRACKET, "[  ]", "Smaller or larger brush", .action = {.run = resize_brush, -1}, true},
    {SDLK_RIGHTBRACKET, .action = {.run = resize_brush, 1}, true},
    {SDLK_COMMA, ",  .", "Previous or next material", .action = {.run = next_material, -1}, true},
    {SDLK_PERIOD, .action = {.run = next_material, 1}, true},
    {SDLK_i, "I", "Pick the material under the pointer", .action = {.run = pick_material}},
    {SDLK_w, "W", "Make the walker jump", .action = {leap, .needs_world = true}},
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
    {SDLK_q, "Ctrl+Q", "Quit", .action = {.run = quit}, .with_control = true},
};
const int COMMAND_COUNT = LENGTH_OF(COMMANDS);
