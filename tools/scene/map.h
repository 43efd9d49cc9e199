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

// A zeroed map means that there is none. Call map_close even if opening fails.
bool map_open(reader *in, const node *value, map *map);
// Stamps the image into the world, and leaves any notice in the document's message.
bool map_stamp(reader *in, map *map);
void map_close(map *map);
