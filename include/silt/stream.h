/// Support for very large worlds: a memory budget, active regions, regions that can be streamed in and out,
/// and positions relative to a camera.
#ifndef SILT_STREAM_H
#define SILT_STREAM_H

#include "body.h"

SILT_BEGIN_DECLS

/// A world's memory use.
typedef struct silt_memory {
    uint64_t bytes;  ///< The memory that the world has allocated and not yet freed.
    uint64_t budget; ///< In bytes, or SILT_NO_BUDGET if there is none.
    uint64_t excess; ///< How far `bytes` is over the budget. It is 0 while the budget is met.
    /// The numbers of uncompressed and of compressed (packed) 64x64 tiles in the terrain and its checkpoints.
    /// A tile that is shared counts once.
    uint64_t plain_tiles, packed_tiles;
    uint64_t packed_bytes; ///< The memory that the packed tiles use.
    uint64_t checkpoints;  ///< The number of checkpoints that have not been released.
} silt_memory;

/// Sets the `memory_budget` of silt_host, in bytes, and immediately compresses sleeping tiles to meet it. A
/// budget that cannot be met is not an error: the world keeps running, and silt_memory reports the `excess`.
/// Threads: exclusive access.
SILT_API silt_status silt_world_set_memory_budget(silt_world *world, uint64_t bytes);

/// Copies the world's memory use into `memory`.
/// Threads: shared access.
SILT_API silt_status silt_world_get_memory(const silt_world *world, silt_memory *memory, size_t size);

enum {
    SILT_MAX_ACTIVE_REGIONS = 256
};

/// From the next step on, simulates only what is in `count` rectangles, each rounded out to whole tiles. They
/// may overlap, and reach beyond the world. With a count of 0, which is how a world starts, all of it is
/// active. The regions are part of the state.
///
/// Everything else is frozen as it is, with its velocity, and goes on once a region covers it again. Frozen
/// things can still be read, drawn and edited. Pixels and liquid stop at the border as at a wall. A body is
/// active while it reaches into a region, or is joined to or beside an awake body that is active.
///
/// Fails with SILT_ERROR_LIMIT if `count` is over SILT_MAX_ACTIVE_REGIONS.
/// Threads: exclusive access.
SILT_API silt_status silt_world_set_active_regions(silt_world *world, const silt_rect *regions,
                                                   uint32_t count);

/// Lists the active regions as they were set. Fails with SILT_ERROR_BUFFER if there are more than `capacity`.
/// Threads: shared access.
SILT_API silt_status silt_world_get_active_regions(const silt_world *world, silt_rect *regions,
                                                   uint32_t capacity, uint32_t *count);

// A region is a rectangle inside the world, each of whose sides lies on a multiple of SILT_TILE_SIZE or on
// the world's edge. Any other rectangle fails with SILT_ERROR_ARGUMENT. A region contains its pixels, the
// particles and bodies whose centres are inside it, and the joints whose bodies are all inside it. Unlike
// setting a budget, dropping and importing change the simulation, so all copies of a world in a lockstep game
// must make the same calls.

/// Writes a region into your `buffer` of `capacity` bytes, without changing the world, and stores its length
/// in `size`. If it does not fit, the call still stores `size`, and fails with SILT_ERROR_BUFFER. To ask for
/// the size alone, pass a null buffer and a capacity of 0.
/// Threads: exclusive access, because it uses the world's allocator.
SILT_API silt_status silt_region_export(silt_world *world, silt_rect region, void *buffer, size_t capacity,
                                        size_t *size);

/// Removes everything in a region, including indestructible pixels, and frees the memory of its pixels. The
/// region is left filled with `filler`, which is either SILT_AIR or a solid material that holds back the
/// surrounding sand, liquid and bodies. Any other filler fails with SILT_ERROR_ARGUMENT.
/// Threads: exclusive access.
SILT_API silt_status silt_region_drop(silt_world *world, silt_rect region, uint32_t filler);

/// Loads an exported region with its top-left corner at (x, y). The rectangle that it covers there must also
/// be a valid region. Its pixels replace the existing ones, and its particles, bodies and joints are added,
/// awake. Bodies and joints get new ids, but keep their user data.
///
/// Fails with SILT_ERROR_ARGUMENT if the region has particles of a different `particle_size`, if it uses a
/// material for which the world has none of the same name and kind, or if a joint anchor or a route point
/// would fall outside the world. Fails with SILT_ERROR_LIMIT if there would be too many bodies, joints or
/// particles. Damaged data fails as in silt_snapshot_load.
/// Threads: exclusive access.
SILT_API silt_status silt_region_import(silt_world *world, int32_t x, int32_t y, const void *bytes,
                                        size_t size);

/// What a renderer needs to draw a body or a particle. Positions are in px relative to the camera, because
/// floats lose precision far from the origin.
typedef struct silt_sprite {
    silt_vec position;
    /// The position before the last step. For a particle, it is estimated from the velocity.
    silt_vec previous_position;
    float radius, angle; ///< In px and in radians.
    uint32_t color;      ///< 0xRRGGBB.
    uint32_t material;   ///< A particle's material, or SILT_AIR for a body.
    silt_body body;      ///< A body's id, or null for a particle.
    uint64_t shape_key;  ///< A shape's `key`, which names its pixels: see silt_shape_state. Otherwise 0.
    silt_vec
        shape_center; ///< The point of a shape's picture that lies at `position`, and that it turns about.
    /// The angle before the last step, estimated from the spin. It is not wrapped, so it can be interpolated.
    float previous_angle;
    uint32_t is_shape; ///< 1 for a shape, and 0 for a circle or a particle.
} silt_sprite;

/// Lists the bodies, except sensors, that may be visible in the world rectangle `view`, in no particular
/// order. Positions are relative to `camera`. Fails with SILT_ERROR_BUFFER if there are more than `capacity`.
/// Threads: shared access.
SILT_API silt_status silt_bodies_read_sprites(const silt_world *world, silt_point camera, silt_rect view,
                                              silt_sprite *sprites, size_t stride, uint32_t capacity,
                                              uint32_t *count);

/// Lists the particles that may be visible in `view`, as silt_bodies_read_sprites does for bodies.
/// Threads: shared access.
SILT_API silt_status silt_particles_read_sprites(const silt_world *world, silt_point camera, silt_rect view,
                                                 silt_sprite *sprites, size_t stride, uint32_t capacity,
                                                 uint32_t *count);

SILT_END_DECLS

#endif
