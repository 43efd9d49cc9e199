/// Particles, and the exchange between them and pixels.
///
/// A particle is a small circle without an id that carries some pixels of one material and colour. Liquid
/// ones have pressure; any other is debris, which flies and lands as its own material. Changing form neither
/// makes nor loses a pixel. silt_world_config says when it happens by itself.
///
/// Calls that make particles stop at the world's `particle_limit`. They then fail with SILT_ERROR_LIMIT, but
/// keep what they made and say how much that was.
#ifndef SILT_PARTICLE_H
#define SILT_PARTICLE_H

#include "body.h"
#include "material.h"

SILT_BEGIN_DECLS

enum {
    SILT_MATERIAL_COLOR = 0x1000000 ///< In place of a colour: that of the material.
};

typedef struct silt_particle {
    silt_point position;
    silt_vec velocity; ///< Up to 30,000 px/s along each axis.
    uint32_t color;    ///< 0xRRGGBB, or when emitting SILT_MATERIAL_COLOR.
    uint16_t material;
    uint16_t pixels; ///< From 1 to the square of the world's `particle_size`.
} silt_particle;

/// Pixels of each material, by id.
typedef struct silt_tally {
    uint64_t pixels[SILT_MAX_MATERIALS];
} silt_tally;

/// Adds particles, which must lie in the world. `taken`, which may be null, gets how many were added.
SILT_API silt_status silt_particles_emit(silt_world *world, const silt_particle *particles, size_t stride,
                                         uint32_t count, uint32_t *taken);

/// Adds particles at rest density that carry as many pixels as the part of `rect` in the world has, less the
/// solid ones. `taken` is as above.
SILT_API silt_status silt_particles_fill(silt_world *world, silt_rect rect, uint32_t material,
                                         silt_vec velocity, uint32_t *taken);

/// Removes the particles in `rect`. `removed` may be null.
SILT_API silt_status silt_particles_drain(silt_world *world, silt_rect rect, silt_tally *removed);

/// Adds `velocity` to the particles within `radius` px of `center`.
SILT_API silt_status silt_particles_push(silt_world *world, silt_point center, float radius,
                                         silt_vec velocity);

/// Counts the particles in `rect` and the pixels that they carry. Either result may be null.
SILT_API silt_status silt_particles_count(const silt_world *world, silt_rect rect, uint32_t *count,
                                          silt_tally *carried);

/// Reads the particles in `rect`, in an order that is the same on every machine. Fails with
/// SILT_ERROR_BUFFER, still giving `count`, if that is over `capacity`.
SILT_API silt_status silt_particles_read(const silt_world *world, silt_rect rect, silt_particle *particles,
                                         size_t stride, uint32_t capacity, uint32_t *count);

/// Turns the destructible pixels in `rect`, gases apart, into particles with `velocity`. If `mask` is not
/// null it has a byte for each pixel of `rect`, in rows `pitch` bytes apart, and only pixels with a non-zero
/// byte are lifted. `lifted` may be null.
SILT_API silt_status silt_terrain_lift(silt_world *world, silt_rect rect, const uint8_t *mask, size_t pitch,
                                       silt_vec velocity, silt_tally *lifted);

typedef struct silt_blast {
    uint32_t struct_size;
    float radius; ///< Up to 4096 px. Default: 20.
    silt_point center;
    /// 0 to 1: the share of what is removed that flies as particles, as far as `particle_limit` allows. The
    /// rest is gone. Default: 0.3.
    float debris;
    /// 0 to 1. A destructible pixel is removed within radius * (1 - (hardness - power) / (1 - power)) of the
    /// centre, so within the whole radius if it is no harder than this. Default: 0.5.
    float power;
    float speed; ///< Of the debris, in radii a second: 0 to 100. Default: 5.
    /// 0 to 100. A body of density 1 at the centre gains this share of the debris's speed, a denser one less,
    /// and one 2 radii away nothing. Particles are pushed likewise. Default: 1.
    float push;
} silt_blast;

/// A body that a blast reached.
typedef struct silt_blast_hit {
    silt_body body;
    silt_vec impulse; ///< Zero for a body that is not dynamic.
    float exposure;   ///< From 1 at the centre to 0 at 2 radii, by the body's nearest point.
    uint32_t reserved;
} silt_blast_hit;

SILT_API void silt_blast_init(silt_blast *blast, size_t size, silt_point center, float radius);

/// Carves a crater, throws debris and pushes what is near. Explosive pixels in it catch fire. `removed` may
/// be null. The bodies hit go into `hits`, by id. With `hit_count` null they are not reported; else, if there
/// are more than `capacity`, nothing explodes and the call fails with SILT_ERROR_BUFFER, giving the count.
SILT_API silt_status silt_explode(silt_world *world, const silt_blast *blast, silt_tally *removed,
                                  silt_blast_hit *hits, size_t stride, uint32_t capacity,
                                  uint32_t *hit_count);

SILT_END_DECLS

#endif
