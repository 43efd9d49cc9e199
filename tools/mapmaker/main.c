// silt-mapmaker: draws the maps that ship with Silt, and writes the built-in colours as a palette file.
#include "common/picture.h"
#include "scenery.h"

#include <errno.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXIT_USAGE = 2,
    PATH_SIZE = 4096
};

typedef struct map {
    const char *name;
    int width, height;
    void (*draw)(sheet *sheet);
} map;

static const map MAPS[] = {
    {"mine", 1280, 800, draw_mine},    {"hourglass", 640, 400, draw_hourglass},
    {"forest", 640, 400, draw_forest}, {"dam", 1280, 640, draw_dam},
    {"hills", 1280, 800, draw_hills},  {"battle", 1600, 1000, draw_battlefield},
};

static silt_material builtins[SILT_BUILTIN_MATERIALS];

static bool read_builtins(void)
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
static bool write_palette(const char *folder)
{
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/silt.gpl", folder);
    FILE *file = fopen(path, "w");
    if (!file)
        return report(false, path);
    fprintf(file, "GIMP Palette\nName: Silt\nColumns: 6\n#\n");
    for (int id = SILT_AIR + 1; id < SILT_BUILTIN_MATERIALS; id++) {
        const uint32_t color = builtins[id].color;
        fprintf(file, "%3u %3u %3u\t%s\n", color >> 16, color >> 8 & 0xff, color & 0xff, builtins[id].name);
    }
    return report(fclose(file) == 0, path);
}

static void to_rgba(dot dot, uint8_t rgba[4])
{
    const uint32_t argb = dot.material == SILT_AIR ? 0 : dot.color | 0xff000000;
    memcpy(rgba, (uint8_t[]){argb >> 16 & 0xff, argb >> 8 & 0xff, argb & 0xff, argb >> 24}, 4);
}

static bool write_picture(const char *folder, const char *name, const sheet *sheet)
{
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/%s.png", folder, name);
    const size_t area = (size_t)sheet->width * (size_t)sheet->height;
    uint8_t *rgba = calloc(area, 4);
    for (size_t i = 0; rgba && i < area; i++)
        to_rgba(sheet->dots[i], &rgba[4 * i]);
    const bool written = report(rgba && picture_save(path, rgba, sheet->width, sheet->height), path);
    free(rgba);
    return written;
}

// An indexed picture: each pixel is a material's id, and shows as that material's own colour.
static bool write_mask(const char *folder, const char *name, const sheet *sheet)
{
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/%s-mask.png", folder, name);
    uint8_t palette[SILT_BUILTIN_MATERIALS][4];
    for (int id = 0; id < SILT_BUILTIN_MATERIALS; id++)
        to_rgba((dot){builtins[id].color, (uint8_t)id}, palette[id]);
    const size_t area = (size_t)sheet->width * (size_t)sheet->height;
    uint8_t *ids = malloc(area);
    for (size_t i = 0; ids && i < area; i++)
        ids[i] = sheet->dots[i].material;
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (uint32_t)sheet->width,
                       .height = (uint32_t)sheet->height,
                       .format = PNG_FORMAT_RGBA_COLORMAP,
                       .colormap_entries = SILT_BUILTIN_MATERIALS};
    const bool written = report(ids && png_image_write_to_file(&image, path, 0, ids, 0, palette), path);
    free(ids);
    return written;
}

static bool write_map(const char *folder, const map *map)
{
    sheet sheet = {map->width, map->height, calloc((size_t)map->width * (size_t)map->height, sizeof(dot))};
    if (!sheet.dots)
        return report(false, map->name);
    map->draw(&sheet);
    const bool written = write_picture(folder, map->name, &sheet) && write_mask(folder, map->name, &sheet);
    free(sheet.dots);
    return written;
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--version") == 0)
        return printf("silt-mapmaker %s\n", silt_version_string()) < 0;
    if (argc != 2 || argv[1][0] == '-') {
        const bool asked = argc == 2 && strcmp(argv[1], "--help") == 0;
        fprintf(asked ? stdout : stderr, "usage: silt-mapmaker FOLDER\n"
                                         "Writes Silt's maps, their masks and silt.gpl there.\n\n"
                                         "Example:\n"
                                         "  silt-mapmaker maps\n");
        return asked ? EXIT_SUCCESS : EXIT_USAGE;
    }
    bool written = read_builtins() && write_palette(argv[1]);
    for (int i = 0; written && i < (int)LENGTH_OF(MAPS); i++)
        written = write_map(argv[1], &MAPS[i]);
    return written ? EXIT_SUCCESS : EXIT_FAILURE;
}
