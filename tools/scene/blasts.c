// Sets off an explosion at a given point, or wherever a projectile hits the terrain.
#include "scene/blasts.h"

#include "common/projectile_hits.h"

enum {
    MAX_BLAST_RADIUS = 4096 // px; the library's limit
};

static silt_status explode(scene *scene, const action *action)
{
    return silt_explode(scene->world, &action->blast, NULL, NULL, 0, 0, NULL);
}

static void set_blast_defaults(action *action)
{
    silt_blast_init(&action->blast, sizeof action->blast, (silt_point){0, 0}, 0);
}

#define BLAST_FIELD(name, max) FIELD(#name, read_float, action, blast.name, RANGE(0, max))
#define BLAST_FIELDS                                                                                         \
    FIELD("radius", read_float, action, blast.radius, RANGE(0, MAX_BLAST_RADIUS), .required = true),         \
        BLAST_FIELD(debris, 1), BLAST_FIELD(power, 1), BLAST_FIELD(speed, 100), BLAST_FIELD(push, 100),      \
        BLAST_FIELD(fire, 1), BLAST_FIELD(smoke, 1), BLAST_FIELD(cut, 2)

const action_kind EXPLODE_ACTION = {
    explode,
    FIELDS(FIELD("at", read_point, action, blast.center, WITHIN(MAX_COORDINATE), .required = true),
           BLAST_FIELDS),
    .set_defaults = set_blast_defaults};

static silt_status explode_at_hits(scene *scene, const action *action)
{
    silt_blast blast = action->blast;
    silt_status status = SILT_OK;
    silt_event hit;
    for (uint32_t next = 0; status == SILT_OK && next_projectile_hit(scene->world, &next, &hit);) {
        blast.center = hit.point;
        if (!hit.other)
            status = silt_explode(scene->world, &blast, NULL, NULL, 0, 0, NULL);
    }
    return status;
}

const action_kind CRATERS_ACTION = {explode_at_hits, FIELDS(BLAST_FIELDS),
                                    .set_defaults = set_blast_defaults};
