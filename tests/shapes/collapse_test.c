// Terrain that is cut loose, falls, and becomes terrain again.
#include "state/meter.h"
#include "wreckage.h"

#include <stdlib.h>
#include <string.h>

static silt_world *collapsing_world(int32_t width, int32_t height)
{
    const silt_world_config config = collapsing_config(width, height);
    return floored_world(&config, 1);
}

// A top of 3,000 px of stone on a leg of dirt, over a floor at y = 190.
static void paint_table(silt_world *world)
{
    paint(world, SILT_STONE, 70, 100, 150, 20);
    paint(world, SILT_DIRT, 100, 120, 8, 70);
}

// What falls, against a twin that floods pixel by pixel

enum {
    SIDE = 200
};

typedef struct labeling {
    int32_t labels[SIDE * SIDE]; // 0 for air
    int32_t sizes[SIDE * SIDE];  // these two are by label
    bool held[SIDE * SIDE];
} labeling;

static void label_pieces(const silt_pixel *pixels, labeling *found)
{
    static int32_t queue[SIDE * SIDE];
    memset(found, 0, sizeof *found);
    for (int32_t start = 0, label = 0; start < SIDE * SIDE; start++) {
        if (pixels[start].material == SILT_AIR || found->labels[start])
            continue;
        found->labels[start] = ++label;
        int32_t count = 0;
        queue[count++] = start;
        for (int32_t i = 0; i < count; i++) {
            found->held[label] |= pixels[queue[i]].material == SILT_STEEL;
            for (int32_t around = 0; around < 9; around++) {
                const int32_t x = queue[i] % SIDE + around % 3 - 1, y = queue[i] / SIDE + around / 3 - 1;
                if (x < 0 || y < 0 || x >= SIDE || y >= SIDE) {
                    found->held[label] = true;
                } else if (pixels[y * SIDE + x].material != SILT_AIR && !found->labels[y * SIDE + x]) {
                    found->labels[y * SIDE + x] = label;
                    queue[count++] = y * SIDE + x;
                }
            }
        }
        found->sizes[label] = count;
    }
}

// Returns how many pixels should stay. Of each old piece, these are its held parts, or else its largest.
static int count_staying(const silt_pixel *before, const silt_pixel *after)
{
    static labeling old, now;
    static int32_t largest[SIDE * SIDE];
    label_pieces(before, &old);
    label_pieces(after, &now);
    memset(largest, 0, sizeof largest);
    int staying = 0;
    for (int32_t i = 0; i < SIDE * SIDE; i++) {
        const int32_t label = now.labels[i];
        staying += label && now.held[label];
        if (label && !old.held[old.labels[i]] && now.sizes[label] > largest[old.labels[i]])
            largest[old.labels[i]] = now.sizes[label];
    }
    for (int32_t label = 0; label < SIDE * SIDE; label++)
        staying += largest[label];
    return staying;
}

Test(collapse, random_cuts_drop_what_a_flood_of_every_pixel_says)
{
    int fell = 0;
    for (uint64_t seed = 1; seed <= 60; seed++) {
        uint64_t random = seed;
        silt_world_config config = collapsing_config(SIDE, SIDE);
        config.seed = seed;
        silt_world *world = world_from(&config, 1);
        const int32_t inset = seed % 2 ? 0 : 3;
        sprinkle(world, SILT_DIRT, (silt_rect){inset, inset, SIDE - 2 * inset, SIDE - 2 * inset},
                 (float)uniform(&random, 0.3, 0.6));
        for (uint64_t i = 0; i < seed % 3 * 10; i++)
            paint(world, SILT_STEEL, pick(&random, 5, SIDE - 5), pick(&random, 5, SIDE - 5), 1, 1);
        OK(silt_world_set_collapse(world, false));
        OK(silt_world_set_collapse(world, true));
        silt_pixel *before = read_all(world);
        for (int i = 0; i < 8; i++)
            dig_at(world, uniform(&random, 0, SIDE), uniform(&random, 0, SIDE),
                   (float)uniform(&random, 1, 40));
        silt_pixel *after = read_all(world);
        const int dirt = count_of(world, SILT_DIRT);
        run(world, 1);
        cr_assert_eq(count_of(world, SILT_DIRT) + count_of(world, SILT_STEEL), count_staying(before, after),
                     "seed %d", (int)seed);
        cr_assert_eq(count_everywhere(world, SILT_DIRT), dirt);
        fell += dirt - count_of(world, SILT_DIRT);
        free(before);
        free(after);
        silt_world_destroy(world);
    }
    cr_assert_gt(fell, 10000);
}

Test(collapse, is_off_by_default_and_forgets_what_was_cut_meanwhile)
{
    silt_world *world = new_world(300, 200);
    paint(world, SILT_STEEL, 0, 190, 300, 10);
    paint_table(world);
    dig_at(world, 104, 150, 10);
    OK(silt_world_set_collapse(world, true));
    cr_assert_eq(run_counting(world, 5, SILT_EVENT_DETACHED, NULL), 0);
    cr_assert_eq(count_of(world, SILT_STONE), 3000);
    silt_world_destroy(world);
}

Test(collapse, a_table_falls_and_rejoins_once_with_every_pixel)
{
    silt_world *world = collapsing_world(300, 200);
    paint_table(world);
    dig_at(world, 104, 150, 10);
    const int dirt = count_of(world, SILT_DIRT);
    cr_assert_eq(run_counting(world, 1, SILT_EVENT_DETACHED, NULL), 1);
    cr_assert_eq(count_in_shapes(world, SILT_STONE), 3000);
    cr_assert_eq(run_counting(world, 900, SILT_EVENT_REJOINED, NULL), 1);
    cr_assert(count_of(world, SILT_STONE) == 3000 && count_of(world, SILT_DIRT) == dirt);
    cr_assert(count_of(world, SILT_STEEL) == 3000 && stats_of(world).bodies == 0);
    cr_assert_gt(count_in(world, SILT_STONE, whole(world)).y, 125);
    cr_assert(silt_world_at_rest(world));
    silt_world_destroy(world);
}

Test(collapse, fire_acid_melting_and_blasts_all_cut_pieces_loose)
{
    static const struct {
        uint32_t leg, agent;
    } CASES[] = {
        {SILT_WOOD, SILT_EMBER}, {SILT_DIRT, SILT_ACID}, {SILT_ICE, SILT_LAVA}, {SILT_DIRT, SILT_AIR}};
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        silt_world *world = collapsing_world(100, 100);
        paint(world, SILT_GLASS, 30, 20, 40, 10);
        paint(world, CASES[i].leg, 49, 30, 2, 60);
        paint(world, CASES[i].agent, 44, 80, 5, 10);
        silt_blast blast;
        silt_blast_init(&blast, sizeof blast, (silt_point){50, 70}, 6);
        if (CASES[i].agent == SILT_AIR)
            OK(silt_explode(world, &blast, NULL, NULL, 0, 0, NULL));
        for (int step = 0; step < 400 && count_of(world, SILT_GLASS) == 400; step++)
            run(world, 1);
        cr_assert_eq(count_in_shapes(world, SILT_GLASS), 400, "case %zu", i);
        silt_world_destroy(world);
    }
}

Test(collapse, stone_that_a_reaction_makes_in_the_open_falls)
{
    silt_world_config config = collapsing_config(100, 100);
    config.splash = 0;
    silt_world *world = floored_world(&config, 1);
    paint(world, SILT_LAVA, 40, 10, 10, 4);
    paint(world, SILT_WATER, 40, 14, 10, 4);
    run(world, 300);
    const census stone = count_in(world, SILT_STONE, whole(world));
    cr_assert(stone.count > 0 && stone.top > 70, "%d px, from y = %d", stone.count, stone.top);
    silt_world_destroy(world);
}

Test(collapse, a_piece_over_the_limit_is_held_and_one_too_wide_is_reported)
{
    for (uint32_t limit = 2999; limit <= 3000; limit++) {
        silt_world_config config = collapsing_config(300, 200);
        config.collapse_limit = limit;
        silt_world *world = floored_world(&config, 1);
        paint_table(world);
        paint(world, SILT_AIR, 100, 120, 8, 4);
        cr_assert_eq(run_counting(world, 1, SILT_EVENT_DETACHED, NULL), limit == 3000);
        silt_world_destroy(world);
    }
    silt_world *world = collapsing_world(1200, 200);
    paint(world, SILT_STONE, 50, 100, SILT_MAX_SHAPE_SIZE + 1, 2);
    paint(world, SILT_DIRT, 100, 102, 8, 88);
    dig_at(world, 104, 150, 10);
    silt_event event = {0};
    cr_assert_eq(run_counting(world, 3, SILT_EVENT_PIECE_STUCK, &event), 1);
    cr_assert(event.body == 0 && count_of(world, SILT_STONE) == 2 * (SILT_MAX_SHAPE_SIZE + 1));
    silt_world_destroy(world);
}

Test(collapse, a_crumb_stays_terrain_at_the_particle_limit)
{
    silt_world_config config = collapsing_config(100, 100);
    config.particle_limit = 0;
    silt_world *world = floored_world(&config, 1);
    paint(world, SILT_DIRT, 50, 80, 1, 10);
    paint(world, SILT_AIR, 50, 85, 1, 1);
    cr_assert_eq(run_counting(world, 3, SILT_EVENT_PIECE_STUCK, NULL), 1);
    cr_assert_eq(count_of(world, SILT_DIRT), 9);
    silt_world_destroy(world);
}

Test(collapse, without_memory_nothing_is_lost_and_the_step_says_so)
{
    for (uint64_t granted = 0, refused = 1; refused; granted++) {
        meter meter = {0};
        const silt_host host = metered_host(&meter, 1);
        const silt_world_config config = collapsing_config(300, 200);
        silt_world *world;
        OK(silt_world_create(&config, &host, &world));
        paint(world, SILT_STEEL, 0, 190, 300, 10);
        paint_table(world);
        add_slab(world, ball(200, 40, 4), 60, 10, SILT_WOOD);
        dig_at(world, 104, 150, 10);
        meter_refuse(&meter, granted, 1);
        const silt_status dug = silt_terrain_dig(world, (silt_point){200, 40}, 6),
                          stepped = silt_world_step(world);
        refused = meter.refused;
        cr_assert_eq(dug == SILT_ERROR_MEMORY || stepped == SILT_ERROR_MEMORY, refused, "at %d",
                     (int)granted);
        cr_assert_eq(count_everywhere(world, SILT_STONE), 3000);
        cr_assert_eq(count_everywhere(world, SILT_WOOD) == 600, dug != SILT_OK);
        // The table either falls, if only a step later, or the game is told that it stays.
        bool told = false;
        for (uint32_t i = 0; i < silt_event_count(world); i++) {
            silt_event event;
            OK(silt_event_get(world, i, &event, sizeof event));
            told |= event.kind == SILT_EVENT_PIECE_STUCK;
        }
        told |= refused && run_counting(world, 1, SILT_EVENT_PIECE_STUCK, NULL) > 0;
        cr_assert(told || count_of(world, SILT_STONE) == 0, "at %d", (int)granted);
        silt_world_destroy(world);
        cr_assert_eq(meter.bytes, 0);
    }
}

Test(collapse, a_piece_stays_a_body_without_rejoin_or_without_ground)
{
    for (uint32_t rejoin = 0; rejoin < 2; rejoin++) {
        silt_world_config config = collapsing_config(300, 200);
        config.rejoin = rejoin;
        config.gravity.y = rejoin ? 0 : GRAVITY;
        silt_world *world = floored_world(&config, 1);
        paint_table(world);
        dig_at(world, 104, 150, 10);
        run(world, 600);
        cr_assert_eq(count_in_shapes(world, SILT_STONE), 3000);
        silt_world_destroy(world);
    }
}

// The calls

Test(collapse, detaching_and_embedding_again_restores_the_terrain)
{
    silt_world *world = new_world(300, 200);
    paint_table(world);
    paint(world, SILT_STEEL, 90, 105, 5, 5);
    silt_pixel *before = read_all(world);
    silt_body body;
    OK(silt_terrain_detach(world, (silt_rect){81, 90, 100, 47}, false, &body));
    cr_assert_eq(shape_state_of(world, body).pixel_count, 100 * 20 + 8 * 17);
    cr_assert_eq(count_of(world, SILT_STONE), 1000);
    OK(silt_terrain_embed(world, body));
    silt_pixel *after = read_all(world);
    cr_assert(!silt_body_exists(world, body) && memcmp(before, after, sizeof *after * 300 * 200) == 0);
    free(before);
    free(after);
    silt_world_destroy(world);
}

Test(collapse, embedding_at_any_angle_keeps_every_pixel_and_overwrites_nothing)
{
    uint64_t random = 5;
    for (int trial = 0; trial < 60; trial++) {
        silt_world *world = new_cells(200, 200);
        paint(world, SILT_WATER, 0, 110, 200, 90);
        sprinkle(world, SILT_DIRT, (silt_rect){0, 0, 200, 200}, 0.01F);
        const silt_body pebble = add(world, ball(100, 85, 3));
        silt_body_def def = ball(uniform(&random, 99, 101), uniform(&random, 99, 101), 4);
        def.angle = (float)uniform(&random, -M_PI, M_PI);
        const int32_t width = pick(&random, 20, 120), height = pick(&random, 1, 40);
        const silt_body slab = add_slab(world, def, width, height, SILT_STONE);
        const int water = count_of(world, SILT_WATER), dirt = count_of(world, SILT_DIRT);
        OK(silt_terrain_embed(world, slab));
        const census stone = count_in(world, SILT_STONE, whole(world));
        cr_assert(stone.count == width * height && count_of(world, SILT_DIRT) == dirt);
        cr_assert_eq(count_everywhere(world, SILT_WATER), water);
        cr_assert_eq(count_in(world, SILT_STONE, (silt_rect){98, 83, 4, 4}).count, 0);
        cr_assert(silt_body_exists(world, pebble));
        NEAR(stone.x, def.position.x, 2);
        NEAR(stone.y, def.position.y, 2);
        silt_world_destroy(world);
    }
}

Test(collapse, calls_that_make_no_sense_name_the_cause)
{
    silt_world *world = new_world(2000, 300);
    paint(world, SILT_STONE, 0, 100, 2000, 200);
    const silt_body circle = add(world, ball(50, 50, 4));
    const silt_body buried = add_slab(world, ball(500, 200, 4), 10, 10, SILT_WOOD);
    REFUSED(world, silt_terrain_detach(world, (silt_rect){0, 0, 100, 100}, false, NULL), "empty");
    REFUSED(world, silt_terrain_detach(world, (silt_rect){-50, 0, 10, 300}, false, NULL), "empty");
    REFUSED_WITH(world, silt_terrain_detach(world, (silt_rect){0, 0, 1025, 300}, false, NULL),
                 SILT_ERROR_LIMIT, "1024");
    REFUSED(world, silt_terrain_embed(world, circle), "circle");
    REFUSED_WITH(world, silt_terrain_embed(world, buried), SILT_ERROR_LIMIT, "no room");
    silt_world_destroy(world);
}

// State

// A burning table, with a cut and a broken crate that the next step has yet to deal with.
static silt_world *wreck_in_progress(uint32_t threads)
{
    const silt_world_config config = collapsing_config(320, 200);
    silt_world *world = floored_world(&config, threads);
    paint_table(world);
    paint(world, SILT_WOOD, 150, 80, 30, 20);
    paint(world, SILT_EMBER, 150, 80, 3, 3);
    paint(world, SILT_WATER, 200, 170, 100, 20);
    add_slab(world, ball(270, 50, 4), 60, 10, SILT_GUNPOWDER);
    silt_blast blast;
    silt_blast_init(&blast, sizeof blast, (silt_point){270, 50}, 7);
    OK(silt_explode(world, &blast, NULL, NULL, 0, 0, NULL));
    dig_at(world, 104, 150, 10);
    return world;
}

static silt_world *copy_through_snapshot(silt_world *world)
{
    static uint8_t bytes[1 << 20];
    size_t size;
    silt_world *copy;
    OK(silt_snapshot_save(world, bytes, sizeof bytes, &size));
    OK(silt_snapshot_load(bytes, size, NULL, &copy));
    return copy;
}

Test(collapse, threads_snapshots_and_checkpoints_give_the_same_bits)
{
    silt_world *plain = wreck_in_progress(1), *other = wreck_in_progress(3);
    for (int round = 0; round < 12; round++) {
        silt_world *copy = copy_through_snapshot(other);
        silt_checkpoint checkpoint;
        OK(silt_checkpoint_take(other, &checkpoint));
        dig_at(other, 150, 150, 45);
        run(other, 2);
        OK(silt_checkpoint_restore(other, checkpoint));
        OK(silt_checkpoint_release(other, checkpoint));
        silt_world *const worlds[] = {plain, other, copy};
        for (size_t i = 0; i < LENGTH(worlds); i++) {
            dig_at(worlds[i], 20 * round, 185, 6);
            run(worlds[i], 1 + 8 * round);
            cr_assert_eq(silt_world_hash(worlds[i]), silt_world_hash(plain), "world %zu in round %d", i,
                         round);
        }
        silt_world_destroy(copy);
    }
    silt_world_destroy(plain);
    silt_world_destroy(other);
}

Test(collapse, a_region_carries_its_cuts_and_its_fallen_pieces_and_drops_nothing)
{
    static uint8_t bytes[1 << 20];
    for (int steps = 0; steps < 2; steps++) {
        silt_world *world = collapsing_world(640, 200);
        paint_table(world);
        paint(world, SILT_WOOD, 310, 50, 4, 140);
        paint(world, SILT_WOOD, 310, 50, 16, 4);
        dig_at(world, 104, 150, 10);
        run(world, steps);
        size_t size;
        const silt_rect region = {0, 0, 320, 200};
        OK(silt_region_export(world, region, bytes, sizeof bytes, &size));
        OK(silt_region_drop(world, region, SILT_AIR));
        run(world, 1);
        cr_assert(count_of(world, SILT_WOOD) == 24 && stats_of(world).bodies == 0);
        OK(silt_region_import(world, 320, 0, bytes, size));
        cr_assert_eq(run_counting(world, 900, SILT_EVENT_REJOINED, NULL), 1);
        cr_assert_eq(count_of(world, SILT_STONE), 3000);
        silt_world_destroy(world);
    }
}

Test(collapse, a_region_carries_a_dug_shape_and_its_hinge_to_a_far_place)
{
    static uint8_t bytes[1 << 18];
    const int32_t far = SILT_MAX_WORLD_SIZE - 256;
    silt_world *home = new_world(256, 256), *away = new_world(SILT_MAX_WORLD_SIZE, SILT_MAX_WORLD_SIZE);
    paint(home, SILT_STEEL, 0, 200, 256, 10);
    add_slab(home, ball(60, 190, 4), 20, 20, SILT_STONE);
    add_slab(home, ball(62, 170, 4), 20, 20, SILT_STONE);
    silt_joint_def hinge;
    silt_joint_def_init(&hinge, sizeof hinge, SILT_JOINT_HINGE);
    hinge.body = add_slab(home, ball(180, 60, 4), 60, 10, SILT_WOOD);
    hinge.offset.x = -25;
    OK(silt_joint_create(home, &hinge, NULL));
    dig_at(home, 195, 55, 5);
    run(home, 20);
    size_t size;
    OK(silt_region_export(home, whole(home), bytes, sizeof bytes, &size));
    OK(silt_region_import(away, far, far, bytes, size));
    run(home, RATE);
    run(away, RATE);
    silt_shape_state here[3], there[3];
    uint32_t count;
    OK(silt_shapes_get_all(home, here, sizeof *here, 3, &count));
    OK(silt_shapes_get_all(away, there, sizeof *there, 3, &count));
    int matched = 0;
    for (uint32_t i = 0; i < 3 * count; i++) {
        const silt_shape_state *a = &here[i % 3], *b = &there[i / 3];
        matched += a->key == b->key &&
                   hypot(b->origin.x - far - a->origin.x, b->origin.y - far - a->origin.y) < 0.05;
    }
    cr_assert_eq(matched, 3);
    silt_world_destroy(home);
    silt_world_destroy(away);
}
