// The picture of the world, as large as the view. Only its cells that changed are drawn and uploaded.
#pragma once

#include "camera.h"
#include "stage.h"

enum {
    CANVAS_CELL_SIZE = 32 // screen pixels
};

typedef struct canvas_cell {
    uint64_t things,
        things_drawn; // sums of the hashes of its bodies, particles and joints: now, and in the picture
    bool dirty;       // it has yet to be drawn
} canvas_cell;

typedef struct canvas {
    camera camera; // that the picture was drawn with
    SDL_Texture *texture;
    uint8_t *rgba;
    canvas_cell *cells;
    int columns, rows;
    SDL_Rect *pieces; // that the last update drew
    int piece_count;
    LIST(silt_sprite) bodies, particles; // in view
    LIST(silt_joint_state) joints;
    bool spoilt; // set this to have everything drawn again
} canvas;

// Brings the picture up to date. The world must be free and surveyed.
void canvas_update(canvas *canvas, SDL_Renderer *renderer, const camera *camera, stage *stage);

// Shows the picture, moved and stretched if the camera has changed since the world was last free.
void canvas_show(const canvas *canvas, SDL_Renderer *renderer, const camera *camera);

void canvas_close(canvas *canvas);
