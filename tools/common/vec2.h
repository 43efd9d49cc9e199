// A position or a size in px, for generated scenery.
#pragma once

typedef struct vec2 {
    float x, y;
} vec2;
