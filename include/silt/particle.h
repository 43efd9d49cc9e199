/// Particles, conversion between particles and pixels, and explosions.
///
/// A particle is a small circle that carries a few pixels of one material and colour. It has no id. Particles
/// of a liquid are simulated as a fluid, with pressure. Particles of a gas fly and age, and become pixels
/// once the air has slowed them. Particles of any other material are debris, which flies and then lands as
/// pixels of that material. Converting between particles and pixels conserves the
/// number of pixels. The `splash` and `settle` settings of silt_world_config control when it happens
/// automatically.
///
/// If emitting, filling or lifting reaches the world's `particle_limit`, the call fails with
/// SILT_ERROR_LIMIT. Unlike other failed calls, it keeps the particles that it has created, and reports how
/// much it did.
#ifndef SILT_PARTICLE_H
#define SILT_PARTICLE_H

#include "body.h"
#include "material.h"

SILT_BEGIN_DECLS

enum {
    SILT_MATERIAL_COLOR = 0x1000000 ///< As a particle's colour, it selects the colour of its material.
};

/// One particle, as it is emitted or read.
typedef struct silt_particle {
    silt_point position; ///< The centre, in px.
    silt_vec velocity;   ///< Up to 30,000 px/s along each axis.
    uint32_t color;      ///< 0xRRGGBB. When emitting, it may also be SILT_MATERIAL_COLOR.
    uint16_t material;   ///< The id of any material except air.
    uint16_t pixels;     ///< How many pixels it carries, from 1 to the world's `particle_size` squared.
} silt_particle;

/// A count of pixels for each material, indexed by material id.
typedef struct silt_tally {
    uint64_t pixels[SILT_MAX_MATERIALS];
} silt_tally;

/// Adds `count` particles, and stores the number added in `taken` unless that is null. Fails with
/// SILT_ERROR_ARGUMENT, adding none, if any is outside the world. Fails with SILT_ERROR_LIMIT if only some
/// fit.
/// Threads: exclusive access.
SILT_API silt_status silt_particles_emit(silt_world *world, const silt_particle *particles, size_t stride,
                                         uint32_t count, uint32_t *taken);

/// Fills `rect` with particles at rest density, moving at `velocity` px/s. Together they carry one pixel for
/// each pixel of `rect` that is inside the world and not solid. Stores the number of particles added in
/// `taken` unless that is null. Fails with SILT_ERROR_LIMIT if only some fit, or, adding none, if `rect`
/// covers more than 2^28 pixels of the world.
/// Threads: exclusive access.
SILT_API silt_status silt_particles_fill(silt_world *world, silt_rect rect, uint32_t material,
                                         silt_vec velocity, uint32_t *taken);

/// Removes the particles in `rect`, and stores the pixels that they carried in `removed` unless that is null.
/// Threads: exclusive access.
SILT_API silt_status silt_particles_drain(silt_world *world, silt_rect rect, silt_tally *removed);

/// Adds `velocity`, in px/s, to every particle within `radius` px of `center`.
/// Threads: exclusive access.
SILT_API silt_status silt_particles_push(silt_world *world, silt_point center, float radius,
                                         silt_vec velocity);

/// Stores the number of particles in `rect` in `count`, and the pixels that they carry in `carried`. Either
/// pointer may be null.
/// Threads: shared access.
SILT_API silt_status silt_particles_count(const silt_world *world, silt_rect rect, uint32_t *count,
                                          silt_tally *carried);

/// Lists the particles in `rect`, in an order that is the same on every machine. Fails with SILT_ERROR_BUFFER
/// if there are more than `capacity`.
/// Threads: shared access.
SILT_API silt_status silt_particles_read(const silt_world *world, silt_rect rect, silt_particle *particles,
                                         size_t stride, uint32_t capacity, uint32_t *count);

/// Converts ("lifts") the destructible pixels in `rect`, except gases, into particles moving at `velocity`
/// px/s. Stores the pixels converted in `lifted` unless that is null.
///
/// To convert only some pixels, pass a `mask` with one byte for each pixel of `rect`, and `pitch` bytes from
/// one row to the next. A pixel is converted only if its byte is not zero. Fails with SILT_ERROR_LIMIT if
/// only some of the particles fit, or, converting none, if `rect` covers more than 2^28 pixels of the world.
/// Threads: exclusive access.
SILT_API silt_status silt_terrain_lift(silt_world *world, silt_rect rect, const uint8_t *mask, size_t pitch,
                                       silt_vec velocity, silt_tally *lifted);

/// The settings of an explosion.
typedef struct silt_blast {
    uint32_t struct_size;
    float radius; ///< The radius of the crater, 0.01 to 4096 px.
    silt_point center;
    /// The fraction of the removed pixels that fly off as particles, 0 to 1, as far as `particle_limit`
    /// allows. The rest are destroyed. Default: 0.3.
    float debris;
    /// How hard a material the blast breaks, 0 to 1. A material whose `hardness` is at most `power` is
    /// removed within the whole radius. A harder one is removed only within radius * (1 - (hardness - power)
    /// / (1 - power)) of the centre. Default: 0.5.
    float power;
    float speed; ///< The speed of the debris, in blast radii per second, 0 to 100. Default: 5.
    /// How strongly it pushes bodies and particles, 0 to 100. A body of density 1 at the centre gains this
    /// multiple of the debris speed, and a denser body gains less. The push fades to zero at twice the
    /// radius. Default: 1.
    float push;
    /// The fractions of the crater's area that it fills with fire and with smoke, 0 to 1 each, as far as
    /// `particle_limit` allows. Neither passes a wall that stands. Default: 0.
    float fire, smoke;
    /// It breaks the joints that pass within this many radii of its centre, 0 to 2. Default: 0, for none.
    float cut;
    uint32_t reserved;
} silt_blast;

/// A body within reach of a blast. Blasts do not reach sensors or projectiles.
typedef struct silt_blast_hit {
    silt_body body;
    silt_vec impulse; ///< The impulse applied, in mass * px/s. It is zero for a static or kinematic body.
    /// Useful for damage. It falls from 1 at the centre of the blast to 0 at twice the radius, measured to
    /// the nearest point of the body.
    float exposure;
    uint32_t reserved;
    uint64_t user_data; ///< That of the body, which the blast may have destroyed.
} silt_blast_hit;

/// Fills `blast` with the defaults, and with the given centre and radius in px.
/// Threads: any thread.
SILT_API void silt_blast_init(silt_blast *blast, size_t size, silt_point center, float radius);

/// Carves a crater, throws debris and pushes nearby bodies and particles. Explosive pixels in the crater
/// catch fire. Stores the pixels removed in `removed` unless that is null.
///
/// If `hit_count` is not null, it also lists the bodies within reach in `hits`, in an order that is the same
/// on every machine. If there are more than `capacity`, nothing explodes: the call stores their number in
/// `hit_count` and fails with SILT_ERROR_BUFFER.
///
/// Without memory it fails with SILT_ERROR_MEMORY, and may have gone off in part: the crater is then carved,
/// but a shape is left whole or a loose piece stays terrain. The error message says so, and no pixel is lost.
/// Threads: exclusive access.
SILT_API silt_status silt_explode(silt_world *world, const silt_blast *blast, silt_tally *removed,
                                  silt_blast_hit *hits, size_t stride, uint32_t capacity,
                                  uint32_t *hit_count);

SILT_END_DECLS

#endif
