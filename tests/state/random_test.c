// Random calls on two worlds. One is left in peace. The other is saved and loaded, rolled back, packed and
// moved between thread counts, and must never show it.
//
// SILT_SEEDS=44 or SILT_SEEDS=0-999 tries those seeds in place of the usual few.
#include "calls.h"

#include <stdlib.h>
#include <string.h>

enum {
    WIDTH = 300, // so that there is a chunk border, and a tile that the edge cuts
    HEIGHT = 200,
    USUAL_SEEDS = 7,
    TURNS = 120
};

typedef struct trial {
    uint64_t seed;
    int number;
    silt_world *calm, *shaken;
    meter meter;                      // of `shaken`
    silt_pixel screen[HEIGHT][WIDTH]; // `shaken`'s pixels, as far as its changed rectangles have told
} trial;

static void redraw(trial *trial, silt_rect rect)
{
    OK(silt_terrain_read(trial->shaken, rect, &trial->screen[rect.y][rect.x], sizeof *trial->screen));
}

static void redraw_changes(trial *trial)
{
    for (uint32_t count = 1; count > 0;) {
        silt_rect rect;
        OK(silt_terrain_take_changes(trial->shaken, &rect, 1, &count));
        if (count > 0)
            redraw(trial, rect);
    }
}

static void reload(trial *trial)
{
    const saved file = save(trial->shaken);
    silt_world_destroy(trial->shaken);
    cr_assert_eq(trial->meter.bytes, 0, "seed %d leaks", trial->number);
    silt_host host = metered_host(&trial->meter, 1);
    host.simd = (uint32_t)pick(&trial->seed, SILT_SIMD_AUTO, SILT_SIMD_BASELINE);
    cr_assert_eq(silt_snapshot_load(file.bytes, file.size, &host, &trial->shaken), SILT_OK, "seed %d: %s",
                 trial->number, silt_error_message());
    free(file.bytes);
    redraw(trial, whole(trial->shaken));
}

static const call *any_call(uint64_t *seed)
{
    return &CALLS[pick(seed, 0, CALL_COUNT - 1)];
}

static void take_detour(trial *trial)
{
    const silt_checkpoint start = take(trial->shaken);
    for (int calls = pick(&trial->seed, 0, 6); calls > 0; calls--) {
        (void)any_call(&trial->seed)->make(trial->shaken, &trial->seed);
        run(trial->shaken, pick(&trial->seed, 0, 1));
        if (calls == 3)
            take(trial->shaken);
    }
    redraw_changes(trial);
    OK(silt_checkpoint_restore(trial->shaken, start));
    if (pick(&trial->seed, 0, 3) > 0)
        OK(silt_checkpoint_release(trial->shaken, start));
}

// Says what it did.
static const char *shake(trial *trial)
{
    const int32_t roll = pick(&trial->seed, 0, 19);
    if (roll < 2) {
        reload(trial);
        return "loading";
    }
    if (roll < 6) {
        take_detour(trial);
        return "restoring";
    }
    if (roll < 8)
        OK(silt_world_set_memory_budget(trial->shaken, roll == 6 ? 0 : SILT_NO_BUDGET));
    if (roll == 8)
        OK(silt_world_set_threads(trial->shaken, (uint32_t)pick(&trial->seed, 1, 3)));
    return "changing the host";
}

static void compare(const trial *trial, const char *after)
{
    for (uint32_t part = 0; part < SILT_PART_COUNT; part++)
        cr_assert_eq(part_of(trial->calm, part), part_of(trial->shaken, part),
                     "seed %d: the %s differ after %s", trial->number, silt_part_name(part), after);
}

static void call_both(trial *trial)
{
    const call *call = any_call(&trial->seed);
    const uint64_t before = silt_world_hash(trial->calm);
    uint64_t same_seed = trial->seed;
    const silt_status status = call->make(trial->calm, &same_seed);
    cr_assert_eq(call->make(trial->shaken, &trial->seed), status, "seed %d: %s", trial->number, call->name);
    cr_assert(status <= SILT_ERROR_LIMIT, "seed %d: %s: %s", trial->number, call->name, silt_error_message());
    // At the limit, a call keeps the particles that it made.
    if (status != SILT_OK && status != SILT_ERROR_LIMIT)
        cr_assert_eq(silt_world_hash(trial->calm), before, "seed %d: %s failed, and changed the world",
                     trial->number, call->name);
    compare(trial, call->name);
}

static bool is_touched_alike(const trial *trial, silt_body body)
{
    static silt_contact contacts[2][256];
    silt_tally materials[2];
    uint32_t counts[2];
    for (int i = 0; i < 2; i++) {
        const silt_world *world = i ? trial->calm : trial->shaken;
        OK(silt_body_get_contacts(world, body, contacts[i], sizeof(silt_contact), LENGTH(*contacts),
                                  &counts[i]));
        OK(silt_body_get_materials(world, body, &materials[i]));
    }
    return counts[0] == counts[1] &&
           memcmp((void *)contacts[0], (void *)contacts[1], counts[0] * sizeof(silt_contact)) == 0 &&
           memcmp(&materials[0], &materials[1], sizeof *materials) == 0;
}

static void check_bodies(const trial *trial)
{
    uint32_t count, awake = 0, calm_count;
    silt_body_state *states = list_bodies_of(trial->shaken, &count);
    silt_body_state *calm = list_bodies_of(trial->calm, &calm_count);
    bool sound = count == calm_count && memcmp((void *)states, (void *)calm, count * sizeof *states) == 0;
    for (uint32_t i = 0; i < count; i++) {
        const silt_body_state body = states[i];
        sound &= isfinite(body.position.x + body.position.y + speed_of(body) + body.spin + body.angle) &&
                 silt_body_exists(trial->shaken, body.id);
        sound &= i % 4 != 0 || body.radius > 20 || is_touched_alike(trial, body.id);
        awake += body.awake;
    }
    const silt_stats stats = stats_of(trial->shaken);
    cr_assert(sound && stats.bodies == count && stats.awake_bodies == awake, "seed %d", trial->number);
    free(states);
    free(calm);
}

static void check_joints(const trial *trial)
{
    uint32_t count;
    silt_joint_state *joints = list_joints_of(trial->shaken, &count);
    for (uint32_t i = 0; i < count; i++) {
        silt_joint_def def;
        OK(silt_joint_get_def(trial->shaken, joints[i].id, &def, sizeof def));
        cr_assert(isfinite(joints[i].force) && silt_body_exists(trial->shaken, def.body) &&
                      (!def.other || silt_body_exists(trial->shaken, def.other)),
                  "seed %d: a joint has outlived its body, or its force is lost", trial->number);
    }
    free(joints);
}

static void check_queries(trial *trial)
{
    silt_ray ray;
    silt_ray_init(&ray, sizeof ray, (silt_point){uniform(&trial->seed, 0, WIDTH), 1},
                  (silt_point){WIDTH / 2.0, HEIGHT});
    ray.stops = SILT_STOP_ALL;
    struct {
        silt_hit hit;
        silt_body nearest;
        uint32_t overlapping, motion;
    } answers[2] = {0};
    for (int i = 0; i < 2; i++) {
        const silt_world *world = i ? trial->shaken : trial->calm;
        OK(silt_cast(world, &ray, &answers[i].hit, sizeof answers[i].hit));
        OK(silt_query_nearest(world, ray.from, 100, SILT_ALL_CATEGORIES, 0, &answers[i].nearest));
        (void)silt_query_circle(world, ray.from, 150, 1, NULL, 0, &answers[i].overlapping);
        answers[i].motion = silt_world_motion(world, SILT_ALL_CATEGORIES);
    }
    cr_assert(memcmp((void *)&answers[0], (void *)&answers[1], sizeof *answers) == 0,
              "seed %d: the queries differ", trial->number);
}

// This works on a copy, because writing a body or a joint wakes it.
static void check_writing_back(const trial *trial)
{
    silt_world *copy = copy_of(trial->calm, host_with(1, SILT_NO_BUDGET));
    uint32_t body_count, joint_count;
    silt_body_state *bodies = list_bodies_of(copy, &body_count);
    silt_joint_state *joints = list_joints_of(copy, &joint_count);
    OK(silt_bodies_set(copy, bodies, sizeof *bodies, body_count));
    for (uint32_t i = 0; i < body_count; i++) {
        silt_body_def def;
        OK(silt_body_get_def(copy, bodies[i].id, &def, sizeof def));
        OK(silt_body_set_def(copy, bodies[i].id, &def));
    }
    for (uint32_t i = 0; i < joint_count; i++) {
        silt_joint_def def;
        OK(silt_joint_get_def(copy, joints[i].id, &def, sizeof def));
        OK(silt_joint_set_def(copy, joints[i].id, &def));
    }
    free(bodies);
    free(joints);
    silt_world_destroy(copy);
}

static void check_invariants(trial *trial)
{
    check_bodies(trial);
    check_joints(trial);
    check_queries(trial);
    check_writing_back(trial);
    uint32_t particles;
    OK(silt_particles_count(trial->shaken, whole(trial->shaken), &particles, NULL));
    cr_assert_eq(particles, stats_of(trial->shaken).particles, "seed %d", trial->number);
    cr_assert_eq(memory_of(trial->shaken).bytes, trial->meter.bytes);

    redraw_changes(trial);
    silt_pixel *pixels = read_all(trial->calm);
    cr_assert(memcmp(pixels, trial->screen, sizeof trial->screen) == 0, "seed %d: a change was not listed",
              trial->number);
    free(pixels);
}

static silt_world *begin(int number, const silt_host *host)
{
    silt_world_config config = config_for(WIDTH, HEIGHT);
    config.seed = (uint64_t)number;
    config.edges = number % 3 == 2 ? SILT_EDGES_OPEN : SILT_EDGES_SOLID;
    config.particle_size = 1U << (number + 1) % 4;
    config.substeps = number % 5 == 4 ? 1 : 4;
    config.step_seconds = number % 7 == 6 ? 0.1F : number % 7 == 5 ? 0.004F : config.step_seconds;
    config.particle_limit = 3000;
    silt_world *world = NULL;
    OK(silt_world_create(&config, host, &world));
    OK(showcase_furnish(world));
    paint(world, SILT_DIRT, 0, HEIGHT - 20, WIDTH, 20);
    return world;
}

static void try_seed(trial *trial)
{
    const silt_host plain = host_with(1, SILT_NO_BUDGET), metered = metered_host(&trial->meter, 1);
    trial->calm = begin(trial->number, &plain);
    trial->shaken = begin(trial->number, &metered);
    for (int turn = 0; turn < TURNS; turn++) {
        call_both(trial);
        compare(trial, shake(trial));
        // A long run lets things fall asleep.
        const int steps = turn % 60 == 30 ? 50 : pick(&trial->seed, 0, 2);
        run(trial->calm, steps);
        run(trial->shaken, steps);
        compare(trial, "stepping");
        if (turn % 4 == 0)
            check_invariants(trial);
    }
    silt_world_destroy(trial->calm);
    silt_world_destroy(trial->shaken);
    cr_assert_eq(trial->meter.bytes, 0, "seed %d leaks", trial->number);
}

Test(random, calls_saves_and_restores_keep_the_invariants)
{
    char *range = getenv("SILT_SEEDS");
    const long first = range ? strtol(range, &range, 10) : 0;
    const long last = !range ? USUAL_SEEDS - 1 : *range == '-' ? strtol(range + 1, NULL, 10) : first;
    for (long number = first; number <= last; number++) {
        static trial trial;
        trial = (struct trial){.seed = (uint64_t)number * 7919, .number = (int)number};
        try_seed(&trial);
    }
}
