// Reads the keyboard and the mouse, and queues whatever must wait until the world is idle.
#pragma once

#include "commands.h"
#include "toolbox.h"

// An action that waits for the world. If `action.run` is null, it is a sample of a stroke instead.
typedef struct queued_input {
    action action;
    stroke_sample sample;
} queued_input;

void input_poll(sandbox *sandbox);

// Returns whether a key or button that acts on every frame is held down.
bool input_is_held(const sandbox *sandbox);

// Runs the queued input in order. The world must be idle.
void input_run_queue(sandbox *sandbox);

// Drops the queued strokes. Call it when the world is replaced, because they were aimed at the old one.
void input_drop_strokes(sandbox *sandbox);
