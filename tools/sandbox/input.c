// Turns key and mouse events into actions and strokes, and runs those that were queued.
#include "input.h"

#include "body_tools.h"
#include "keys.h"
#include "overlays.h"
#include "sandbox.h"

static const float PAN_POINTS_PER_FRAME = 12;
static const float SCROLL_POINTS_PER_NOTCH = 40;

static void queue(sandbox *sandbox, queued_input input)
{
    queued_input *input_queue = array_reserve(sandbox->input_queue, &sandbox->queue_capacity,
                                              sandbox->queue_length + 1, sizeof input);
    if (!input_queue) {
        notify_error(&sandbox->notification, "There is no memory to take input");
        return;
    }
    sandbox->input_queue = input_queue;
    sandbox->input_queue[sandbox->queue_length++] = input;
}

void input_run_queue(sandbox *sandbox)
{
    for (size_t i = 0; i < sandbox->queue_length; i++) {
        const queued_input *input = &sandbox->input_queue[i];
        if (input->action.run)
            input->action.run(sandbox, input->action.argument);
        else
            toolbox_apply(&sandbox->toolbox, &sandbox->simulation, &input->sample);
        simulation_refresh_info(&sandbox->simulation);
    }
    sandbox->queue_length = 0;
    const uint8_t *held = SDL_GetKeyboardState(NULL);
    const int direction = held[key_place(SDLK_d)] - held[key_place(SDLK_a)];
    notify_if_failed(
        &sandbox->notification,
        walker_set_direction(&sandbox->toolbox, simulation_world(&sandbox->simulation), direction));
}

void input_drop_strokes(sandbox *sandbox)
{
    size_t kept = 0;
    for (size_t i = 0; i < sandbox->queue_length; i++)
        if (sandbox->input_queue[i].action.run)
            sandbox->input_queue[kept++] = sandbox->input_queue[i];
    sandbox->queue_length = kept;
}

static void perform(sandbox *sandbox, action action)
{
    if (action.needs_world)
        queue(sandbox, (queued_input){.action = action});
    else if (action.run)
        action.run(sandbox, action.argument);
}

static void extend_stroke(sandbox *sandbox, bool begins, bool ends)
{
    stroke_sample *sample = &sandbox->toolbox.sample;
    const silt_point position = camera_to_world(&sandbox->camera, sandbox->pointer);
    sample->start = begins ? position : sample->start;
    sample->from = begins ? position : sample->to;
    sample->to = position;
    sample->begins = begins;
    sample->ends = ends;
    queue(sandbox, (queued_input){.sample = *sample});
}

static bool handle_menu_key(sandbox *sandbox, SDL_Keycode key)
{
    const int count = sandbox->catalog.count;
    if (sandbox->dialog != DIALOG_SCENES || count == 0)
        return false;
    if (key == SDLK_UP || key == SDLK_DOWN)
        sandbox->selected_scene = (sandbox->selected_scene + (key == SDLK_UP ? count - 1 : 1)) % count;
    else if (key == SDLK_RETURN || key == SDLK_KP_ENTER)
        open_scene(sandbox, sandbox->selected_scene);
    else
        return false;
    return true;
}

static void press_key(sandbox *sandbox, const SDL_KeyboardEvent *event)
{
    const SDL_Keycode key = key_meaning(event->keysym);
    if (handle_menu_key(sandbox, key))
        return;
    for (int i = 0; i < COMMAND_COUNT; i++) {
        const command *command = &COMMANDS[i];
        if (command->key == key && (command->repeats || !event->repeat) &&
            (!command->needs_ctrl || event->keysym.mod & (KMOD_CTRL | KMOD_GUI)))
            perform(sandbox, command->action);
    }
    for (int i = 0; i < TOOL_COUNT && !event->repeat; i++)
        if (TOOLS[i].key == key)
            choose_tool(sandbox, i);
    for (int i = 0; i < OVERLAY_COUNT && !event->repeat; i++)
        if (OVERLAYS[i].key == key)
            toggle_overlay(sandbox, i);
}

static void move_pointer(sandbox *sandbox, int x, int y)
{
    const SDL_FPoint pointer = {(float)x * sandbox->pixels_per_window_unit,
                                (float)y * sandbox->pixels_per_window_unit};
    // Pan by whole screen pixels, so that the canvas can reuse what stays in view.
    if (sandbox->panning)
        camera_pan(&sandbox->camera, roundf(pointer.x) - roundf(sandbox->pointer.x),
                   roundf(pointer.y) - roundf(sandbox->pointer.y));
    sandbox->pointer = pointer;
}

static void click(sandbox *sandbox, const SDL_MouseButtonEvent *event)
{
    move_pointer(sandbox, event->x, event->y);
    const bool down = event->state == SDL_PRESSED;
    const button *button = button_under_pointer(sandbox);
    if (event->button != SDL_BUTTON_LEFT) {
        sandbox->panning = down && !button;
    } else if (down && button) {
        perform(sandbox, button->action);
    } else if (down || sandbox->toolbox.pressed) {
        extend_stroke(sandbox, down, !down);
        sandbox->toolbox.pressed = down;
    }
}

static void turn_wheel(sandbox *sandbox, const SDL_MouseWheelEvent *event)
{
    if (in_points(sandbox, sandbox->pointer).x < SIDEBAR_WIDTH)
        sandbox->sidebar_scroll -= event->preciseY * SCROLL_POINTS_PER_NOTCH;
    else if (SDL_GetModState() & (KMOD_CTRL | KMOD_SHIFT))
        resize_brush(sandbox, event->y);
    else
        zoom_at_pointer(sandbox, event->preciseY);
}

static void handle_event(sandbox *sandbox, const SDL_Event *event)
{
    switch (event->type) {
    case SDL_QUIT:
        sandbox->quit = true;
        break;
    case SDL_KEYDOWN:
        press_key(sandbox, &event->key);
        break;
    case SDL_MOUSEMOTION:
        move_pointer(sandbox, event->motion.x, event->motion.y);
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        click(sandbox, &event->button);
        break;
    case SDL_MOUSEWHEEL:
        turn_wheel(sandbox, &event->wheel);
        break;
    case SDL_DROPFILE:
        simulation_request_open(&sandbox->simulation, event->drop.file);
        SDL_free(event->drop.file);
        break;
    case SDL_DROPTEXT:
        SDL_free(event->drop.file);
        break;
    default:
        break;
    }
}

static SDL_Point held_arrows(void)
{
    const uint8_t *held = SDL_GetKeyboardState(NULL);
    return (SDL_Point){held[SDL_SCANCODE_RIGHT] - held[SDL_SCANCODE_LEFT],
                       held[SDL_SCANCODE_DOWN] - held[SDL_SCANCODE_UP]};
}

static void pan_by_keys(sandbox *sandbox)
{
    const SDL_Point arrows = held_arrows();
    const float distance = roundf(PAN_POINTS_PER_FRAME * sandbox->painter.scale);
    if ((arrows.x || arrows.y) && sandbox->dialog == DIALOG_NONE)
        camera_pan(&sandbox->camera, (float)-arrows.x * distance, (float)-arrows.y * distance);
}

bool input_is_held(const sandbox *sandbox)
{
    const SDL_Point arrows = held_arrows();
    return sandbox->toolbox.pressed || arrows.x || arrows.y;
}

void input_poll(sandbox *sandbox)
{
    SDL_Event event;
    while (SDL_PollEvent(&event))
        handle_event(sandbox, &event);
    pan_by_keys(sandbox);
    if (sandbox->toolbox.pressed)
        extend_stroke(sandbox, false, false);
}
