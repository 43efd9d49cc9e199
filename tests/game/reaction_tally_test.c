// Counting reactions by region. Every count is checked against the pixels that the reaction has used up.
#include "support/twin.h"

#include <string.h>

typedef struct chemistry {
    silt_world *world;
    uint32_t solvent, chalk;
} chemistry;

// The solvent dissolves chalk, and is not used up.
static chemistry new_chemistry(uint32_t threads)
{
    const silt_world_config config = cells_config(512, 128);
    chemistry made = {.world = world_from(&config, threads)};
    made.solvent = define(made.world, "solvent", SILT_KIND_LIQUID, 1);
    made.chalk = define(made.world, "chalk", SILT_KIND_SOLID, 2);
    silt_reaction reaction;
    silt_reaction_init(&reaction, sizeof reaction);
    reaction.between[0] = made.chalk;
    reaction.between[1] = reaction.into[1] = made.solvent;
    reaction.into[0] = SILT_AIR;
    reaction.chance = 0.05F;
    OK(silt_reaction_define(made.world, &reaction));
    OK(silt_reactions_set_recording(made.world, true));
    return made;
}

static uint64_t run_counting(const chemistry *lab, int steps, silt_rect rect)
{
    uint64_t total = 0;
    for (int step = 0; step < steps; step++) {
        run(lab->world, 1);
        silt_reaction_tally tally;
        uint32_t count;
        OK(silt_reactions_tally(lab->world, rect, &tally, sizeof tally, 1, &count));
        if (count == 0)
            continue;
        cr_assert(tally.between[0] == lab->solvent && tally.between[1] == lab->chalk &&
                  tally.into[0] == lab->solvent && tally.into[1] == SILT_AIR);
        cr_assert(tally.center.x > rect.x && tally.center.x < rect.x + rect.width);
        total += tally.count;
    }
    return total;
}

Test(reaction_tally, counts_the_pixels_in_its_rectangle_on_any_threads_and_changes_nothing)
{
    uint64_t hashes[3];
    for (uint32_t i = 0; i < 3; i++) {
        const chemistry lab = new_chemistry(1 + 3 * (i % 2));
        OK(silt_reactions_set_recording(lab.world, i < 2));
        paint(lab.world, lab.chalk, 0, 100, 512, 28);
        paint(lab.world, lab.solvent, 0, 96, 512, 4);
        paint(lab.world, SILT_STEEL, 298, 0, 4, 128);
        const silt_rect left = {0, 0, 300, 128};
        const uint64_t counted = run_counting(&lab, 30, left);
        const int dissolved = 298 * 28 - count_in(lab.world, lab.chalk, left).count;
        cr_assert(dissolved > 100 && counted == (i < 2 ? (uint64_t)dissolved : 0));
        hashes[i] = silt_world_hash(lab.world);
        silt_world_destroy(lab.world);
    }
    cr_assert(hashes[0] == hashes[1] && hashes[0] == hashes[2]);
}

Test(reaction_tally, counts_what_particles_do_to_terrain_and_what_happens_to_a_shape)
{
    const chemistry lab = new_chemistry(1);
    paint(lab.world, lab.chalk, 0, 100, 100, 28);
    OK(silt_particles_fill(lab.world, (silt_rect){20, 80, 40, 16}, lab.solvent, (silt_vec){0, 100}, NULL));
    silt_shape_def box;
    silt_shape_def_init(&box, sizeof box);
    box.material = lab.chalk;
    box.width = box.height = 20;
    const silt_body_def def = of_type(SILT_BODY_STATIC, 400, 118, 1);
    silt_body block;
    OK(silt_shape_create(lab.world, &def, &box, &block));
    paint(lab.world, lab.solvent, 380, 108, 10, 20);
    const uint64_t counted = run_counting(&lab, 12, whole(lab.world));
    silt_shape_state state;
    OK(silt_shape_get(lab.world, block, &state, sizeof state));
    const uint32_t from_terrain = 2800 - (uint32_t)count_of(lab.world, lab.chalk),
                   from_shape = 400 - state.pixel_count;
    cr_assert(from_terrain > 0 && from_shape > 0);
    cr_assert_eq(counted, from_terrain + from_shape);
    silt_world_destroy(lab.world);
}

Test(reaction_tally, is_emptied_by_a_restore_and_checks_its_arguments)
{
    const chemistry lab = new_chemistry(1);
    silt_world *world = lab.world;
    paint(world, lab.chalk, 0, 100, 512, 28);
    paint(world, lab.solvent, 0, 96, 512, 4);
    silt_checkpoint start;
    OK(silt_checkpoint_take(world, &start));
    run(world, 1);
    uint32_t count;
    REFUSED_WITH(world,
                 silt_reactions_tally(world, whole(world), NULL, sizeof(silt_reaction_tally), 0, &count),
                 SILT_ERROR_BUFFER, "1");
    REFUSED(world, silt_reactions_tally(world, whole(world), NULL, 0, 0, NULL), "count");
    OK(silt_checkpoint_restore(world, start));
    OK(silt_reactions_tally(world, whole(world), NULL, sizeof(silt_reaction_tally), 0, &count));
    silt_world_destroy(world);
}
