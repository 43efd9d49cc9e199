// The list of the scenes that ship with Silt, for the scene menu.
#pragma once

#include "util.h"

enum {
    CATALOG_MAX_SCENES = 32,
    CATALOG_TEXT_SIZE = 128
};

typedef struct catalog_scene {
    char path[PATH_SIZE];
    char title[CATALOG_TEXT_SIZE], summary[CATALOG_TEXT_SIZE];
} catalog_scene;

typedef struct catalog {
    catalog_scene scenes[CATALOG_MAX_SCENES];
    int count;
    char demo[PATH_SIZE]; // empty if the maps were not found
} catalog;

void catalog_read(catalog *catalog);
