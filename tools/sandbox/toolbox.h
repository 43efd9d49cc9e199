// The mouse tools and their state. To add a tool, write its function and give it a row in TOOLS.
#pragma once

#include "history.h"
#include "light.h"
#include "picking.h"
#include "simulation.h"

enum {
    TOOL_DIG,
    TOOL_PAINT,
    TOOL_POUR = 7,
    MIN_BRUSH_RADIUS = 1,
    MAX_BRUSH_RADIUS = 256
};

// One sample of a mouse stroke, with the settings that it was made with. It may be queued until the world is
// idle.
typedef struct stroke_sample {
    int tool, variant;
    uint32_t material;
    float radius;
    silt_point start;    // where the stroke began
    silt_point from, to; // the segment since the previous sample
    bool begins, ends;
} stroke_sample;

typedef struct toolbox {
    stroke_sample sample; // the current settings, and the stroke's latest position
    bool pressed;
    history history;
    light light;
    body_point held;
    silt_body walker;
    uint32_t random;
} toolbox;

typedef silt_status tool_function(toolbox *toolbox, simulation *simulation, const stroke_sample *sample);

typedef struct tool {
    SDL_Keycode key;
    const char *name, *help;
    tool_function *apply;
    // The names that choosing the tool again cycles through, ending with null; or null if it has none.
    const char *const *variants;
    bool shows_aim_line; // a line is shown from the start of the drag
    bool read_only;      // it does not change the world, so there is nothing to undo
} tool;

extern const tool TOOLS[];
extern const int TOOL_COUNT;

// Applies the sample's tool. The world must be idle, and the simulation's `info` up to date.
void toolbox_apply(toolbox *toolbox, simulation *simulation, const stroke_sample *sample);

// Forgets everything that referred to the previous world.
void toolbox_reset(toolbox *toolbox);
