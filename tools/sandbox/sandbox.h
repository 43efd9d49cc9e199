// The sandbox's state, and the parts of it that act on the whole: commands, input, overlays and panels.
//
// Input never touches the world, which may be in mid-step. It queues orders, and they are carried out, in
// turn, when the world is next free.
#pragma once

#include "canvas.h"
#include "catalog.h"
#include "graph.h"
#include "hand.h"

enum {
    SIDEBAR_WIDTH = 224, // points
    STATUS_HEIGHT = 28,
    MAX_BUTTONS = 512
};

typedef struct sandbox sandbox;

// What a key or a button does.
typedef struct action {
    void (*run)(sandbox *sandbox, int argument);
    int argument;
    bool needs_world;
} action;

// An action that waits for the world or, if it has no `run`, a gesture.
typedef struct order {
    action action;
    gesture gesture;
} order;

typedef struct button {
    SDL_FRect rect;
    action action;
} button;

typedef enum mark_shape {
    MARK_LINE,
    MARK_BOX,
    MARK_FRAME
} mark_shape;

// A part of an overlay, between two places in the world.
typedef struct mark {
    silt_point from, to;
    uint32_t color;
    mark_shape shape;
} mark;

typedef enum dialog {
    DIALOG_NONE,
    DIALOG_HELP,
    DIALOG_SCENES
} dialog;

struct sandbox {
    SDL_Window *window;
    ink ink;
    SDL_FRect area; // of the world's view, in points
    float pixels_per_window_unit, window_units_per_point;

    stage stage;
    camera camera;
    canvas canvas;
    hand hand;
    graph graph;
    catalog catalog;
    notice notice;

    order *orders;
    size_t order_count, order_capacity;

    SDL_FPoint pointer; // screen pixels
    bool panning;
    uint32_t material_under_pointer;

    button buttons[MAX_BUTTONS]; // as last drawn; later ones lie over earlier ones
    int button_count;
    float sidebar_scroll; // points
    dialog dialog;
    int chosen_scene;
    uint32_t overlays; // a bit for each row of OVERLAYS
    mark *marks;
    size_t mark_count, mark_capacity;
    bool wants_screenshot, quit;
};

static inline SDL_FPoint in_points(const sandbox *sandbox, SDL_FPoint screen)
{
    return (SDL_FPoint){screen.x / sandbox->ink.scale, screen.y / sandbox->ink.scale};
}

// commands.c. To add a key, write its function and give it a row in COMMANDS.

typedef struct command {
    SDL_Keycode key;
    const char *key_name, *help; // null for a row that the one before it describes
    const char *button;          // its label in the sidebar, or null
    action action;
    bool repeats;      // while the key is held
    bool with_control; // for what would be costly to hit by accident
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

// input.c

void input_poll(sandbox *sandbox);

// Whether a key or a button is down that acts on every frame.
bool input_is_held(const sandbox *sandbox);

// The world must be free.
void input_run_orders(sandbox *sandbox);

// For a new world: the strokes that wait were aimed at the old one.
void input_drop_gestures(sandbox *sandbox);

// overlays.c. To add one, write its function and give it a row in OVERLAYS.

typedef silt_status overlay_note(sandbox *sandbox, silt_world *world);

// It has one of the two functions.
typedef struct overlay {
    SDL_Keycode key;
    const char *name, *help;
    void (*draw)(const sandbox *sandbox);
    overlay_note *note;
} overlay;

extern const overlay OVERLAYS[];
extern const int OVERLAY_COUNT;

// The world must be free, and the canvas up to date.
void overlays_note(sandbox *sandbox);
void overlays_draw(const sandbox *sandbox);

// marks.c

overlay_note note_awake_tiles, note_contacts, note_pushes, note_workers, note_velocities;

// buttons.c

// Makes `rect` do `action` when clicked. With no action, it only shields what lies under it.
void button_add(sandbox *sandbox, SDL_FRect rect, action action);

// The same, and draws its face.
void button_draw(sandbox *sandbox, SDL_FRect rect, action action, bool chosen);

// Null over the open world.
const button *button_under_pointer(const sandbox *sandbox);

// sidebar.c and panels.c

void sidebar_draw(sandbox *sandbox);
void panels_draw(sandbox *sandbox);

// window.c. Those that fail have said why.

bool window_find_display(void);
bool window_open(sandbox *sandbox);
void window_close(sandbox *sandbox);
void window_lay_out(sandbox *sandbox);
void window_draw(sandbox *sandbox);

// Saves what was drawn and is not yet presented. A null `path` picks a new name in the working directory.
bool window_save(sandbox *sandbox, const char *path);
