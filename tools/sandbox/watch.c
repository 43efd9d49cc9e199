// Watching files by polling, which works on every system and survives editors that save by renaming.
#include "watch.h"

#include <sys/stat.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

static const double POLL_SECONDS = 0.2;

static uint64_t stamp_of(const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0)
        return 0;
    const uint64_t nanoseconds = (uint64_t)file.st_mtim.tv_sec * 1000000000 + (uint64_t)file.st_mtim.tv_nsec;
    return nanoseconds + ((uint64_t)file.st_size << 32) + (uint64_t)file.st_ino;
}

void watch_clear(watch *watch)
{
    watch->count = 0;
    watch->known = watch->last_seen = 0;
}

void watch_add(watch *watch, const char *path)
{
    if (watch->count == WATCH_MAX_FILES)
        return;
    SDL_strlcpy(watch->paths[watch->count++], path, PATH_SIZE);
    watch->known += stamp_of(path);
}

bool watch_poll(watch *watch)
{
    if (seconds_now() - watch->polled_at < POLL_SECONDS)
        return false;
    watch->polled_at = seconds_now();

    uint64_t stamp = 0;
    for (int i = 0; i < watch->count; i++)
        stamp += stamp_of(watch->paths[i]);
    // A file that is still being written would load as a damaged one.
    const bool settled = stamp == watch->last_seen;
    watch->last_seen = stamp;
    if (!settled || stamp == watch->known)
        return false;
    watch->known = stamp;
    return true;
}
