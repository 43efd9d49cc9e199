// silt-mapmaker: draws the maps that ship with Silt, and writes the built-in colours as a palette file.
#include "battlefield.h"
#include "dam.h"
#include "export.h"
#include "forest.h"
#include "harbor.h"
#include "hills.h"
#include "hourglass.h"
#include "mine.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXIT_USAGE = 2
};

typedef struct map {
    const char *name;
    int width, height;
    void (*draw)(canvas *canvas);
} map;

static const map MAPS[] = {
    {"mine", 1280, 800, draw_mine},     {"hourglass", 640, 400, draw_hourglass},
    {"forest", 640, 400, draw_forest},  {"dam", 1280, 640, draw_dam},
    {"hills", 1280, 800, draw_hills},   {"battle", 1600, 1000, draw_battlefield},
    {"harbor", 1280, 640, draw_harbor}, {"boat", 150, 76, draw_boat},
    {"car", 72, 28, draw_car},
};

static bool write_map(const char *folder, const map *map)
{
    canvas canvas = {map->width, map->height,
                     calloc((size_t)map->width * (size_t)map->height, sizeof(map_pixel))};
    if (!canvas.pixels) {
        fprintf(stderr, "%s: %s\n", map->name, strerror(errno));
        return false;
    }
    map->draw(&canvas);
    const bool written = write_map_files(folder, map->name, &canvas);
    free(canvas.pixels);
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
