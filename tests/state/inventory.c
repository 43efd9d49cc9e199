#include "inventory.h"

#include "showcase.h"

#include <inttypes.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    MOST_ITEMS = 1 << 15
};

// Digests the part of a public struct from `first` to `last`, which later releases can only add to.
#define DIGEST(digest, record, first, last)                                                                  \
    XXH3_64bits_withSeed(&(record).first, (size_t)((char *)(&(record).last + 1) - (char *)&(record).first),  \
                         digest)

static void write_line(FILE *out, const char *name, uint64_t count, uint64_t digest)
{
    fprintf(out, "%s %" PRIu64 " %016" PRIx64 "\n", name, count, digest);
}

static silt_status write_rules(const silt_world *world, FILE *out)
{
    silt_world_config config;
    silt_stats stats;
    ATTEMPT(silt_world_get_config(world, &config, sizeof config));
    ATTEMPT(silt_world_get_stats(world, &stats, sizeof stats));
    fprintf(out, "step %" PRIu64 "\nawake tiles %" PRIu64 "\n", stats.step, stats.awake_tiles);
    write_line(out, "rules", 1, DIGEST(0, config, width, particle_limit));
    uint64_t digest = 0;
    for (uint32_t id = 0; id < silt_material_count(world); id++) {
        silt_material material;
        ATTEMPT(silt_material_get(world, id, &material, sizeof material));
        digest = DIGEST(digest, material, kind, blast_radius);
    }
    write_line(out, "materials", silt_material_count(world), digest);
    digest = 0;
    for (uint32_t i = 0; i < silt_reaction_count(world); i++) {
        silt_reaction reaction;
        ATTEMPT(silt_reaction_get(world, i, &reaction, sizeof reaction));
        digest = DIGEST(digest, reaction, between, chance);
    }
    write_line(out, "reactions", silt_reaction_count(world), digest);
    return SILT_OK;
}

static silt_status write_matter(const silt_world *world, silt_rect all, FILE *out)
{
    static silt_pixel pixels[SHOWCASE_WIDTH * SHOWCASE_HEIGHT];
    const size_t area = (size_t)all.width * (size_t)all.height;
    ATTEMPT(silt_terrain_read(world, all, pixels, (size_t)all.width * sizeof *pixels));
    write_line(out, "pixels", area, XXH3_64bits(pixels, area * sizeof *pixels));

    static silt_particle particles[MOST_ITEMS];
    uint32_t count;
    uint64_t digest = 0;
    ATTEMPT(silt_particles_read(world, all, particles, sizeof *particles, MOST_ITEMS, &count));
    for (uint32_t i = 0; i < count; i++)
        digest = DIGEST(digest, particles[i], position, pixels);
    write_line(out, "particles", count, digest);
    return SILT_OK;
}

static silt_status write_bodies(const silt_world *world, FILE *out)
{
    static silt_body_state states[MOST_ITEMS];
    uint32_t count;
    uint64_t digest = 0;
    ATTEMPT(silt_bodies_get_all(world, states, sizeof *states, MOST_ITEMS, &count));
    for (uint32_t i = 0; i < count; i++) {
        silt_body_def def;
        ATTEMPT(silt_body_get_def(world, states[i].id, &def, sizeof def));
        digest = DIGEST(DIGEST(digest, states[i], id, awake), def, type, sensor);
        if (def.type != SILT_BODY_WALKER)
            continue;
        silt_gait gait;
        silt_walker_state walker;
        ATTEMPT(silt_walker_get_gait(world, states[i].id, &gait, sizeof gait));
        ATTEMPT(silt_walker_get(world, states[i].id, &walker, sizeof walker));
        digest = DIGEST(DIGEST(digest, gait, step_height, air_acceleration), walker, grounded, blocked);
    }
    write_line(out, "bodies", count, digest);
    return SILT_OK;
}

static silt_status write_joints(const silt_world *world, FILE *out)
{
    static silt_joint_state states[MOST_ITEMS];
    uint32_t count;
    uint64_t digest = 0;
    ATTEMPT(silt_joints_get_all(world, states, sizeof *states, MOST_ITEMS, &count));
    for (uint32_t i = 0; i < count; i++) {
        silt_joint_def def;
        ATTEMPT(silt_joint_get_def(world, states[i].id, &def, sizeof def));
        digest = DIGEST(DIGEST(digest, states[i], id, user_data), def, kind, user_data);
    }
    write_line(out, "joints", count, digest);
    return SILT_OK;
}

static silt_status write_contents(const silt_world *world, silt_rect all, FILE *out)
{
    ATTEMPT(write_matter(world, all, out));
    ATTEMPT(write_bodies(world, out));
    return write_joints(world, out);
}

silt_status inventory_of_showcase(const silt_world *world, FILE *out)
{
    ATTEMPT(write_rules(world, out));
    return write_contents(world, (silt_rect){0, 0, SHOWCASE_WIDTH, SHOWCASE_HEIGHT}, out);
}

static silt_status import_diorama(silt_world *world, const void *bytes, size_t size, FILE *out)
{
    silt_material slime;
    silt_material_init(&slime, sizeof slime, SILT_KIND_LIQUID);
    memcpy(slime.name, "slime", sizeof "slime");
    ATTEMPT(silt_material_define(world, &slime, NULL));
    ATTEMPT(silt_region_import(world, 0, 0, bytes, size));
    fputs("The region:\n", out);
    return write_contents(world, (silt_rect){0, 0, DIORAMA_SIZE, DIORAMA_SIZE}, out);
}

silt_status inventory_of_diorama(const void *bytes, size_t size, FILE *out)
{
    silt_world_config config;
    silt_world_config_init(&config, sizeof config);
    silt_world *world;
    ATTEMPT(silt_world_create(&config, NULL, &world));
    const silt_status status = import_diorama(world, bytes, size, out);
    silt_world_destroy(world);
    return status;
}
