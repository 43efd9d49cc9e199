// The commands that keys and buttons run. To add one, write its function and give it a row in COMMANDS.
#pragma once

#include "util.h"

typedef struct sandbox sandbox;

// A function to call, with its argument. If it needs the world, it is queued until no step is running.
typedef struct action {
    void (*run)(sandbox *sandbox, int argument);
    int argument;
    bool needs_world;
} action;

typedef struct command {
    SDL_Keycode key;
    const char *key_name, *help; // both null if the row above describes this key too
    const char *button;          // its label in the sidebar, or null
    action action;
    bool repeats;    // it runs again and again while the key is held
    bool needs_ctrl; // it needs Ctrl, because pressing it by accident would be costly
} command;

extern const command COMMANDS[];
extern const int COMMAND_COUNT;

void choose_tool(sandbox *sandbox, int tool);
void choose_material(sandbox *sandbox, int material);
void resize_brush(sandbox *sandbox, int notches);
void zoom_at_pointer(sandbox *sandbox, float notches);
void toggle_overlay(sandbox *sandbox, int overlay);
void toggle_dialog(sandbox *sandbox, int which);
void open_scene(sandbox *sandbox, int scene);
void dismiss(sandbox *sandbox, int unused);
