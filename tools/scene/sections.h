// The parts of a scene file, and what an open scene keeps of them. Each part has a file of its own.
#pragma once

#include "scene/fields.h"

enum {
    MAX_SCENE_FILES = 3
};

typedef struct action action;

struct scene {
    char *files[MAX_SCENE_FILES]; // the input, its map and its mask; null after the last
    silt_world *world;
    silt_body *bodies; // by index
    uint32_t body_count;
    size_t body_capacity;
    uint64_t next_index; // runs ahead of body_count once actions make bodies
    silt_joint *joints;  // by index
    uint32_t joint_count;
    size_t joint_capacity;
    probe *probes;
    size_t probe_count, probe_capacity;
    action *actions;
    size_t action_count, action_capacity;
    uint64_t step; // the steps that the world had taken when its actions were last done
};

// Each of these reads one top-level key into the reader's world. The value is a list, but for materials and
// cave.
typedef bool section_loader(reader *in, const node *value);
section_loader load_materials, load_reactions, load_cave, load_paint, load_bodies, load_joints,
    load_particles, load_emitters, load_drains, load_armies, load_actions;

// A body's index, as a silt_body.
field_reader read_body;

// One entry of `paint`, which may also be an action.
typedef struct stroke {
    silt_brush brush;
    bool round;
    silt_rect rect;
    silt_point center;
    float radius;
} stroke;

field_reader read_stroke;
silt_status paint_stroke(silt_world *world, const stroke *stroke);

// A map is opened before the world exists, because it may give the world's size, and stamped once the
// scene's materials do.
typedef struct map {
    uint32_t line; // 0 if the input is the image itself
    silt_image *image, *mask;
    int32_t at[2];
    silt_stamp stamp;
    const node *image_name, *mask_name, *material, *colors, *indices;
} map;

// A zeroed map is none, and these leave one that can be closed even if they fail.
bool map_open(reader *in, const node *value, map *map);
bool map_open_input(reader *in, const scene_options *options, map *map);
// Leaves any notice in the document's message.
bool map_stamp(reader *in, map *map);
void map_close(map *map);
