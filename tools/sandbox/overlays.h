// The debug overlays. To add one, write its function and give it a row in OVERLAYS.
#pragma once

#include "world_overlays.h"

// An overlay either draws itself or collects debug shapes from the world. The other function is null.
typedef struct overlay {
    SDL_Keycode key;
    const char *name, *help;
    void (*draw)(const sandbox *sandbox);
    overlay_collector *collect;
} overlay;

extern const overlay OVERLAYS[];
extern const int OVERLAY_COUNT;

// Collects the debug shapes of the enabled overlays. The world must be idle and the canvas up to date.
void overlays_collect(sandbox *sandbox);
void overlays_draw(const sandbox *sandbox);
