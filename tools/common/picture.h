// Writes PNG files.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Writes tightly packed rows of R, G, B, A bytes. On failure it returns false, sets errno and leaves any
// existing file as it was.
bool picture_save(const char *path, const uint8_t *rgba, int32_t width, int32_t height);

// A picture that is made as it is written, so that it never has to fit in memory.
typedef struct picture_source {
    int32_t width, height;
    bool grey; // a pixel is one byte, not four
    // Returns row `y`, which must stay valid until the next call. Rows are asked for from the top down.
    const uint8_t *(*row)(void *context, int32_t y);
    void *context;
} picture_source;

// Fails as picture_save does.
bool picture_stream(const char *path, const picture_source *source);
