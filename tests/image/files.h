// Small image files, made byte by byte so that tests can also make wrong ones.
#pragma once

#include <silt/silt.h>

enum {
    IMAGE_FILE_CAPACITY = 1 << 16,
    PNG_GREY = 0,
    PNG_RGB = 2,
    PNG_PALETTE = 3,
    PNG_RGBA = 6
};

typedef struct image_file {
    size_t size;
    uint8_t at[IMAGE_FILE_CAPACITY];
} image_file;

void file_append(image_file *file, const void *bytes, size_t size);
#define FILE_APPEND(file, ...) file_append(file, (uint8_t[]){__VA_ARGS__}, sizeof((uint8_t[]){__VA_ARGS__}))

void png_file_start(image_file *file, uint32_t width, uint32_t height, uint8_t depth, uint8_t color_type);
void png_file_chunk(image_file *file, const char *type, const void *data, size_t size);
// Each row starts with its filter byte.
void png_file_finish(image_file *file, const void *rows, size_t size);

// Writes the headers. `extra_size` bytes of palette or masks must follow, and then the pixels.
void bmp_file_start(image_file *file, int32_t width, int32_t height, uint32_t bits, uint32_t compression,
                    uint32_t extra_size);

// Four pixels of 2 bits with the indices 0 to 3. The first two are both red, then come a transparent green
// and blue.
void png_file_with_palette(image_file *file);
