// The rendered world, as large as the viewport. It is divided into cells, and only those that changed are
// redrawn and uploaded.
#pragma once

#include "camera.h"
#include "simulation.h"

enum {
    CANVAS_CELL_SIZE = 32 // screen pixels
};

typedef struct canvas_cell {
    // Sums of the hashes of the cell's bodies, particles and joints: now, and when it was last drawn.
    uint64_t sprite_hash, drawn_sprite_hash;
    bool dirty; // it needs to be redrawn
} canvas_cell;

typedef struct canvas {
    camera camera; // the camera that the picture was drawn with
    SDL_Texture *texture;
    uint8_t *rgba;
    canvas_cell *cells;
    int columns, rows;
    SDL_Rect *dirty_rects; // the rectangles that the last update redrew
    int dirty_rect_count;
    ARRAY(silt_sprite) bodies, particles; // in view
    ARRAY(silt_joint_state) joints;
    ARRAY(silt_rect) flashes;
    bool needs_full_redraw; // set this to redraw everything
} canvas;

// Brings the picture up to date. The world must be idle, and the simulation's `info` current.
void canvas_update(canvas *canvas, SDL_Renderer *renderer, const camera *camera, simulation *simulation);

// Shows the picture, moved and scaled if the camera has changed since the last update.
void canvas_show(const canvas *canvas, SDL_Renderer *renderer, const camera *camera);

void canvas_close(canvas *canvas);
