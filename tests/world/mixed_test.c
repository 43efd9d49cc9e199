// What must hold in any world, tried on random ones that mix everything.
//
// SILT_SEEDS="FIRST COUNT" in the environment tries other seeds, and SILT_KEEP=FOLDER saves a snapshot of
// each world that fails, as it was a little earlier.
#include "random_world.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    QUICK_SEEDS = 16,
    DRIVEN_SECONDS = 3,
    SECONDS_TO_REST = 60,
    LOOKS_PER_SECOND = 4
};

// The energy may rise by that of lifting the whole world's matter this many px. Pixels have no velocity of
// their own along the ground, and particles that are squeezed together spring back, so it cannot be exact.
static const double ENERGY_SLACK = 2;

// A count of everything in a world.
typedef struct audit {
    const random_world *world;
    float densities[SILT_MAX_MATERIALS];
    int64_t amounts[SILT_MAX_MATERIALS];
    double mass, energy;
    char fault[160];
} audit;

static void count_matter(audit *audit, uint32_t material, silt_point at, uint32_t pixels, double speed)
{
    const random_world *world = audit->world;
    const double mass = (double)audit->densities[material] * pixels;
    audit->amounts[material] += pixels;
    audit->mass += material == SILT_STEEL ? 0 : mass;
    audit->energy += mass * (GRAVITY * (world->height - at.y) + speed * speed / 2);
    for (int place = 0; place < PLACES; place++) {
        if (material != world->powders[place] && material != world->liquids[place])
            continue;
        const bool in_ring = distance_beyond_ring(world, at.x, at.y) < 0;
        const int found = in_ring ? IN_RING : room_of(world, at.x, at.y);
        if (found != place && found != PLACES)
            (void)snprintf(audit->fault, sizeof audit->fault,
                           "%s of place %d has crossed to (%.1f, %.1f) in place %d",
                           material == world->powders[place] ? "powder" : "liquid", place, at.x, at.y, found);
    }
}

static void count_pixels(audit *audit)
{
    const random_world *world = audit->world;
    silt_pixel *pixels = read_all(world->world);
    for (int32_t y = 0; y < world->height; y++)
        for (int32_t x = 0; x < world->width; x++)
            if (pixels[y * world->width + x].material != SILT_AIR)
                count_matter(audit, pixels[y * world->width + x].material, (silt_point){x + 0.5, y + 0.5}, 1,
                             0);
    free(pixels);
}

static void count_particles(audit *audit)
{
    const silt_world *world = audit->world->world;
    uint32_t count;
    OK(silt_particles_count(world, whole(world), &count, NULL));
    silt_particle *particles = calloc(count + 1, sizeof *particles);
    OK(silt_particles_read(world, whole(world), particles, sizeof *particles, count, &count));
    for (const silt_particle *one = particles; one < particles + count; one++)
        count_matter(audit, one->material, one->position, one->pixels,
                     hypotf(one->velocity.x, one->velocity.y));
    free(particles);
}

static void count_bodies(audit *audit)
{
    const random_world *world = audit->world;
    for (uint32_t i = 0; i < world->body_count; i++) {
        const silt_body_state body = state_of(world->world, world->bodies[i]);
        silt_body_def def;
        OK(silt_body_get_def(world->world, world->bodies[i], &def, sizeof def));
        if (def.type == SILT_BODY_STATIC || def.type == SILT_BODY_KINEMATIC)
            continue;
        const double mass = M_PI * body.radius * body.radius * def.density, speed = speed_of(body),
                     rim = body.spin * body.radius;
        audit->mass += mass;
        audit->energy +=
            mass * (GRAVITY * (world->height - body.position.y) + speed * speed / 2 + rim * rim / 4);
        if (room_of(world, body.position.x, body.position.y) == !world->rooms[i])
            (void)snprintf(audit->fault, sizeof audit->fault, "body %u has crossed the wall", i);
    }
}

static void count_shape(audit *audit, const silt_shape_state *shape)
{
    const silt_world *world = audit->world->world;
    const silt_rect bounds = shape->bounds;
    const silt_body_state body = state_of(world, shape->id);
    silt_pixel *pixels = calloc((size_t)bounds.width * (size_t)bounds.height, sizeof *pixels);
    OK(silt_shape_read(world, shape->id, bounds, pixels, (size_t)bounds.width * sizeof *pixels));
    for (int32_t i = 0; i < bounds.width * bounds.height; i++)
        if (pixels[i].material != SILT_AIR)
            count_matter(audit, pixels[i].material, body.position, 1, speed_of(body));
    free(pixels);
    silt_mass mass;
    OK(silt_body_get_mass(world, shape->id, &mass, sizeof mass));
    audit->energy += (double)mass.inertia * body.spin * body.spin / 2;
}

static void count_shapes(audit *audit)
{
    static silt_shape_state shapes[MAX_LISTED_BODIES];
    uint32_t count;
    OK(silt_shapes_get_all(audit->world->world, shapes, sizeof *shapes, MAX_LISTED_BODIES, &count));
    for (uint32_t i = 0; i < count; i++)
        count_shape(audit, &shapes[i]);
}

static audit take_audit(const random_world *world)
{
    audit audit = {.world = world};
    for (uint32_t id = 0; id < silt_material_count(world->world); id++) {
        silt_material material;
        OK(silt_material_get(world->world, id, &material, sizeof material));
        audit.densities[id] = material.density;
    }
    count_pixels(&audit);
    count_particles(&audit);
    count_bodies(&audit);
    count_shapes(&audit);
    return audit;
}

// Particles with no room wait, and cost nothing, so they count as asleep.
static bool is_asleep(const silt_world *world)
{
    const silt_stats stats = stats_of(world);
    return stats.awake_bodies == 0 && stats.awake_tiles == 0 && silt_world_at_rest(world);
}

// Compares an audit with the first, and once nothing drives the world, with the least energy since then.
static void judge(audit *now, const audit *first, double least_energy)
{
    for (uint32_t id = 0; id < SILT_MAX_MATERIALS; id++)
        if (now->amounts[id] != first->amounts[id])
            (void)snprintf(now->fault, sizeof now->fault, "material %u went from %lld px to %lld", id,
                           (long long)first->amounts[id], (long long)now->amounts[id]);
    const double gain = (now->energy - least_energy) / (now->mass * GRAVITY);
    if (gain > ENERGY_SLACK)
        (void)snprintf(now->fault, sizeof now->fault, "the energy grew by that of a lift of %.1f px", gain);
}

static void keep_snapshot(silt_world *world, uint64_t seed, silt_checkpoint earlier)
{
    const char *folder = getenv("SILT_KEEP");
    char path[512];
    if (!folder)
        return;
    (void)snprintf(path, sizeof path, "%s/%llu.silt", folder, (unsigned long long)seed);
    OK(silt_checkpoint_restore(world, earlier));
    OK(silt_snapshot_save_file(world, path));
}

static void try_seed(uint64_t seed)
{
    random_world world = make_random_world(seed, 1);
    silt_world_config config;
    OK(silt_world_get_config(world.world, &config, sizeof config));
    const int steps_per_look = (int)(1 / (config.step_seconds * LOOKS_PER_SECOND));
    const audit first = take_audit(&world);
    audit now = first;
    double least_energy = INFINITY;
    silt_checkpoint earlier = 0;
    int look = 0;
    for (; !now.fault[0] && (look <= DRIVEN_SECONDS * LOOKS_PER_SECOND || !is_asleep(world.world)); look++) {
        const bool driven = look < DRIVEN_SECONDS * LOOKS_PER_SECOND;
        if (driven)
            meddle_at_random(&world);
        else if (least_energy == INFINITY)
            stop_driving(&world);
        OK(silt_checkpoint_release(world.world, earlier));
        OK(silt_checkpoint_take(world.world, &earlier));
        // What is still moving after a while is looked at less often.
        run(world.world, look < 4 * DRIVEN_SECONDS * LOOKS_PER_SECOND ? steps_per_look : 8 * steps_per_look);
        now = take_audit(&world);
        judge(&now, &first, least_energy);
        least_energy = driven ? least_energy : fmin(least_energy, now.energy);
        if ((double)stats_of(world.world).step * config.step_seconds > SECONDS_TO_REST)
            break;
    }
    if (!now.fault[0] && !is_asleep(world.world))
        (void)snprintf(now.fault, sizeof now.fault, "it does not come to rest");
    cr_expect(!now.fault[0], "seed %llu, step %llu: %s", (unsigned long long)seed,
              (unsigned long long)stats_of(world.world).step, now.fault);
    if (now.fault[0])
        keep_snapshot(world.world, seed, earlier);
    silt_world_destroy(world.world);
}

Test(mixed, matter_is_kept_nothing_crosses_energy_does_not_grow_and_all_comes_to_rest)
{
    const char *wanted = getenv("SILT_SEEDS");
    char *rest = NULL;
    const uint64_t first = wanted ? strtoull(wanted, &rest, 10) : 1,
                   count = wanted ? strtoull(rest, NULL, 10) : QUICK_SEEDS;
    cr_assert_gt(count, 0, "SILT_SEEDS must be a first seed and a count");
    for (uint64_t seed = first; seed < first + count; seed++)
        try_seed(seed);
}

static void reload(silt_world **world, uint32_t threads)
{
    size_t size;
    cr_assert_eq(silt_snapshot_save(*world, NULL, 0, &size), SILT_ERROR_BUFFER);
    void *bytes = malloc(size);
    OK(silt_snapshot_save(*world, bytes, size, &size));
    silt_world_destroy(*world);
    OK(silt_snapshot_load(bytes, size, NULL, world));
    OK(silt_world_set_threads(*world, threads));
    free(bytes);
}

// It also reloads one world from a snapshot on the way, which empties every cache.
Test(mixed, neither_threads_nor_a_reload_change_a_bit)
{
    for (uint64_t seed = 101; seed < 101 + QUICK_SEEDS / 2; seed++) {
        random_world worlds[2] = {make_random_world(seed, 1), make_random_world(seed, 3)};
        for (int round = 0; round < 12; round++) {
            for (int i = 0; i < 2; i++) {
                meddle_at_random(&worlds[i]);
                if (i == 1 && round % 3 == 1)
                    reload(&worlds[i].world, 3);
                run(worlds[i].world, 15);
            }
            cr_assert_eq(silt_world_hash(worlds[0].world), silt_world_hash(worlds[1].world),
                         "seed %d, round %d", (int)seed, round);
        }
        silt_world_destroy(worlds[0].world);
        silt_world_destroy(worlds[1].world);
    }
}
