// Buttons, which are listed afresh each time the window is drawn.
#include "sandbox.h"

void button_add(sandbox *sandbox, SDL_FRect rect, action action)
{
    if (sandbox->button_count < MAX_BUTTONS)
        sandbox->buttons[sandbox->button_count++] = (button){rect, action};
}

void button_draw(sandbox *sandbox, SDL_FRect rect, action action, bool chosen)
{
    const bool hovered = holds(rect, in_points(sandbox, sandbox->pointer));
    ink_rounded(&sandbox->ink, rect, chosen ? COLOR_CHOSEN : hovered ? COLOR_HOVER : COLOR_BUTTON);
    button_add(sandbox, rect, action);
}

const button *button_under_pointer(const sandbox *sandbox)
{
    for (int i = sandbox->button_count - 1; i >= 0; i--)
        if (holds(sandbox->buttons[i].rect, in_points(sandbox, sandbox->pointer)))
            return &sandbox->buttons[i];
    return NULL;
}
