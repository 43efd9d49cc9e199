// Steps and draws a busy world on several thread counts, for ThreadSanitizer to watch, and compares the
// hashes.
#include "support/busy.h"

#include <pthread.h>
#include <stdio.h>

enum {
    STEPS = 120,
    PICTURE = 256
};

static void *look_around(void *world)
{
    uint64_t seen = 0;
    for (int x = 0; x < 600; x += 7) {
        silt_ray ray;
        silt_ray_init(&ray, sizeof ray, (silt_point){x, 0}, (silt_point){600 - x, 400});
        silt_hit hit;
        silt_body nearest;
        if (silt_cast(world, &ray, &hit, sizeof hit) == SILT_OK &&
            silt_query_nearest(world, hit.point, 100, SILT_ALL_CATEGORIES, 0, &nearest) == SILT_OK)
            seen += nearest != 0;
    }
    return seen > 0 ? world : NULL;
}

// Between steps, queries may run on the host's threads.
static bool query_twice_at_once(silt_world *world)
{
    pthread_t other;
    void *theirs = NULL;
    if (pthread_create(&other, NULL, look_around, world) != 0)
        return false;
    const void *ours = look_around(world);
    return pthread_join(other, &theirs) == 0 && ours && theirs;
}

static uint64_t hash_on(uint32_t threads)
{
    static uint8_t rgba[PICTURE * PICTURE * 4];
    silt_host host;
    silt_host_init(&host, sizeof host);
    host.threads = threads;
    silt_view view;
    silt_view_init(&view, sizeof view, PICTURE, PICTURE);

    silt_world *world;
    silt_status status = busy_create(&host, &world);
    for (int step = 0; step < STEPS && status == SILT_OK; step++)
        status = busy_step(world);
    if (status == SILT_OK)
        status = silt_draw(world, &view, rgba, (size_t)PICTURE * 4);
    const uint64_t hash = status == SILT_OK && query_twice_at_once(world) ? silt_world_hash(world) : 0;
    printf("%2u threads: %016llx %s\n", threads, (unsigned long long)hash,
           status == SILT_OK ? "" : silt_error_message());
    silt_world_destroy(world);
    return hash;
}

int main(void)
{
    const uint64_t alone = hash_on(1);
    return alone == 0 || hash_on(2) != alone || hash_on(5) != alone;
}
