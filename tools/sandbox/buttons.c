// Adds, draws and hit-tests buttons.
#include "buttons.h"

#include "sandbox.h"

void button_add(sandbox *sandbox, SDL_FRect rect, action action)
{
    if (sandbox->button_count < MAX_BUTTONS)
        sandbox->buttons[sandbox->button_count++] = (button){rect, action};
}

void button_draw(sandbox *sandbox, SDL_FRect rect, action action, bool chosen)
{
    const bool hovered = rect_contains(rect, in_points(sandbox, sandbox->pointer));
    uint32_t color = hovered ? COLOR_HOVER : COLOR_BUTTON;
    if (chosen)
        color = COLOR_SELECTED;
    paint_rounded_rect(&sandbox->painter, rect, color);
    button_add(sandbox, rect, action);
}

const button *button_under_pointer(const sandbox *sandbox)
{
    for (int i = sandbox->button_count - 1; i >= 0; i--)
        if (rect_contains(sandbox->buttons[i].rect, in_points(sandbox, sandbox->pointer)))
            return &sandbox->buttons[i];
    return NULL;
}
