// Which part of the world the window shows. Screen positions are in the display's own pixels.
#pragma once

#include "kit.h"

typedef struct camera {
    SDL_Rect port;     // the part of the window that shows the world
    silt_point origin; // the place in the world of the port's top-left corner
    float zoom;        // screen pixels per world pixel
    bool fitted;       // it keeps the whole world in view, until the user moves it
} camera;

silt_point camera_to_world(const camera *camera, SDL_FPoint screen);
SDL_FPoint camera_to_screen(const camera *camera, silt_point place);
// The pixels in view and within `margin` of it.
silt_rect camera_view(const camera *camera, float margin);
bool camera_equals(const camera *a, const camera *b);

// Drags the world by that many screen pixels.
void camera_pan(camera *camera, float dx, float dy);

// Multiplies the zoom, while the place under `pivot` stays there.
void camera_zoom(camera *camera, float factor, SDL_FPoint pivot);

// Takes the port's new shape, and keeps the world in view.
void camera_settle(camera *camera, SDL_Rect port, const silt_world_config *world);
