// Detects when a scene, or a file that it refers to, is saved again.
#pragma once

#include "util.h"

enum {
    MAX_WATCHED_FILES = 4
};

typedef struct file_watcher {
    char paths[MAX_WATCHED_FILES][PATH_SIZE];
    int count;
    // Sums of the files' signatures: when they were loaded, and at the last poll.
    uint64_t known, last_seen;
    double polled_at;
} file_watcher;

void file_watcher_clear(file_watcher *file_watcher);
void file_watcher_add(file_watcher *file_watcher, const char *path);

// Returns true once for each change, after the files have stopped changing. It is cheap enough to call every
// frame.
bool file_watcher_poll(file_watcher *file_watcher);
