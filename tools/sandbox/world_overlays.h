// The overlays that read the world. While it is idle they collect debug shapes, which can be drawn at any
// time.
#pragma once

#include "commands.h"

typedef enum debug_shape_kind {
    SHAPE_LINE,
    SHAPE_FILLED_RECT,
    SHAPE_OUTLINE
} debug_shape_kind;

// A line, or a rectangle with these opposite corners, in world coordinates.
typedef struct debug_shape {
    silt_point from, to;
    uint32_t color;
    debug_shape_kind kind;
} debug_shape;

typedef silt_status overlay_collector(sandbox *sandbox, silt_world *world);

overlay_collector collect_awake_tiles, collect_contacts, collect_push_vectors, collect_workers,
    collect_velocities;
