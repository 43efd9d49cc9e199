// Builds image files for the tests.
#include "files.h"

#include <criterion/criterion.h>
#include <string.h>
#include <zlib.h>

void file_append(image_file *file, const void *bytes, size_t size)
{
    cr_assert_leq(file->size + size, sizeof file->at);
    memcpy(file->at + file->size, bytes, size);
    file->size += size;
}

#define BIG(value)                                                                                           \
    (uint8_t)((value) >> 24), (uint8_t)((value) >> 16), (uint8_t)((value) >> 8), (uint8_t)(value)

void png_file_chunk(image_file *file, const char *type, const void *data, size_t size)
{
    FILE_APPEND(file, BIG(size));
    file_append(file, type, 4);
    file_append(file, data, size);
    const uLong crc = crc32_z(0, file->at + file->size - size - 4, size + 4);
    FILE_APPEND(file, BIG(crc));
}

void png_file_start(image_file *file, uint32_t width, uint32_t height, uint8_t depth, uint8_t color_type)
{
    file->size = 0;
    file_append(file, "\x89PNG\r\n\x1a\n", 8);
    const uint8_t header[] = {BIG(width), BIG(height), depth, color_type, 0, 0, 0};
    png_file_chunk(file, "IHDR", header, sizeof header);
}

void png_file_finish(image_file *file, const void *rows, size_t size)
{
    uint8_t packed[IMAGE_FILE_CAPACITY];
    uLongf packed_size = sizeof packed;
    cr_assert_eq(compress(packed, &packed_size, rows, size), Z_OK);
    png_file_chunk(file, "IDAT", packed, packed_size);
    png_file_chunk(file, "IEND", "", 0);
}

void png_file_with_palette(image_file *file)
{
    png_file_start(file, 4, 1, 2, PNG_PALETTE);
    png_file_chunk(file, "PLTE", (uint8_t[]){255, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255}, 12);
    png_file_chunk(file, "tRNS", (uint8_t[]){255, 255, 0}, 3);
    png_file_finish(file, (uint8_t[]){0, 0x1b}, 2);
}

void bmp_file_start(image_file *file, int32_t width, int32_t height, uint32_t bits, uint32_t compression,
                    uint32_t extra_size)
{
    const uint32_t words[13] = {
        0, 0, 54 + extra_size, 40, (uint32_t)width, (uint32_t)height, bits << 16 | 1, compression};
    file->size = 0;
    FILE_APPEND(file, 'B', 'M');
    for (size_t i = 0; i < sizeof words; i++)
        FILE_APPEND(file, (uint8_t)(words[i / 4] >> i % 4 * 8));
}
