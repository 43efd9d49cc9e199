// Immediate-mode buttons: the list is rebuilt each time the window is drawn.
#pragma once

#include "commands.h"

typedef struct button {
    SDL_FRect rect;
    action action;
} button;

// Makes a click in `rect` run `action`. With an empty action, it only blocks clicks on what is behind it.
void button_add(sandbox *sandbox, SDL_FRect rect, action action);

// Adds a button and draws its background.
void button_draw(sandbox *sandbox, SDL_FRect rect, action action, bool chosen);

// Returns the topmost button under the pointer, or null.
const button *button_under_pointer(const sandbox *sandbox);
