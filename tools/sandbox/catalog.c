// Finds the maps folder and lists its scenes.
#include "catalog.h"

static const char DEMO[] = "demo.yaml";

static bool join_path(char path[PATH_SIZE], const char *folder, const char *name)
{
    return snprintf(path, PATH_SIZE, "%s/%s", folder, name) < PATH_SIZE;
}

// A scene names itself in its first line, as "# Title: summary".
static void read_title(catalog_scene *scene)
{
    FILE *file = fopen(scene->path, "r");
    if (!file || fscanf(file, "# %127[^:\r\n]: %127[^\r\n]", scene->title, scene->summary) < 1)
        SDL_strlcpy(scene->title, base_name(scene->path), sizeof scene->title);
    if (file)
        fclose(file);
}

static int by_title(const void *a, const void *b)
{
    return strcmp(((const catalog_scene *)a)->title, ((const catalog_scene *)b)->title);
}

typedef struct listing {
    catalog *catalog;
    const char *folder;
} listing;

static void add_if_scene(void *context, const char *name)
{
    const listing *listing = context;
    catalog *catalog = listing->catalog;
    const char *dot = strrchr(name, '.');
    if (dot && strcmp(dot, ".yaml") == 0 && catalog->count < CATALOG_MAX_SCENES &&
        join_path(catalog->scenes[catalog->count].path, listing->folder, name))
        read_title(&catalog->scenes[catalog->count++]);
}

static bool read_folder(catalog *catalog, const char *folder)
{
    if (!join_path(catalog->demo, folder, DEMO) || system_path_kind(catalog->demo) != PATH_FILE) {
        catalog->demo[0] = '\0';
        return false;
    }
    system_list_folder(folder, add_if_scene, &(listing){catalog, folder});
    qsort(catalog->scenes, (size_t)catalog->count, sizeof *catalog->scenes, by_title);
    return true;
}

// An installation may have been moved as a whole, so look beside the program first.
void catalog_read(catalog *catalog)
{
    char *program_folder = SDL_GetBasePath();
    char maps_beside_program[PATH_SIZE];
    if (!(program_folder && join_path(maps_beside_program, program_folder, MAPS_BESIDE_PROGRAM) &&
          read_folder(catalog, maps_beside_program)) &&
        !read_folder(catalog, MAPS_IN_SOURCE))
        read_folder(catalog, MAPS_INSTALLED);
    SDL_free(program_folder);
}
