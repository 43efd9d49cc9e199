// The game's own bytes, loading into a world that exists, and saving beside a world that runs.
#include "state/twins.h"
#include "support/twin.h"

#include <stdlib.h>
#include <string.h>

static void assert_user_data(const silt_world *world, const char *expected)
{
    char text[16] = "";
    size_t size;
    OK(silt_world_get_user_data(world, text, sizeof text, &size));
    cr_assert(size == strlen(expected) && strcmp(text, expected) == 0, "it is %s", text);
}

Test(saving, user_data_is_in_the_hash_in_checkpoints_and_in_snapshots)
{
    silt_world *world = new_world(64, 64), *loaded;
    assert_user_data(world, "");
    const uint64_t empty = silt_world_hash(world), rules = part_of(world, SILT_PART_RULES);
    const silt_checkpoint none = take(world);
    OK(silt_world_set_user_data(world, "score 12", 8));
    const uint64_t scored = silt_world_hash(world);
    cr_assert(scored != empty && part_of(world, SILT_PART_RULES) == rules);
    const silt_checkpoint some = take(world);
    const saved file = save(world);
    OK(silt_checkpoint_restore(world, none));
    assert_user_data(world, "");
    OK(silt_checkpoint_restore(world, some));
    assert_user_data(world, "score 12");
    OK(silt_snapshot_load(file.bytes, file.size, NULL, &loaded));
    assert_user_data(loaded, "score 12");
    cr_assert_eq(silt_world_hash(loaded), scored);

    size_t size;
    REFUSED_WITH(world, silt_world_get_user_data(world, NULL, 0, &size), SILT_ERROR_BUFFER, "8 bytes");
    REFUSED(world, silt_world_set_user_data(world, NULL, 1), "bytes");
    REFUSED_WITH(world, silt_world_set_user_data(world, "", SILT_MAX_USER_DATA + 1), SILT_ERROR_LIMIT,
                 "user data");
    OK(silt_world_set_user_data(world, NULL, 0));
    cr_assert(size == 8 && silt_world_hash(world) == empty);
    free(file.bytes);
    silt_world_destroy(loaded);
    silt_world_destroy(world);
}
