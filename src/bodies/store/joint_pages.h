// The hash and the versions of the joints. Both visit only the pages of joints that have changed.
#pragma once

#include "bodies/store/bodies.h"

// The joints at one moment. It shares the pages that are unchanged with other versions.
typedef struct joints_version {
    trie_node *pages;
    uint32_t count;
} joints_version;

uint64_t sl_joints_hash(components *components);

// `version` must be zeroed. False means no memory. It must be released either way.
bool sl_joints_capture_version(bodies *bodies, joints_version *version);
void sl_joints_release_version(bodies *bodies, joints_version *version);
void sl_joints_revert(bodies *bodies, const joints_version *version);

// Lets go of the last version, until the next is taken.
void sl_joints_stop_versioning(bodies *bodies);

// Returns the joints that exist in a page. There may be none.
static inline span joints_in_page(const components *components, uint32_t page)
{
    const uint32_t first = page * JOINTS_PER_PAGE;
    return (span){first, max_u(min_u(first + JOINTS_PER_PAGE, components->joints.count), first)};
}
