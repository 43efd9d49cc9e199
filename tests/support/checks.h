// Checks that the suites of the terrain, the sand, the bodies and the world have in common.
#pragma once

#include "support/support.h"

// NOLINTNEXTLINE(bugprone-sizeof-expression): items may be pointers
#define LENGTH(array) (sizeof(array) / sizeof *(array))

// The call fails with `status`, its message has `word` in it, and the world is as it was.
#define REFUSED_WITH(world, call, status, word)                                                              \
    do {                                                                                                     \
        const uint64_t hash_before = silt_world_hash(world);                                                 \
        assert_failed(call, status, word, #call);                                                            \
        cr_assert_eq(silt_world_hash(world), hash_before, "%s changed the world", #call);                    \
    } while (0)
#define REFUSED(world, call, word) REFUSED_WITH(world, call, SILT_ERROR_ARGUMENT, word)

void assert_failed(silt_status status, silt_status expected, const char *word, const char *call);

// Numbers that no function takes.
extern const float WILD[5];

// A whole number from `least` to `most`, both included.
int32_t pick(uint64_t *state, int32_t least, int32_t most);

// A world whose liquid stays pixels.
silt_world_config cells_config(int32_t width, int32_t height);
silt_world *new_cells(int32_t width, int32_t height);

// Every pixel, row by row, for the caller to free.
silt_pixel *read_all(const silt_world *world);
