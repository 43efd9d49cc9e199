// A host whose thread-local storage is larger than any default stack can still have workers.
#include "../support/busy.h"

#include <stdio.h>

enum {
    STORAGE_SIZE = 12 << 20,
    STEPS = 10
};

static _Thread_local volatile char storage[STORAGE_SIZE];

int main(void)
{
    storage[0] = 1;
    silt_host host;
    silt_host_init(&host, sizeof host);
    host.threads = 3;
    silt_world *world;
    silt_status status = busy_create(&host, &world);
    for (int step = 0; step < STEPS && status == SILT_OK; step++)
        status = busy_step(world);
    if (status != SILT_OK)
        puts(silt_error_message());
    silt_world_destroy(world);
    return status != SILT_OK || storage[0] != 1;
}
