// Decoding: each format gives the colours that were put in, and a bad file gives an error.
#include "files.h"
#include "support/libc.h"
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

enum {
    RED = 0xff0000,
    GREEN = 0x00ff00,
    BLUE = 0x0000ff,
    AIR = -1
};

static image_file file;

// The API shows an image's pixels only by stamping them.
static void expect_colors(int32_t width, int32_t height, const int32_t *colors)
{
    silt_image *image;
    OK(silt_image_decode(file.at, file.size, NULL, &image));
    cr_assert(silt_image_width(image) == width && silt_image_height(image) == height);
    silt_world *world = new_world(width, height);
    silt_stamp stamp;
    silt_stamp_init(&stamp, sizeof stamp);
    stamp.air_color = SILT_AIR_COLOR_NONE;
    OK(silt_terrain_stamp(world, image, &stamp, NULL));
    for (int32_t i = 0; i < width * height; i++) {
        const silt_pixel pixel = pixel_at(world, i % width, i / width);
        const int32_t color = pixel.material == SILT_AIR ? AIR : pixel.r << 16 | pixel.g << 8 | pixel.b;
        cr_expect_eq(color, colors[i], "pixel %d is %06x, not %06x", i, color, colors[i]);
    }
    silt_world_destroy(world);
    silt_image_destroy(image);
}

// The bytes are copied to a block of their exact size, where a sanitizer sees any read past the end.
static silt_status decode_first(size_t size, const silt_allocator *allocator)
{
    void *copy = malloc(size ? size : 1);
    cr_assert_not_null(copy);
    silt_image *image = NULL;
    const silt_status status = silt_image_decode(memcpy(copy, file.at, size), size, allocator, &image);
    cr_assert_eq(image != NULL, status == SILT_OK);
    silt_image_destroy(image);
    free(copy);
    return status;
}

static void expect_refusal(silt_status status, const char *words)
{
    cr_expect_eq(decode_first(file.size, NULL), status);
    cr_expect_not_null(strstr(silt_error_message(), words), "%s", silt_error_message());
}

static void expect_every_cut_refused(void)
{
    for (size_t size = 0; size < file.size; size++)
        cr_expect_eq(decode_first(size, NULL), SILT_ERROR_FORMAT, "%zu of %zu bytes passed", size, file.size);
}

static void make_rgba_png(void)
{
    png_file_start(&file, 2, 1, 8, PNG_RGBA);
    png_file_finish(&file, (uint8_t[]){0, 1, 2, 3, 128, 4, 5, 6, 127}, 9);
}

static void append_bmp_palette(void)
{
    FILE_APPEND(&file, 0, 0, 255, 0, 0, 255, 0, 0, 255, 0, 0, 0);
}

static void make_run_length_bmp(void)
{
    bmp_file_start(&file, 4, 2, 8, 1, 12);
    append_bmp_palette();
    FILE_APPEND(&file, 0, 3, 2, 1, 2, 0, 1, 1, 0, 0); // three literal pixels, a run of one, the row's end
    FILE_APPEND(&file, 0, 2, 1, 0, 3, 2, 0, 1);       // a skipped pixel, a run of three, the end
}

static void start_tga(uint8_t type, uint8_t bits, uint8_t descriptor)
{
    file.size = 0;
    FILE_APPEND(&file, 0, 0, type, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 2, 0, bits, descriptor);
}

static void make_run_length_tga(void)
{
    start_tga(10, 24, 0);
    FILE_APPEND(&file, 0x81, 255, 0, 0, 0x01, 0, 0, 255, 0, 255, 0);
}

Test(image, png_gives_its_colors_and_alpha)
{
    make_rgba_png();
    expect_colors(2, 1, (int32_t[]){0x010203, AIR});
    expect_every_cut_refused();
}

Test(image, png_of_16_bits_keeps_the_high_byte)
{
    png_file_start(&file, 1, 1, 16, PNG_RGB);
    png_file_finish(&file, (uint8_t[]){0, 0x12, 0xff, 0x34, 0x00, 0x56, 0x80}, 7);
    expect_colors(1, 1, (int32_t[]){0x123456});
}

Test(image, png_palette_gives_colors_and_transparency)
{
    png_file_with_palette(&file);
    expect_colors(4, 1, (int32_t[]){RED, RED, AIR, BLUE});
}

Test(image, every_flipped_bit_of_a_png_is_refused)
{
    png_file_with_palette(&file);
    for (size_t bit = 0; bit < 8 * file.size; bit++) {
        file.at[bit / 8] ^= 1 << bit % 8;
        cr_expect_eq(decode_first(file.size, NULL), SILT_ERROR_FORMAT, "bit %zu passed", bit);
        file.at[bit / 8] ^= 1 << bit % 8;
    }
}

Test(image, bmp_rows_run_upward_unless_the_height_is_negative)
{
    for (int32_t height = -2; height <= 2; height += 4) {
        bmp_file_start(&file, 1, height, 24, 0, 0);
        FILE_APPEND(&file, 255, 0, 0, 0, 0, 0, 255);
        expect_colors(1, 2, height < 0 ? (int32_t[]){BLUE, RED} : (int32_t[]){RED, BLUE});
        expect_every_cut_refused();
    }
}

Test(image, bmp_follows_its_color_masks)
{
    bmp_file_start(&file, 2, 1, 32, 6, 16);
    FILE_APPEND(&file, 0, 0, 0, 255, 0, 0, 255, 0, 0, 255, 0, 0, 255, 0, 0, 0);
    FILE_APPEND(&file, 255, 3, 2, 1, 0, 9, 9, 9);
    expect_colors(2, 1, (int32_t[]){0x010203, AIR});
}

Test(image, bmp_unpacks_small_indices)
{
    bmp_file_start(&file, 3, 1, 4, 0, 12);
    append_bmp_palette();
    FILE_APPEND(&file, 0x21, 0x00);
    expect_colors(3, 1, (int32_t[]){BLUE, GREEN, RED});
    expect_every_cut_refused();
}

Test(image, bmp_unpacks_runs_of_8_bits)
{
    make_run_length_bmp();
    expect_colors(4, 2, (int32_t[]){RED, BLUE, BLUE, BLUE, BLUE, GREEN, BLUE, GREEN});
    expect_every_cut_refused();
}

Test(image, bmp_unpacks_runs_of_4_bits)
{
    bmp_file_start(&file, 6, 1, 4, 2, 12);
    append_bmp_palette();
    FILE_APPEND(&file, 3, 0x12, 0, 3, 0x02, 0x10, 0, 1);
    expect_colors(6, 1, (int32_t[]){GREEN, BLUE, GREEN, RED, BLUE, GREEN});
}

Test(image, tga_unpacks_runs)
{
    make_run_length_tga();
    expect_colors(2, 2, (int32_t[]){RED, GREEN, BLUE, BLUE});
    expect_every_cut_refused();
}

Test(image, tga_may_start_top_right_and_leave_alpha_unused)
{
    start_tga(2, 32, 0x30);
    FILE_APPEND(&file, 0, 0, 255, 0, 0, 255, 0, 0, 255, 0, 0, 0, 0, 0, 0, 0);
    expect_colors(2, 2, (int32_t[]){GREEN, RED, 0, BLUE});
    expect_every_cut_refused();
}

Test(image, png_with_a_wrong_adler_32_and_right_crcs_is_refused)
{
    // One stored deflate block, which holds a filter byte and a grey pixel.
    uint8_t data[] = {0x78, 1, 1, 2, 0, 0xfd, 0xff, 0, 0x40, 0, 0x42, 0, 0x41};
    for (int damaged = 0; damaged < 2; damaged++) {
        data[8] ^= damaged;
        png_file_start(&file, 1, 1, 8, PNG_GREY);
        for (size_t i = 0; i < sizeof data; i++)
            png_file_chunk(&file, "IDAT", &data[i], 1);
        png_file_chunk(&file, "IEND", "", 0);
        if (damaged)
            expect_refusal(SILT_ERROR_FORMAT, "checksum");
        else
            expect_colors(1, 1, (int32_t[]){0x404040});
    }
}

Test(image, bmp_channels_may_have_any_number_of_bits)
{
    bmp_file_start(&file, 2, 1, 32, 3, 12);
    FILE_APPEND(&file, 0, 0, 0xf0, 0x3f, 0, 0xfc, 0x0f, 0, 0xff, 0x03, 0, 0); // 10 bits each
    FILE_APPEND(&file, 0, 0, 0xf0, 0x3f, 0x00, 0x02, 0x04, 0xc0);
    expect_colors(2, 1, (int32_t[]){RED, 0x004080});
    expect_every_cut_refused();

    bmp_file_start(&file, 2, 1, 16, 3, 12);
    FILE_APPEND(&file, 0, 0xf8, 0, 0, 0xe0, 0x07, 0, 0, 0x1f, 0, 0, 0); // 5, 6 and 5 bits
    FILE_APPEND(&file, 0xe0, 0x07, 0x10, 0x84);
    expect_colors(2, 1, (int32_t[]){GREEN, 0x848284});
    file.at[55] = 0xe8;
    expect_refusal(SILT_ERROR_FORMAT, "gap");
}

Test(image, junk_beside_the_colour_is_not_alpha)
{
    bmp_file_start(&file, 2, 1, 32, 0, 0);
    FILE_APPEND(&file, 255, 0, 0, 0, 0, 255, 0, 7);
    expect_colors(2, 1, (int32_t[]){BLUE, GREEN});

    start_tga(10, 32, 0);
    FILE_APPEND(&file, 0x81, 255, 0, 0, 0, 0x81, 0, 255, 0, 7);
    expect_colors(2, 2, (int32_t[]){GREEN, GREEN, BLUE, BLUE});
}

Test(image, tga_of_16_bits_has_alpha_if_it_says_so)
{
    for (uint8_t alpha_bits = 0; alpha_bits < 2; alpha_bits++) {
        start_tga(10, 16, 0x20 | alpha_bits);
        FILE_APPEND(&file, 0x81, 0x00, 0x7c, 0x81, 0xe0, 0x83);
        const int32_t first = alpha_bits ? AIR : RED;
        expect_colors(2, 2, (int32_t[]){first, first, GREEN, GREEN});
    }
}

Test(image, tga_extension_decides_whether_there_is_alpha)
{
    for (uint8_t kind = 2; kind <= 3; kind++) {
        start_tga(10, 32, 8);
        FILE_APPEND(&file, 0x83, 255, 0, 0, 7);
        const uint8_t start = (uint8_t)file.size, extension[495] = {0xef, 1, [494] = kind};
        file_append(&file, extension, sizeof extension);
        FILE_APPEND(&file, start, 0, 0, 0, 0, 0, 0, 0);
        file_append(&file, "TRUEVISION-XFILE.", 18);
        const int32_t color = kind == 3 ? AIR : BLUE;
        expect_colors(2, 2, (int32_t[]){color, color, color, color});
    }
}

// The palette holds blue and green.
static void start_tga_with_palette(uint8_t type, uint8_t bits, uint8_t first_index)
{
    start_tga(type, bits, 0x20);
    memcpy(file.at + 1, (uint8_t[]){1, type, first_index, 0, 2, 0, 24}, 7);
    FILE_APPEND(&file, 255, 0, 0, 0, 255, 0);
}

Test(image, tga_in_true_colour_skips_its_palette)
{
    start_tga_with_palette(10, 24, 0);
    FILE_APPEND(&file, 0x83, 0, 0, 255);
    expect_colors(2, 2, (int32_t[]){RED, RED, RED, RED});
    expect_every_cut_refused();
}

Test(image, tga_palette_may_start_at_any_index)
{
    start_tga_with_palette(1, 8, 5);
    FILE_APPEND(&file, 5, 6, 6, 5);
    expect_colors(2, 2, (int32_t[]){BLUE, GREEN, GREEN, BLUE});
    expect_every_cut_refused();
    file.at[file.size - 1] = 4;
    expect_refusal(SILT_ERROR_FORMAT, "no index 4");
}

Test(image, tga_with_an_empty_palette_is_refused)
{
    start_tga(1, 8, 0);
    file.at[1] = 1;
    file.at[7] = 24;
    FILE_APPEND(&file, 0, 0, 0, 0);
    expect_refusal(SILT_ERROR_FORMAT, "palette is empty");
}

Test(image, other_formats_are_named)
{
    FILE_APPEND(&file, 0xff, 0xd8, 0xff, 0xe0);
    expect_refusal(SILT_ERROR_FORMAT, "JPEG");
    file.size = 0;
    file_append(&file, "GIF89a", 6);
    expect_refusal(SILT_ERROR_FORMAT, "GIF");
}

Test(image, size_over_the_limit_is_named)
{
    png_file_start(&file, 16385, 16384, 8, PNG_GREY);
    png_file_finish(&file, "", 1);
    expect_refusal(SILT_ERROR_LIMIT, "16385 x 16384");
}

Test(image, missing_file_is_named)
{
    silt_image *image;
    cr_expect_eq(silt_image_load("no/such.png", NULL, &image), SILT_ERROR_IO);
    cr_expect_eq(strstr(silt_error_message(), "no/such.png: "), silt_error_message());
}

Test(image, bad_arguments_are_refused)
{
    const uint8_t rgba[8] = {0};
    silt_image *image;
    cr_expect_eq(silt_image_decode(NULL, 1, NULL, &image), SILT_ERROR_ARGUMENT);
    cr_expect_eq(silt_image_load(NULL, NULL, &image), SILT_ERROR_ARGUMENT);
    cr_expect_eq(silt_image_from_rgba(rgba, 0, 1, 8, NULL, &image), SILT_ERROR_ARGUMENT);
    cr_expect_eq(silt_image_from_rgba(rgba, 2, 1, 7, NULL, &image), SILT_ERROR_ARGUMENT);
    cr_expect_eq(silt_image_from_rgba(rgba, 2, 1, 8, NULL, NULL), SILT_ERROR_ARGUMENT);
}

typedef struct ledger {
    size_t allowed; // allocations, before the allocator refuses
    size_t held, peak;
} ledger;

static void *ledger_allocate(void *context, size_t size, size_t alignment)
{
    ledger *ledger = context;
    if (ledger->allowed == 0)
        return NULL;
    ledger->allowed--;
    ledger->held += size;
    ledger->peak = ledger->held > ledger->peak ? ledger->held : ledger->peak;
    return allocate_aligned(size, alignment);
}

static void ledger_release(void *context, void *memory, size_t size)
{
    ((ledger *)context)->held -= size;
    free_aligned(memory);
}

static silt_status decode_on(ledger *ledger)
{
    const silt_status status =
        decode_first(file.size, &(silt_allocator){ledger_allocate, ledger_release, ledger});
    cr_expect_eq(ledger->held, 0);
    return status;
}

Test(image, each_refused_allocation_is_an_error_and_leaks_nothing)
{
    void (*const makers[])(void) = {make_rgba_png, make_run_length_bmp, make_run_length_tga};
    for (size_t i = 0; i < sizeof makers / sizeof *makers; i++) {
        makers[i]();
        size_t allowed = 0;
        for (silt_status status; (status = decode_on(&(ledger){.allowed = allowed})) != SILT_OK; allowed++)
            cr_assert_eq(status, SILT_ERROR_MEMORY);
        cr_expect_gt(allowed, 1);
    }
}

Test(image, false_size_and_surplus_data_cost_little_memory)
{
    const size_t surplus = 32 << 20;
    uint8_t *zeros = calloc(surplus, 1);
    ledger ledger = {.allowed = SIZE_MAX};
    png_file_start(&file, 1, 1, 8, PNG_RGBA);
    png_file_finish(&file, zeros, surplus);
    cr_expect_eq(decode_on(&ledger), SILT_ERROR_FORMAT);
    png_file_start(&file, 16384, 16384, 8, PNG_RGBA);
    png_file_finish(&file, zeros, 1);
    cr_expect_eq(decode_on(&ledger), SILT_ERROR_FORMAT);
    bmp_file_start(&file, 16384, 16384, 24, 0, 0);
    cr_expect_eq(decode_on(&ledger), SILT_ERROR_FORMAT);
    cr_expect_lt(ledger.peak, 4 << 20);
    free(zeros);
}
