/// Worlds larger than their memory: a budget, regions that come and go, and reads relative to a camera.
#ifndef SILT_STREAM_H
#define SILT_STREAM_H

#include "body.h"

SILT_BEGIN_DECLS

/// What a world holds from its allocator.
typedef struct silt_memory {
    uint64_t bytes;
    uint64_t budget; ///< SILT_NO_BUDGET if there is none.
    uint64_t excess; ///< Over 0, the budget cannot be met: `bytes` is this far over it.
    /// The distinct 64x64 blocks of pixels that the terrain and its checkpoints hold, in each form.
    uint64_t plain_tiles, packed_tiles;
    uint64_t packed_bytes;
    uint64_t checkpoints;
} silt_memory;

/// Changes silt_host's `memory_budget`, and packs tiles at once to meet it. One that cannot be met is no
/// error, as the world runs on: see silt_memory's `excess`.
SILT_API silt_status silt_world_set_memory_budget(silt_world *world, uint64_t bytes);

/// Fills `memory`, of `size` bytes.
SILT_API silt_status silt_world_get_memory(const silt_world *world, silt_memory *memory, size_t size);

// A region is a rectangle in the world whose sides lie on multiples of SILT_TILE_SIZE or on the world's edge.
// It holds its pixels, the particles and bodies whose centres are in it, and the joints that have no other
// body. Unlike a budget, dropping and importing are edits: every copy of a world in lockstep must make the
// same ones.

/// Writes a region, leaving the world as it is. `buffer`, `capacity` and `size` are as for
/// silt_snapshot_save.
SILT_API silt_status silt_region_export(silt_world *world, silt_rect region, void *buffer, size_t capacity,
                                        size_t *size);

/// Removes all that is in a region, steel too, and frees its pixels. `filler` is the material left in its
/// place: SILT_AIR, or a solid to hold back what lies around.
SILT_API silt_status silt_region_drop(silt_world *world, silt_rect region, uint32_t filler);

/// Puts an exported region's top-left corner at (x, y), where it must be a region too. It replaces the pixels
/// there and adds the rest, awake. Bodies and joints get new ids and keep their user data.
///
/// Fails with SILT_ERROR_ARGUMENT unless the world has the region's particle size, a material of the same
/// name and kind for each that it uses, and room for its anchors and routes. Bad bytes fail as in
/// silt_snapshot_load.
SILT_API silt_status silt_region_import(silt_world *world, int32_t x, int32_t y, const void *bytes,
                                        size_t size);

/// A body or a particle as a renderer wants it. Floats far from the origin are coarse, so its places are
/// measured from the camera.
typedef struct silt_sprite {
    silt_vec position;
    silt_vec previous_position; ///< Before the last step. A particle's is worked out from its velocity.
    float radius, angle;
    uint32_t color;    ///< 0xRRGGBB.
    uint32_t material; ///< SILT_AIR for a body.
    silt_body body;    ///< Null for a particle.
} silt_sprite;

/// Reads the bodies that may show in `view`, in no set order. Fails with SILT_ERROR_BUFFER, still giving
/// `count`, if that is over `capacity`.
SILT_API silt_status silt_bodies_read_sprites(const silt_world *world, silt_point camera, silt_rect view,
                                              silt_sprite *sprites, size_t stride, uint32_t capacity,
                                              uint32_t *count);

/// The same for particles.
SILT_API silt_status silt_particles_read_sprites(const silt_world *world, silt_point camera, silt_rect view,
                                                 silt_sprite *sprites, size_t stride, uint32_t capacity,
                                                 uint32_t *count);

SILT_END_DECLS

#endif
