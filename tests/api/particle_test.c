// The checks of the arguments that make, push and read particles.
#include "support/checks.h"

Test(particle_arguments, bad_input_is_refused_and_changes_nothing)
{
    silt_world *world = new_world(100, 100);
    OK(silt_particles_fill(world, (silt_rect){0, 0, 10, 10}, SILT_WATER, (silt_vec){0, 0}, NULL));
    const silt_particle good = {{50, 50}, {0, 0}, 0, SILT_WATER, 4};
    silt_particle pair[2] = {good, good};
    pair[1].pixels = 5;
    REFUSED(world, silt_particles_emit(world, pair, sizeof good, 2, NULL), "pixels");
    pair[1] = good, pair[1].material = 200;
    REFUSED(world, silt_particles_emit(world, pair, sizeof good, 2, NULL), "material");
    for (size_t i = 0; i < LENGTH(WILD); i++) {
        const silt_vec wild = {0, WILD[i]};
        pair[1] = good, pair[1].position.x = WILD[i];
        REFUSED(world, silt_particles_emit(world, pair, sizeof good, 2, NULL), "position");
        REFUSED(world, silt_particles_fill(world, whole(world), SILT_WATER, wild, NULL), "velocity");
        REFUSED(world, silt_particles_push(world, (silt_point){5, 5}, 9, wild), "velocity");
        REFUSED(world, silt_terrain_lift(world, whole(world), NULL, 0, wild, NULL), "velocity");
        silt_blast blast;
        silt_blast_init(&blast, sizeof blast, (silt_point){5, 5}, WILD[i]);
        REFUSED(world, silt_explode(world, &blast, NULL, NULL, 0, 0, NULL), "radius");
    }
    uint32_t count;
    REFUSED_WITH(world, silt_particles_read(world, whole(world), pair, sizeof good, 2, &count),
                 SILT_ERROR_BUFFER, "25");
    cr_assert_eq(count, 25);
    silt_world_destroy(world);
}
