// The public functions of rollback.h.
#include "api/arguments.h"
#include "state/checkpoint.h"
#include "state/hash.h"

silt_status silt_checkpoint_take(silt_world *world, silt_checkpoint *checkpoint)
{
    REQUIRE(world);
    REQUIRE(checkpoint);
    return sl_checkpoint_take(world, checkpoint);
}

silt_status silt_checkpoint_restore(silt_world *world, silt_checkpoint checkpoint)
{
    ENTER(world);
    return sl_checkpoint_restore(world, checkpoint);
}

silt_status silt_checkpoint_release(silt_world *world, silt_checkpoint checkpoint)
{
    REQUIRE(world);
    return checkpoint ? sl_checkpoint_release(world, checkpoint) : SILT_OK;
}

const char *silt_part_name(uint32_t part)
{
    static const char *const NAMES[SILT_PART_COUNT] = {
        [SILT_PART_RULES] = "rules",         [SILT_PART_MATERIALS] = "materials",
        [SILT_PART_TERRAIN] = "terrain",     [SILT_PART_ACTIVITY] = "activity",
        [SILT_PART_BODIES] = "bodies",       [SILT_PART_JOINTS] = "joints",
        [SILT_PART_PARTICLES] = "particles", [SILT_PART_USER_DATA] = "user_data",
    };
    return part < SILT_PART_COUNT ? NAMES[part] : NULL;
}

silt_status silt_world_hash_part(silt_world *world, uint32_t part, uint64_t *hash)
{
    REQUIRE(world);
    REQUIRE(hash);
    TRY(sl_check_range("part", part, 0, SILT_PART_COUNT - 1));
    *hash = sl_hash_part(world, part);
    return SILT_OK;
}

silt_status silt_terrain_hash(silt_world *world, silt_rect rect, uint64_t *hash)
{
    REQUIRE(world);
    REQUIRE(hash);
    TRY(sl_check_rect(rect));
    *hash = sl_hash_tiles(world, box_from_rect(rect));
    return SILT_OK;
}
