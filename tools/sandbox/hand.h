// The tools that the mouse holds. To add one, write its function and give it a row in TOOLS.
#pragma once

#include "history.h"
#include "lamp.h"
#include "stage.h"

enum {
    TOOL_DIG,
    TOOL_PAINT,
    TOOL_POUR = 7,
    MIN_BRUSH_RADIUS = 1,
    MAX_BRUSH_RADIUS = 256
};

// One moment of a stroke, with the settings that it was made with. It may wait for the world to be free.
typedef struct gesture {
    int tool, variant;
    uint32_t material;
    float radius;
    silt_point start;    // of the stroke
    silt_point from, to; // since the last moment
    bool begins, ends;
} gesture;

typedef struct hand {
    gesture gesture; // the present settings, and where the stroke last was
    bool pressed;
    history history;
    lamp lamp;
    silt_body held, walker;
    uint32_t random;
} hand;

typedef silt_status tool_use(hand *hand, stage *stage, const gesture *gesture);

typedef struct tool {
    SDL_Keycode key;
    const char *name, *help;
    tool_use *use;
    const char *const
        *variants; // null, or the names that it goes through when chosen again, ending with null
    bool aims;     // it is dragged from one place to another
    bool harmless; // it leaves the world alone, so there is nothing to undo
} tool;

extern const tool TOOLS[];
extern const int TOOL_COUNT;

// The world must be free and surveyed.
void hand_use(hand *hand, stage *stage, const gesture *gesture);

// Forgets all that belonged to the last world.
void hand_reset(hand *hand);

// toys.c: the tools that act on bodies.

tool_use erase_bodies, pour_balls, drop_boulder, drag_body, link_bodies, shoot, place_walker;

// `direction` is -1, 0 or 1. These do nothing without a walker.
silt_status walker_stride(const hand *hand, silt_world *world, int direction);
silt_status walker_leap(const hand *hand, silt_world *world);
