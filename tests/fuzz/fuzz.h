// What the libFuzzer targets share.
#pragma once

#include "../state/meter.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum {
    // A few bytes can rightly ask for a world larger than the machine. Refusing it tests those paths too.
    MOST_BYTES = 24 << 20
};

// The first byte of an input to the snapshot target.
enum {
    INPUT_IS_REGION = 1,
    INPUT_IS_FRAMED = 2, // it is a whole file, and not just what the blocks hold
    INPUT_UNDER_BUDGET = 4,
    INPUT_IS_VERSION_1 = 8
};

static inline void require(bool holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "broken: %s (last error: %s)\n", what, silt_error_message());
    abort();
}

static inline silt_world *small_world(const silt_host *host)
{
    silt_world_config config;
    silt_world_config_init(&config, sizeof config);
    config.width = config.height = 2 * SILT_TILE_SIZE;
    silt_world *world = NULL;
    require(silt_world_create(&config, host, &world) == SILT_OK, "a small world can be made");
    return world;
}
