// Writes the fuzzers' first inputs into the folders map and snapshot of the current one.
//
// usage: seeds REGION, where REGION is a file of version 1, which the library no longer writes
#include "../state/showcase.h"
#include "fuzz.h"

#include <png.h>
#include <zstd.h>

enum {
    CAPACITY = 1 << 16,
    FIRST_BLOCK = 48 // after the file's header and its own
};

// clang-format off
#define U16(value) (value) & 0xff, (value) >> 8 & 0xff
#define U32(value) U16(value), 0, 0
// The headers of a picture of 2 x 2 pixels. `extra` bytes of palette or masks come before its pixels.
#define BMP(bits, compression, colors, extra)                                                                \
    'B', 'M', U32(0), U32(0), U32(54 + (extra)), U32(40), U32(2), U32(2), U16(1), U16(bits),                 \
    U32(compression), U32(0), U32(0), U32(0), U32(colors), U32(0)
#define TGA(type, colors, bits)                                                                              \
    0, (colors) > 0, type, U16(0), U16(colors), (colors) ? 24 : 0, U32(0), U16(2), U16(2), bits, 0
#define IMAGE(name, ...) write_seed("map/" name, -1, (uint8_t[]){__VA_ARGS__}, sizeof((uint8_t[]){__VA_ARGS__}))
// clang-format on

// A `mode` that is not negative comes first.
static void write_seed(const char *path, int mode, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    require(file && (mode < 0 || fputc(mode, file) == mode) && fwrite(bytes, 1, size, file) == size &&
                fclose(file) == 0,
            "a seed is written");
}

// Its rows are not compressed, so that changing a byte changes a filter or a pixel. libpng aborts on a
// failure.
static void write_png(int color_type, int depth, int interlace)
{
    char path[32];
    snprintf(path, sizeof path, "map/%d-%d-%d.png", color_type, depth, interlace);
    FILE *file = fopen(path, "wb");
    require(file, "a seed is opened");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_compression_level(png, 0);
    png_set_IHDR(png, info, 5, 3, depth, color_type, interlace, 0, 0);
    if (color_type == PNG_COLOR_TYPE_PALETTE)
        png_set_PLTE(png, info, (png_color[]){{255, 0, 255}, {9, 8, 7}}, 2);
    if (!(color_type & PNG_COLOR_MASK_ALPHA))
        png_set_tRNS(png, info, (png_byte[]){0}, 1, &(png_color_16){0});
    png_byte row[5 * 8] = {1, 0, 1};
    png_set_rows(png, info, (png_bytep[]){row, row, row});
    png_write_png(png, info, PNG_TRANSFORM_IDENTITY, NULL);
    png_destroy_write_struct(&png, &info);
    require(fclose(file) == 0, "a seed is written");
}

static void write_images(void)
{
    for (int interlace = 0; interlace < 2; interlace++) {
        write_png(PNG_COLOR_TYPE_GRAY, 2 + 14 * interlace, interlace);
        write_png(PNG_COLOR_TYPE_PALETTE, 8 - 7 * interlace, interlace);
        write_png(PNG_COLOR_TYPE_GRAY_ALPHA, 8, interlace);
        write_png(PNG_COLOR_TYPE_RGB, 16 - 8 * interlace, interlace);
        write_png(PNG_COLOR_TYPE_RGBA, 8 + 8 * interlace, interlace);
    }
    IMAGE("rgb.bmp", BMP(24, 0, 0, 0), 1, 2, 3, 4, 5, 6, 0, 0, 7, 8, 9, 255, 0, 255, 0, 0);
    IMAGE("palette.bmp", BMP(4, 0, 2, 8), U32(255), U32(9), U32(0x10), U32(0x01));
    IMAGE("runs.bmp", BMP(8, 1, 2, 8), U32(255), U32(9), 2, 1, 0, 0, 1, 0, 1, 1, 0, 1);
    IMAGE("masks.bmp", BMP(16, 3, 0, 12), U32(0xf800), U32(0x7e0), U32(0x1f), U32(0x1234), U32(0xffff));
    IMAGE("rgb.tga", TGA(2, 0, 24), 1, 2, 3, 4, 5, 6, 7, 8, 9, 255, 0, 255);
    IMAGE("palette.tga", TGA(1, 2, 8), 1, 2, 3, 4, 5, 6, 0, 1, 1, 0);
    IMAGE("runs.tga", TGA(10, 0, 32), 0x82, 1, 2, 3, 255, 0, 4, 5, 6, 0);
}

// Writes a file of one block twice: whole, and as what the block holds.
static void write_both(const uint8_t *file, size_t size, int mode)
{
    static uint8_t content[CAPACITY];
    static int count;
    const size_t stored = ZSTD_findFrameCompressedSize(file + FIRST_BLOCK, size - FIRST_BLOCK);
    const size_t plain = ZSTD_decompress(content, sizeof content, file + FIRST_BLOCK, stored);
    require(!ZSTD_isError(plain), "the block decompresses");
    char path[32];
    snprintf(path, sizeof path, "snapshot/content-%d", count);
    write_seed(path, mode, content, plain);
    snprintf(path, sizeof path, "snapshot/file-%d", count++);
    write_seed(path, mode | INPUT_IS_FRAMED, file, size);
}

static void write_state(silt_world *world, int mode)
{
    static uint8_t file[CAPACITY];
    size_t size = 0;
    require(silt_snapshot_save(world, file, sizeof file, &size) == SILT_OK, "a world is saved");
    write_both(file, size, mode);
    const silt_rect region = {0, 0, DIORAMA_SIZE, DIORAMA_SIZE};
    require(silt_region_export(world, region, file, sizeof file, &size) == SILT_OK, "a region is exported");
    write_both(file, size, mode | INPUT_IS_REGION);
}

static void write_version1(const char *path)
{
    static uint8_t file[CAPACITY];
    FILE *stream = fopen(path, "rb");
    require(stream, "the region of version 1 opens");
    const size_t size = fread(file, 1, sizeof file, stream);
    require(fclose(stream) == 0 && size > FIRST_BLOCK, "the region of version 1 is read");
    write_both(file, size, INPUT_IS_REGION | INPUT_IS_VERSION_1);
}

int main(int argc, char **argv)
{
    require(argc == 2, "a region of version 1 is named");
    write_version1(argv[1]);
    write_images();
    silt_world *world = small_world(NULL);
    write_state(world, 0);
    require(showcase_furnish(world) == SILT_OK, "the world is furnished");
    for (int step = 1; step <= 100; step++) {
        require(silt_world_step(world) == SILT_OK, "the world steps");
        if (step == 2 || step == 100)
            write_state(world, step == 2 ? 0 : INPUT_UNDER_BUDGET);
    }
    silt_world_destroy(world);
    return 0;
}
