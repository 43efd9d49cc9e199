// What a game is told of blasts.
#include "state/twins.h"
#include "support/twin.h"

#include <stdlib.h>
#include <string.h>

static uint32_t explode(silt_world *world, double x, double y, float radius, silt_blast_hit hits[4])
{
    silt_blast blast;
    silt_blast_init(&blast, sizeof blast, (silt_point){x, y}, radius);
    uint32_t count;
    OK(silt_explode(world, &blast, NULL, hits, sizeof *hits, 4, &count));
    return count;
}

static void assert_blast(const silt_world *world, uint32_t index, double x, float radius,
                         const silt_blast_hit *expected, uint32_t expected_count)
{
    silt_event event;
    OK(silt_event_get(world, index, &event, sizeof event));
    cr_assert(event.kind == SILT_EVENT_BLAST && event.material == SILT_AIR && event.point.x == x &&
              event.radius == radius && event.reached == expected_count);
    silt_blast_hit hits[4];
    uint32_t count;
    OK(silt_event_get_blast_hits(world, index, hits, sizeof *hits, 4, &count));
    cr_assert_eq(count, expected_count);
    for (uint32_t i = 0; i < count; i++)
        cr_assert(hits[i].body == expected[i].body && hits[i].exposure == expected[i].exposure &&
                  hits[i].impulse.x == expected[i].impulse.x && hits[i].user_data == expected[i].user_data);
}

Test(blast_events, the_next_step_reports_each_call_with_its_hits_after_a_restore_and_a_load_too)
{
    silt_world *world = new_weightless_world(400, 100);
    for (int i = 0; i < 3; i++) {
        silt_body_def def = ball(i == 0 ? 60 : 280 + 20 * i, 50, 4);
        def.user_data = 7 + (uint64_t)i;
        add(world, def);
    }
    silt_blast_hit first[4], second[4];
    cr_assert_eq(explode(world, 50, 50, 10, first), 1);
    cr_assert_eq(explode(world, 180, 50, 5, second), 0);
    cr_assert_eq(explode(world, 310, 50, 12, second), 2);
    cr_assert(first[0].user_data == 7 && second[1].user_data == 9 && first[0].impulse.x > 0);
    const silt_checkpoint before = take(world);
    const saved file = save(world);
    for (int round = 0; round < 3; round++) {
        if (round == 2) {
            silt_world_destroy(world);
            OK(silt_snapshot_load(file.bytes, file.size, NULL, &world));
        } else {
            OK(silt_checkpoint_restore(world, before));
        }
        run(world, 1);
        cr_assert_eq(silt_event_count(world), 3);
        assert_blast(world, 0, 50, 10, first, 1);
        assert_blast(world, 1, 180, 5, NULL, 0);
        assert_blast(world, 2, 310, 12, second, 2);
    }
    uint32_t count;
    REFUSED_WITH(world, silt_event_get_blast_hits(world, 2, first, sizeof *first, 1, &count),
                 SILT_ERROR_BUFFER, "2");
    REFUSED(world, silt_event_get_blast_hits(world, 3, first, sizeof *first, 4, &count), "index");
    cr_assert_eq(run_logging(world, 2, SILT_EVENT_BLAST).count, 0);
    free(file.bytes);
    silt_world_destroy(world);
}

Test(blast_events, gunpowder_names_itself_and_its_victims_as_terrain_and_as_a_shape)
{
    for (int as_shape = 0; as_shape < 2; as_shape++) {
        silt_world *world = new_world(200, 100);
        const silt_body victim = add(world, of_type(SILT_BODY_STATIC, 112, 94, 4));
        if (as_shape) {
            silt_shape_def keg;
            silt_shape_def_init(&keg, sizeof keg);
            keg.width = keg.height = 6;
            keg.material = SILT_GUNPOWDER;
            const silt_body_def def = ball(100, 97, 1);
            OK(silt_shape_create(world, &def, &keg, NULL));
        } else {
            paint(world, SILT_GUNPOWDER, 97, 97, 6, 3);
        }
        paint(world, SILT_LAVA, 92, 96, 5, 4);
        uint32_t reached = 0;
        for (int step = 0; step < RATE; step++) {
            run(world, 1);
            silt_event event;
            for (uint32_t i = 0; silt_event_get(world, i, &event, sizeof event) == SILT_OK; i++) {
                silt_blast_hit hits[8];
                uint32_t count;
                if (event.kind != SILT_EVENT_BLAST) {
                    REFUSED(world, silt_event_get_blast_hits(world, i, hits, sizeof *hits, 8, &count),
                            "not a blast");
                    continue;
                }
                cr_assert(event.material == SILT_GUNPOWDER && event.radius > 0);
                OK(silt_event_get_blast_hits(world, i, hits, sizeof *hits, 8, &count));
                reached += count > 0 && hits[0].body == victim && fabs(event.point.x - 100) < 8;
            }
        }
        cr_assert_gt(reached, 0, "as_shape is %d", as_shape);
        silt_world_destroy(world);
    }
}
