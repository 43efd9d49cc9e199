// A scene's `map` section, and an image that is opened without a scene.
#pragma once

#include "scene/fields.h"

// A map is opened before the world exists, because it may set the world's size. It is stamped into the
// terrain later, once the scene's materials are defined.
typedef struct map {
    uint32_t line; // 0 if the input is the image itself
    silt_image *image, *mask;
    int32_t at[2];
    silt_stamp stamp;
    const node *image_name, *mask_name, *material, *colors, *indices;
    bool states_palette; // the scene has the key `palette`, so it needs no hint about it
} map;

enum {
    // The limit on colours, and also on indices. It keeps the search for a repeated key quick.
    MAX_RULES = 4096
};

// A map's stamp, with the rules that it points to.
typedef struct map_rules {
    silt_stamp stamp;
    silt_stamp_rule colors[MAX_RULES], indices[MAX_RULES];
} map_rules;

// A zeroed map means that there is none. Call map_close even if opening fails.
bool map_open(reader *in, const char *key, const node *value, map *map);
bool map_read_rules(reader *in, const map *map, map_rules *rules);
// Stamps the image into the world, and leaves any notice in the document's message.
bool map_stamp(reader *in, map *map);
void map_close(map *map);
