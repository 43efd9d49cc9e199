// The state of the whole sandbox.
//
// Input handlers never touch the world, because a step may be running. They queue their work, which is done
// in order when the world is next idle.
#pragma once

#include "buttons.h"
#include "canvas.h"
#include "catalog.h"
#include "graph.h"
#include "input.h"
#include "panels.h"
#include "sidebar.h"
#include "status_bar.h"
#include "toolbox.h"
#include "world_overlays.h"

enum {
    MAX_BUTTONS = 512
};

struct sandbox {
    SDL_Window *window;
    painter painter;
    SDL_FRect area; // where the world is shown, in points
    float pixels_per_window_unit, window_units_per_point;

    simulation simulation;
    camera camera;
    canvas canvas;
    toolbox toolbox;
    graph graph;
    catalog catalog;
    notification notification;

    queued_input *input_queue;
    size_t queue_length, queue_capacity;

    SDL_FPoint pointer; // screen pixels
    bool panning;
    uint32_t material_under_pointer;

    button buttons[MAX_BUTTONS]; // from the last frame; later buttons are on top
    int button_count;
    float sidebar_scroll; // points
    dialog dialog;
    int selected_scene;
    uint32_t overlays; // a bit for each row of OVERLAYS
    debug_shape *debug_shapes;
    size_t debug_shape_count, debug_shape_capacity;
    bool wants_screenshot, quit;
};

// Converts screen pixels to points, the unit of the user interface.
static inline SDL_FPoint in_points(const sandbox *sandbox, SDL_FPoint screen)
{
    return (SDL_FPoint){screen.x / sandbox->painter.scale, screen.y / sandbox->painter.scale};
}
