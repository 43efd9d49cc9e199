// Noticing that an input, or a file that it names, was saved again.
#pragma once

#include "kit.h"

enum {
    WATCH_MAX_FILES = 4
};

typedef struct watch {
    char paths[WATCH_MAX_FILES][PATH_SIZE];
    int count;
    uint64_t known, last_seen; // the files' stamps: as they were read, and at the last poll
    double polled_at;
} watch;

void watch_clear(watch *watch);
void watch_add(watch *watch, const char *path);

// Gives true once for each change, when the files have stopped changing. Cheap enough for every frame.
bool watch_poll(watch *watch);
