// A scene's `paint` section.
#pragma once

#include "scene/fields.h"

section_loader load_paint;

// One entry of `paint`, which may also be an action.
typedef struct stroke {
    silt_brush brush;
    bool is_circle;
    silt_rect rect;
    silt_point center;
    float radius;
} stroke;

field_reader read_stroke;
silt_status paint_stroke(silt_world *world, const stroke *stroke);
