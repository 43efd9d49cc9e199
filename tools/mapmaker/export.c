// Encodes a canvas as a picture and a mask, and the built-in materials as a palette.
#include "export.h"

#include "common/output.h"
#include "common/picture.h"

#include <errno.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    PATH_SIZE = 4096
};

static silt_material builtins[SILT_BUILTIN_MATERIALS];

bool read_builtins(void)
{
    silt_world_config config;
    silt_world_config_init(&config, sizeof config);
    silt_world *world = NULL;
    silt_status status = silt_world_create(&config, NULL, &world);
    for (uint32_t id = 0; id < SILT_BUILTIN_MATERIALS && status == SILT_OK; id++)
        status = silt_material_get(world, id, &builtins[id], sizeof builtins[id]);
    silt_world_destroy(world);
    if (status != SILT_OK)
        fprintf(stderr, "silt-mapmaker: %s\n", silt_error_message());
    return status == SILT_OK;
}

static bool report(bool written, const char *path)
{
    if (!written)
        fprintf(stderr, "%s: %s\n", path, strerror(errno));
    return written;
}

// Air is left out: in a map it is transparent.
bool write_palette(const char *folder)
{
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/silt.gpl", folder);
    output out;
    if (!output_open(&out, path))
        return report(false, path);
    output_print(&out, "GIMP Palette\nName: Silt\nColumns: 6\n#\n");
    for (int id = SILT_AIR + 1; id < SILT_BUILTIN_MATERIALS; id++) {
        const uint32_t color = builtins[id].color;
        output_print(&out, "%3u %3u %3u\t%s\n", color >> 16, color >> 8 & 0xff, color & 0xff,
                     builtins[id].name);
    }
    return report(output_commit(&out), path);
}

static void to_rgba(map_pixel pixel, uint8_t rgba[4])
{
    const uint32_t argb = pixel.material == SILT_AIR ? 0 : pixel.color | 0xff000000;
    memcpy(rgba, (uint8_t[]){argb >> 16 & 0xff, argb >> 8 & 0xff, argb & 0xff, argb >> 24}, 4);
}

static bool write_picture(const char *folder, const char *name, const canvas *canvas)
{
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/%s.png", folder, name);
    const size_t area = (size_t)canvas->width * (size_t)canvas->height;
    uint8_t *rgba = calloc(area, 4);
    for (size_t i = 0; rgba && i < area; i++)
        to_rgba(canvas->pixels[i], &rgba[4 * i]);
    const bool written = report(rgba && picture_save(path, rgba, canvas->width, canvas->height), path);
    free(rgba);
    return written;
}

static bool save_indexed(const char *path, png_image *image, const uint8_t *indices, const void *palette)
{
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(*image);
    void *bytes = malloc(size);
    output out;
    const bool opened = bytes && png_image_write_to_memory(image, bytes, &size, 0, indices, 0, palette) &&
                        output_open(&out, path);
    if (opened)
        output_write(&out, bytes, size);
    free(bytes);
    return opened && output_commit(&out);
}

// An indexed picture: each pixel is a material's id, and shows as that material's own colour.
static bool write_mask(const char *folder, const char *name, const canvas *canvas)
{
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/%s-mask.png", folder, name);
    uint8_t palette[SILT_BUILTIN_MATERIALS][4];
    for (int id = 0; id < SILT_BUILTIN_MATERIALS; id++)
        to_rgba((map_pixel){builtins[id].color, (uint8_t)id}, palette[id]);
    const size_t area = (size_t)canvas->width * (size_t)canvas->height;
    uint8_t *ids = malloc(area);
    for (size_t i = 0; ids && i < area; i++)
        ids[i] = canvas->pixels[i].material;
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (uint32_t)canvas->width,
                       .height = (uint32_t)canvas->height,
                       .format = PNG_FORMAT_RGBA_COLORMAP,
                       .colormap_entries = SILT_BUILTIN_MATERIALS};
    const bool written = report(ids && save_indexed(path, &image, ids, palette), path);
    free(ids);
    return written;
}

bool write_map_files(const char *folder, const char *name, const canvas *canvas)
{
    return write_picture(folder, name, canvas) && write_mask(folder, name, canvas);
}
