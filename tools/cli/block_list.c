// Grows a list until the step's blocks fit in it.
#include "cli/block_list.h"

#include "cli/errors.h"

#include <stdlib.h>

bool read_blocks(const silt_world *world, block_list *blocks)
{
    for (;;) {
        const silt_status status = silt_profile_get_blocks(world, blocks->items, sizeof *blocks->items,
                                                           blocks->capacity, &blocks->count);
        if (status != SILT_ERROR_BUFFER)
            return check_library(status);
        free(blocks->items);
        blocks->capacity = 2 * blocks->count;
        blocks->items = calloc(blocks->capacity, sizeof *blocks->items);
        if (!check_memory(blocks->items))
            return false;
    }
}
