// Turning keys and the mouse into actions and gestures, and carrying out those that had to wait.
#include "sandbox.h"

static const float PAN_POINTS_PER_FRAME = 12;
static const float SCROLL_POINTS_PER_NOTCH = 40;

static void queue(sandbox *sandbox, order order)
{
    struct order *orders =
        with_room(sandbox->orders, &sandbox->order_capacity, sandbox->order_count + 1, sizeof order);
    if (!orders) {
        notice_error(&sandbox->notice, "There is no memory to take input");
        return;
    }
    sandbox->orders = orders;
    sandbox->orders[sandbox->order_count++] = order;
}

void input_run_orders(sandbox *sandbox)
{
    for (size_t i = 0; i < sandbox->order_count; i++) {
        const order *order = &sandbox->orders[i];
        if (order->action.run)
            order->action.run(sandbox, order->action.argument);
        else
            hand_use(&sandbox->hand, &sandbox->stage, &order->gesture);
        stage_survey(&sandbox->stage);
    }
    sandbox->order_count = 0;
    const uint8_t *held = SDL_GetKeyboardState(NULL);
    const int direction = held[SDL_GetScancodeFromKey(SDLK_d)] - held[SDL_GetScancodeFromKey(SDLK_a)];
    notice_check(&sandbox->notice, walker_stride(&sandbox->hand, stage_world(&sandbox->stage), direction));
}

void input_drop_gestures(sandbox *sandbox)
{
    size_t kept = 0;
    for (size_t i = 0; i < sandbox->order_count; i++)
        if (sandbox->orders[i].action.run)
            sandbox->orders[kept++] = sandbox->orders[i];
    sandbox->order_count = kept;
}

static void perform(sandbox *sandbox, action action)
{
    if (action.needs_world)
        queue(sandbox, (order){.action = action});
    else if (action.run)
        action.run(sandbox, action.argument);
}

static void extend_stroke(sandbox *sandbox, bool begins, bool ends)
{
    gesture *gesture = &sandbox->hand.gesture;
    const silt_point place = camera_to_world(&sandbox->camera, sandbox->pointer);
    gesture->start = begins ? place : gesture->start;
    gesture->from = begins ? place : gesture->to;
    gesture->to = place;
    gesture->begins = begins;
    gesture->ends = ends;
    queue(sandbox, (order){.gesture = *gesture});
}

static bool menu_takes_key(sandbox *sandbox, SDL_Keycode key)
{
    const int count = sandbox->catalog.count;
    if (sandbox->dialog != DIALOG_SCENES || count == 0)
        return false;
    if (key == SDLK_UP || key == SDLK_DOWN)
        sandbox->chosen_scene = (sandbox->chosen_scene + (key == SDLK_UP ? count - 1 : 1)) % count;
    else if (key == SDLK_RETURN || key == SDLK_KP_ENTER)
        open_scene(sandbox, sandbox->chosen_scene);
    else
        return false;
    return true;
}

static void press_key(sandbox *sandbox, const SDL_KeyboardEvent *event)
{
    const SDL_Keycode key = event->keysym.sym;
    if (menu_takes_key(sandbox, key))
        return;
    for (int i = 0; i < COMMAND_COUNT; i++) {
        const command *command = &COMMANDS[i];
        if (command->key == key && (command->repeats || !event->repeat) &&
            (!command->with_control || event->keysym.mod & (KMOD_CTRL | KMOD_GUI)))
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
    // By whole screen pixels, so that the canvas can keep what stays in view.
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
    } else if (down || sandbox->hand.pressed) {
        extend_stroke(sandbox, down, !down);
        sandbox->hand.pressed = down;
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

static void handle(sandbox *sandbox, const SDL_Event *event)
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
        stage_request(&sandbox->stage, event->drop.file);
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
    const float pace = roundf(PAN_POINTS_PER_FRAME * sandbox->ink.scale);
    if ((arrows.x || arrows.y) && sandbox->dialog == DIALOG_NONE)
        camera_pan(&sandbox->camera, (float)-arrows.x * pace, (float)-arrows.y * pace);
}

bool input_is_held(const sandbox *sandbox)
{
    const SDL_Point arrows = held_arrows();
    return sandbox->hand.pressed || arrows.x || arrows.y;
}

void input_poll(sandbox *sandbox)
{
    SDL_Event event;
    while (SDL_PollEvent(&event))
        handle(sandbox, &event);
    pan_by_keys(sandbox);
    if (sandbox->hand.pressed)
        extend_stroke(sandbox, false, false);
}
