/// The events of the last step, and whether anything is still moving.
#ifndef SILT_EVENT_H
#define SILT_EVENT_H

#include "joint.h"
#include "particle.h"

SILT_BEGIN_DECLS

/// The kinds of event. Unless a kind is always reported, a body generates it only if its `reports` asks for
/// it.
enum {
    SILT_EVENT_HIT,            ///< `body` hit `other` or the terrain. Always reported for a projectile.
    SILT_EVENT_SENSOR_ENTERED, ///< `other` started to overlap the sensor `body`. Always reported.
    SILT_EVENT_SENSOR_LEFT,    ///< The overlap ended, or one of the two was removed. Always reported.
    SILT_EVENT_WORLD_LEFT,     ///< `body` crossed an open edge of the world and was removed.
    SILT_EVENT_EXPIRED,        ///< The projectile `body` reached the end of its lifetime and was removed.
    SILT_EVENT_JOINT_BROKEN,   ///< `joint`, between `body` and `other`, broke or lost its terrain. Always
                               ///< reported.
    SILT_EVENT_LIQUID_ENTERED, ///< At least a quarter of the height of `body` is now in liquid.
    SILT_EVENT_LIQUID_LEFT,    ///< `body`, which had entered liquid, is now completely out of it.
    // The next five are always reported. If a call between two steps causes one, the next step reports it.
    SILT_EVENT_SPLIT,     ///< The new shape `body` broke off the shape `other`.
    SILT_EVENT_DESTROYED, ///< The shape `body` lost its last pixels or crumbled, and was removed.
    SILT_EVENT_DETACHED,  ///< The new shape `body` was terrain until now.
    SILT_EVENT_REJOINED,  ///< The shape `body` became terrain again, and was removed.
    /// A piece stays as it is, because of a limit or for want of memory. If `body` is null, it is terrain
    /// that should have fallen. Otherwise that shape could not part, or found no room to rejoin the terrain.
    SILT_EVENT_PIECE_STUCK,
    /// Something exploded: an explosive `material`, or silt_explode before this step. Always reported.
    SILT_EVENT_BLAST,
    /// `body` began to push on `other` or the terrain, or bounced off it. A bounce ends in the next step.
    /// If they met fast enough for a hit, the event also has its `impulse` and `speed`.
    SILT_EVENT_TOUCH_BEGAN,
    SILT_EVENT_TOUCH_ENDED, ///< The two have parted, or one of them was removed.
    SILT_EVENT_KIND_COUNT
};

/// Something that happened during a step. The bodies may have been removed by the time that you read it, so
/// it carries their user data as well as their ids.
typedef struct silt_event {
    uint32_t kind; ///< A SILT_EVENT_ value.
    /// The material of the pixel hit or touched, the pixel liquid entered or the explosive that went off.
    /// Otherwise SILT_AIR.
    uint32_t material;
    silt_body body, other; ///< `other` is null if there is no second body, as in a hit on the terrain.
    uint64_t user_data, other_user_data;
    silt_joint joint; ///< The joint that broke. Otherwise null.
    /// The contact point of a hit or a new touch, or the centre of a blast or of the body concerned.
    silt_point point;
    silt_vec normal;  ///< The contact normal of a hit or a new touch, which points toward `body`.
    float impulse;    ///< The impulse of a hit, in mass * px/s. For a projectile, it is its whole momentum.
    float speed;      ///< The approach speed of a hit, in px/s.
    float radius;     ///< The radius of a blast, in px.
    uint32_t reached; ///< The number of bodies that a blast reached. See silt_event_get_blast_hits.
} silt_event;

/// Lists the last step's events, sorted by kind and then by `body`. The order is the same on every machine.
/// Fails with SILT_ERROR_BUFFER if there are more than `capacity`.
/// Threads: shared access.
SILT_API silt_status silt_events_get_all(const silt_world *world, silt_event *events, size_t stride,
                                         uint32_t capacity, uint32_t *count);

/// Returns the number of events in the last step, or 0 if `world` is null. The events remain available until
/// the next step or until a checkpoint is restored.
/// Threads: shared access.
SILT_API uint32_t silt_event_count(const silt_world *world);

/// Copies one event, so that a loop over them needs no buffer. The order is that of silt_events_get_all.
/// Fails with SILT_ERROR_ARGUMENT unless `index` is less than silt_event_count.
/// Threads: shared access.
SILT_API silt_status silt_event_get(const silt_world *world, uint32_t index, silt_event *event, size_t size);

/// Lists the bodies that a blast reached, as silt_explode does. `index` is that of its event, as in
/// silt_event_get. Fails with SILT_ERROR_ARGUMENT if that event is not a blast, and with SILT_ERROR_BUFFER if
/// there are more than `capacity`.
/// Threads: shared access.
SILT_API silt_status silt_event_get_blast_hits(const silt_world *world, uint32_t index, silt_blast_hit *hits,
                                               size_t stride, uint32_t capacity, uint32_t *count);

/// Returns the name of a kind of event, such as "hit" or "sensor_entered", as a static string. Returns null
/// for an unknown kind.
/// Threads: any thread.
SILT_API const char *silt_event_name(uint32_t kind);

/// How often two materials reacted with one outcome.
typedef struct silt_reaction_tally {
    uint32_t between[2]; ///< The ids of the two materials, the lower first.
    uint32_t into[2];    ///< `between[0]` became `into[0]`, and `between[1]` became `into[1]`.
    uint64_t count;      ///< The number of pairs of pixels that reacted.
    silt_point center;   ///< The mean of their places, in px.
} silt_reaction_tally;

/// Turns the recording of reactions on or off. It is off by default. It does not affect the simulation, and
/// is not saved or hashed.
/// Threads: exclusive access.
SILT_API silt_status silt_reactions_set_recording(silt_world *world, bool recording);

/// Lists the reactions that happened in `rect` in the last step, among pixels, particles and shapes, sorted
/// by `between` and then by `into`. The list is empty unless recording was on, and after a checkpoint is
/// restored. Fails with SILT_ERROR_BUFFER if there are more than `capacity`.
/// Threads: shared access.
SILT_API silt_status silt_reactions_tally(const silt_world *world, silt_rect rect,
                                          silt_reaction_tally *tallies, size_t stride, uint32_t capacity,
                                          uint32_t *count);

/// The bits that silt_world_motion returns.
enum {
    SILT_MOVING_BODIES = 1,      ///< At least one body has moved within the last half second.
    SILT_MOVING_PROJECTILES = 2, ///< A projectile is in flight.
    SILT_MOVING_PARTICLES = 4,   ///< At least one particle has not come to rest.
    SILT_MOVING_PIXELS = 8       ///< A terrain tile is awake, because pixels are falling, flowing or burning.
};

/// Returns SILT_MOVING_ bits for whatever is still moving. A body counts only if its category has a bit in
/// common with `mask`. This lets a turn-based game ignore, say, a moving platform that never stops.
/// Threads: shared access.
SILT_API uint32_t silt_world_motion(const silt_world *world, uint32_t mask);

/// Returns true if nothing is moving: no bodies, projectiles, particles or pixels.
/// Threads: shared access.
SILT_API bool silt_world_at_rest(const silt_world *world);

SILT_END_DECLS

#endif
