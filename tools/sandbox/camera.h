// Which part of the world the window shows. Screen positions are in the display's own pixels.
#pragma once

#include "util.h"

typedef struct camera {
    SDL_Rect viewport; // the part of the window that shows the world
    silt_point origin; // the world position of the viewport's top-left corner
    float zoom;        // screen pixels per world pixel
    bool fits_world;   // it keeps the whole world in view, until the user moves it
} camera;

silt_point camera_to_world(const camera *camera, SDL_FPoint screen);
SDL_FPoint camera_to_screen(const camera *camera, silt_point position);
// Returns the world pixels that are in view or within `margin` px of it.
silt_rect camera_view(const camera *camera, float margin);
bool camera_equals(const camera *a, const camera *b);

// Drags the world by that many screen pixels.
void camera_pan(camera *camera, float dx, float dy);

// Multiplies the zoom, keeping the point under `pivot` still.
void camera_zoom(camera *camera, float factor, SDL_FPoint pivot);

// Adopts a new viewport, and moves the camera if necessary to keep the world in view.
void camera_set_viewport(camera *camera, SDL_Rect viewport, const silt_world_config *world);
