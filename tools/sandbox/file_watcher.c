// Watches files by polling, which works on every system and copes with editors that save by renaming.
#include "file_watcher.h"

static const double POLL_SECONDS = 0.2; // often enough that a reload feels immediate

void file_watcher_clear(file_watcher *file_watcher)
{
    file_watcher->count = 0;
    file_watcher->known = file_watcher->last_seen = 0;
}

void file_watcher_add(file_watcher *file_watcher, const char *path)
{
    if (file_watcher->count == MAX_WATCHED_FILES)
        return;
    SDL_strlcpy(file_watcher->paths[file_watcher->count++], path, PATH_SIZE);
    file_watcher->known += system_file_signature(path);
}

bool file_watcher_poll(file_watcher *file_watcher)
{
    if (seconds_now() - file_watcher->polled_at < POLL_SECONDS)
        return false;
    file_watcher->polled_at = seconds_now();

    uint64_t signature = 0;
    for (int i = 0; i < file_watcher->count; i++)
        signature += system_file_signature(file_watcher->paths[i]);
    // A file that is still being written would load as a damaged one.
    const bool settled = signature == file_watcher->last_seen;
    file_watcher->last_seen = signature;
    if (!settled || signature == file_watcher->known)
        return false;
    file_watcher->known = signature;
    return true;
}
