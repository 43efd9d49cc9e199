// Small helpers that the whole sandbox uses.
#pragma once

#include "common/basics.h"

#include <SDL.h>
#include <math.h>
#include <silt/silt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    PATH_SIZE = 4096,
    NAME_SIZE = 32
};

static inline double seconds_now(void)
{
    return (double)monotonic_ns() / 1e9;
}

static inline double distance_between(silt_point a, silt_point b)
{
    return hypot(a.x - b.x, a.y - b.y);
}

static inline const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

// Gives `items`, moved if need be, with room for `count` and at least one. Without memory it gives null,
// and `items` stays as it was.
static inline void *with_room(void *items, size_t *capacity, size_t count, size_t item_size)
{
    if (items && count <= *capacity)
        return items;
    const size_t wanted = count + count / 2 + 1;
    void *grown = realloc(items, wanted * item_size);
    if (grown)
        *capacity = wanted;
    return grown;
}

// A buffer for a call that may fail with SILT_ERROR_BUFFER. A zeroed one is empty; free `at`.
#define LIST(type)                                                                                           \
    struct {                                                                                                 \
        type *at;                                                                                            \
        uint32_t count, capacity;                                                                            \
    }

// Whether the call is to be made again, with more room. After any other failure the list is empty.
#define LIST_GREW(list, status)                                                                              \
    list_grew(&(list).at, &(list).count, &(list).capacity, sizeof *(list).at, status)

static inline bool list_grew(void *at, uint32_t *count, uint32_t *capacity, size_t item_size,
                             silt_status status)
{
    void *items;
    memcpy(&items, at, sizeof items);
    size_t room = *capacity;
    items = status == SILT_ERROR_BUFFER ? with_room(items, &room, *count, item_size) : NULL;
    if (items) {
        memcpy(at, &items, sizeof items);
        *capacity = (uint32_t)room;
    } else if (status != SILT_OK) {
        *count = 0;
    }
    return items != NULL;
}

// The first name of the form silt-N.`extension` that is not taken in the working directory, or with `back` 1
// the one before it.
static inline void numbered_name(char name[NAME_SIZE], const char *extension, unsigned back)
{
    unsigned number = 0;
    do {
        snprintf(name, NAME_SIZE, "silt-%u.%s", ++number, extension);
    } while (access(name, F_OK) == 0);
    snprintf(name, NAME_SIZE, "silt-%u.%s", number - back, extension);
}
