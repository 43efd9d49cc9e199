// Setting up and freeing a world's bodies.
#include "bodies/bodies.h"

#include "base/error.h"
#include "bodies/solver/stepper.h"

silt_status sl_bodies_init(bodies *bodies, jobs *jobs, const terrain *terrain,
                           const silt_world_config *config)
{
    bodies->heap = bodies->shapes.pool.heap = jobs->heap;
    bodies->jobs = jobs;
    bodies->terrain = terrain;
    bodies->config = config;
    bodies->free_slot = NO_SLOT;
    bodies->stepper = sl_alloc_zeroed(bodies->heap, sizeof *bodies->stepper);
    return bodies->stepper ? SILT_OK : FAIL_MEMORY();
}

void sl_bodies_free(bodies *bodies)
{
    if (bodies->stepper)
        sl_stepper_free(bodies->stepper, bodies->heap);
    sl_free(bodies->heap, bodies->stepper, sizeof *bodies->stepper);
    sl_bodies_free_store(bodies);
}
