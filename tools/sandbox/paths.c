// Takes paths apart and numbers new files.
#include "paths.h"

#include "common/system.h"

#include <stdio.h>

const char *base_name(const char *path)
{
    return path + system_folder_length(path);
}

static void format_name(char name[NAME_SIZE], unsigned number, const char *extension)
{
    snprintf(name, NAME_SIZE, "silt-%u.%s", number, extension);
}

static unsigned first_free_number(const char *extension)
{
    for (unsigned number = 1;; number++) {
        char name[NAME_SIZE];
        format_name(name, number, extension);
        if (system_path_kind(name) == PATH_MISSING)
            return number;
    }
}

void next_numbered_name(char name[NAME_SIZE], const char *extension)
{
    format_name(name, first_free_number(extension), extension);
}

void last_numbered_name(char name[NAME_SIZE], const char *extension)
{
    format_name(name, first_free_number(extension) - 1, extension);
}
