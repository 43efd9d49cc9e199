// Pictures of a world as the sandbox would show it, with its bodies.
#pragma once

#include "cli/command.h"

enum {
    CAMERA_MAX_SIDE = 16384
};

// A zero view means the whole world, and a zero size means one that suits the view.
typedef struct camera {
    silt_rect view;
    uint32_t size[2];
} camera;

option_parser parse_camera_view; // silt_rect
option_parser parse_camera_size; // uint32_t[2]

bool camera_save_picture(const camera *camera, silt_world *world, const char *path);
