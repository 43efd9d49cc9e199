// The tools that the mouse holds. To add one, write its function and give it a row in TOOLS.
#pragma once

#include "history.h"
#include "stage.h"

enum {
    TOOL_DIG,
    TOOL_PAINT,
    MIN_BRUSH_RADIUS = 1,
    MAX_BRUSH_RADIUS = 256
};

// One moment of a stroke, with the settings that it was made with. It may wait for the world to be free.
typedef struct gesture {
    int tool;
    uint32_t material;
    float radius;
    silt_point from, to;
    bool begins;
} gesture;

typedef struct hand {
    gesture gesture; // the present settings, and where the stroke last was
    bool pressed;
    history history;
    silt_body held;
    uint32_t random;
} hand;

typedef struct tool {
    SDL_Keycode key;
    const char *name, *help;
    silt_status (*use)(hand *hand, stage *stage, const gesture *gesture);
} tool;

extern const tool TOOLS[];
extern const int TOOL_COUNT;

// The world must be free and surveyed.
void hand_use(hand *hand, stage *stage, const gesture *gesture);

// Forgets all that belonged to the last world.
void hand_reset(hand *hand);
