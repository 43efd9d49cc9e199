// PNG files, written row by row through libpng.
#include "common/picture.h"

#include "common/output.h"

#include <errno.h>
#include <png.h>

enum {
    SAMPLE_BITS = 8,
    // Dumps are written every few steps. Higher levels take several times as long, for files that are a fifth
    // smaller.
    COMPRESSION_LEVEL = 2
};

static void write_bytes(png_structp png, png_bytep bytes, size_t size)
{
    output_write(png_get_io_ptr(png), bytes, size);
}

static void skip_flush(png_structp png)
{
    (void)png;
}

// libpng's own handler would print.
static void on_png_error(png_structp png, png_const_charp message)
{
    (void)message;
    png_longjmp(png, 1);
}

static void write_png(png_structp png, png_infop info, output *out, const picture_source *source)
{
    png_set_write_fn(png, out, write_bytes, skip_flush);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_compression_level(png, COMPRESSION_LEVEL);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_NONE);
    png_set_IHDR(png, info, (png_uint_32)source->width, (png_uint_32)source->height, SAMPLE_BITS,
                 source->grey ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    for (int32_t y = 0; y < source->height; y++) {
        if (out->error)
            return;
        png_write_row(png, source->row(source->context, y));
    }
    png_write_end(png, info);
}

// Given a valid size, libpng fails only when memory runs out.
static bool try_write_png(png_structp png, png_infop info, output *out, const picture_source *source)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    write_png(png, info, out, source);
    return true;
}

bool picture_stream(const char *path, const picture_source *source)
{
    if (source->width < 1 || source->height < 1) {
        errno = EINVAL;
        return false;
    }
    output out;
    if (!output_open(&out, path))
        return false;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, on_png_error, NULL);
    png_infop info = png_create_info_struct(png);
    if (!info || !try_write_png(png, info, &out, source))
        out.error = ENOMEM;
    png_destroy_write_struct(&png, &info);
    return output_commit(&out);
}

typedef struct stored_rows {
    const uint8_t *first;
    size_t pitch;
} stored_rows;

static const uint8_t *stored_row(void *context, int32_t y)
{
    const stored_rows *rows = context;
    return rows->first + (size_t)y * rows->pitch;
}

bool picture_save(const char *path, const uint8_t *rgba, int32_t width, int32_t height)
{
    stored_rows rows = {rgba, (size_t)width * 4};
    return picture_stream(path, &(picture_source){width, height, false, stored_row, &rows});
}
