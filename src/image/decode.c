// Chooses the decoder for an image file by its first bytes.
#include "image/decode.h"

#include "base/error.h"
#include "image/bmp.h"
#include "image/png.h"
#include "image/tga.h"
#include "platform/file.h"

#include <string.h>

// stb_image counts bytes in an int.
static const size_t MAX_FILE_SIZE = INT32_MAX;

// Common formats that Silt does not read are listed without a decoder, so that the error can name them.
static const struct format {
    const char *name, *signature;
    silt_status (*decode)(silt_image *image, bytes file);
} FORMATS[] = {
    {"PNG", "\x89PNG\r\n\x1a\n", sl_png_decode},
    {"BMP", "BM", sl_bmp_decode},
    {"JPEG", "\xff\xd8\xff", NULL},
    {"GIF", "GIF8", NULL},
    {"WebP", "RIFF", NULL},
    {"TIFF", "II*", NULL},
    {"Photoshop", "8BPS", NULL},
    {"GIMP", "gimp xcf", NULL},
};

static bool starts_with(bytes file, const char *signature)
{
    return file.size >= strlen(signature) && memcmp(file.at, signature, strlen(signature)) == 0;
}

silt_status sl_image_decode(silt_image *image, bytes file)
{
    if (file.size == 0)
        return FAIL(SILT_ERROR_FORMAT, "the file is empty");
    if (file.size > MAX_FILE_SIZE)
        return FAIL(SILT_ERROR_LIMIT, "an image file may have at most %zu bytes", MAX_FILE_SIZE);
    for (const struct format *format = FORMATS; format < FORMATS + COUNT_OF(FORMATS); format++) {
        if (!starts_with(file, format->signature))
            continue;
        if (format->decode)
            return format->decode(image, file);
        return FAIL(SILT_ERROR_FORMAT,
                    "this is a %s file, and Silt reads PNG, BMP and TGA: export it as a PNG", format->name);
    }
    if (sl_tga_is_plausible(file))
        return sl_tga_decode(image, file);
    return FAIL(SILT_ERROR_FORMAT, "this is not a PNG, BMP or TGA image, or its first bytes are damaged");
}

silt_status sl_image_decode_file(silt_image *image, const char *path)
{
    byte_array file = {0};
    silt_status status = sl_read_file(&image->heap, path, MAX_FILE_SIZE, &file);
    if (status == SILT_OK)
        status = sl_image_decode(image, (bytes){file.at, file.count});
    ARRAY_FREE(&image->heap, file);
    return status;
}
