/// Joints, which hold a body to another body or to the world. They work between circles and shapes of any
/// type except projectiles.
#ifndef SILT_JOINT_H
#define SILT_JOINT_H

#include "body.h"

SILT_BEGIN_DECLS

/// The id of a joint. It follows the same rules as the id of a body. A joint is removed when either of its
/// bodies is.
typedef uint64_t silt_joint;

#define SILT_PRESENT_LENGTH (-1.0F) ///< As a length, it means the current distance between the two ends.
#define SILT_MAX_FORCE 1e20F        ///< The largest force or torque. In effect, it means no limit.

enum {
    SILT_MAX_JOINTS = 4194304
};

/// The kinds of joint.
enum {
    SILT_JOINT_ROD,    ///< Keeps its ends a fixed distance apart. With a length of 0 it is a pin.
    SILT_JOINT_ROPE,   ///< Keeps its ends at most its length apart. It pulls, but never pushes.
    SILT_JOINT_SPRING, ///< A damped spring, which pulls and pushes toward its rest length.
    /// Drives the spin of `body` relative to `other` or to the world. It does not constrain position.
    SILT_JOINT_MOTOR,
    SILT_JOINT_HINGE,  ///< Holds its ends together, and lets the bodies turn. It can have limits and a motor.
    SILT_JOINT_WELD,   ///< Holds its ends together, and keeps the angle between the bodies.
    SILT_JOINT_SLIDER, ///< Lets `body` move along `axis` without turning. It can have limits and a motor.
    /// Lets `body` turn, and ride on a spring along `axis`. It can have limits to its travel, and a motor
    /// that turns it.
    SILT_JOINT_WHEEL,
    /// Draws a point of `body` to `anchor` on a spring, as a pointer drags it. See silt_joint_set_anchor.
    SILT_JOINT_GRAB
};

/// The ways to say where a joint attaches.
enum {
    /// `offset`, `other_offset`, `anchor`, `angle` and `axis` are taken as they are.
    SILT_PLACE_BY_OFFSETS,
    /// Both ends attach at `anchor`, and the joint holds the bodies as they are now. `axis` is a direction in
    /// the world. The offsets and `angle` are ignored.
    SILT_PLACE_AT_ANCHOR,
    /// The same, except that both ends attach where the `offset` of `body` is now, and `anchor` must be left
    /// at (0, 0).
    SILT_PLACE_AT_BODY
};

/// Whether the two bodies of a joint collide with each other.
enum {
    /// Those of a rod, a rope, a spring or a motor do, and those of other kinds do not.
    SILT_COLLIDE_BY_KIND,
    SILT_COLLIDE_YES, ///< They do, unless their masks or another joint prevent it.
    SILT_COLLIDE_NO
};

/// Everything needed to create a joint.
typedef struct silt_joint_def {
    uint32_t struct_size;
    uint32_t kind;   ///< A SILT_JOINT_ value.
    silt_body body;  ///< The first body. Neither body may be a projectile.
    silt_body other; ///< The second body, or null to attach `body` to `anchor`.
    /// A fixed point inside the world, used if `other` is null. For a hinge, a weld, a slider, a wheel or a
    /// grab, also set `placement`, or the anchor is refused.
    silt_point anchor;
    /// Where the joint attaches to `body`, relative to its centre and in its local frame, so that the point
    /// rotates with the body. Up to 4096 px on each axis.
    silt_vec offset;
    silt_vec other_offset; ///< Where the joint attaches to `other`, in the same way.
    float length;          ///< 0 to 2,097,152 px. Default: SILT_PRESENT_LENGTH.
    /// The joint breaks under a greater force than this, in mass * px/s^2. It does not apply to
    /// SILT_JOINT_MOTOR. Default: SILT_MAX_FORCE.
    float break_force;
    /// A spring's natural frequency if it acted on these two bodies alone, 0.01 to 1000 Hz. A wheel's
    /// is that of its heavier body on this spring alone. Default: 2, and 5 for a grab.
    float hertz;
    /// The damping ratio of a spring, a wheel or a grab, 0 to 100, where 1 is critical damping. Default: 0.3,
    /// 0.7 for a wheel, and 1 for a grab.
    float damping_ratio;
    /// A motor's target speed in rad/s, clockwise, or for a slider in px/s. 0 acts as a brake. Default: 0.
    float motor_speed;
    /// A motor's maximum torque, in mass * px^2/s^2. For a slider it is the motor's maximum force, and for a
    /// grab its maximum force along each axis, in mass * px/s^2. Default: SILT_MAX_FORCE.
    float motor_torque;
    uint64_t user_data; ///< Any value of yours. It is returned in the joint's state.
    /// A SILT_PLACE_ value. Default: SILT_PLACE_BY_OFFSETS for a rod, a rope, a spring or a motor, and
    /// otherwise SILT_PLACE_AT_BODY.
    uint32_t placement;
    uint32_t collide; ///< A SILT_COLLIDE_ value. Default: SILT_COLLIDE_BY_KIND.
    /// The direction in which a slider or a wheel travels, in the local frame of `other`, or in the world if
    /// that is null. Any length but 0. Default: (1, 0), and (0, 1) for a wheel.
    silt_vec axis;
    /// The angle of `body` less that of `other` at which the joint's own angle is 0, within 2 pi radians.
    float angle;
    uint32_t limited; ///< Nonzero if a hinge, a slider or a wheel stays between `lower` and `upper`.
    /// A hinge's least and greatest angle, within 2 pi radians of 0 and at most 6 apart. For a slider or a
    /// wheel, they are translations in px.
    float lower, upper;
    uint32_t motorized; ///< Nonzero if the motor of a hinge, a slider or a wheel is on.
    /// The joint breaks under a greater torque than this, in mass * px^2/s^2. Default: SILT_MAX_FORCE.
    float break_torque;
    /// Nonzero if a joint to the world breaks once the terrain's pixel at `anchor` is no longer solid.
    uint32_t needs_terrain;
    uint32_t reserved; ///< Leave it 0.
} silt_joint_def;

/// A joint's current position and load.
typedef struct silt_joint_state {
    silt_joint id;
    uint64_t user_data;
    silt_point from, to; ///< The end on `body`, and the end on `other` or at the anchor.
    uint32_t kind;
    /// The force in the last step in which the joint was awake, in mass * px/s^2. Tension is positive. For a
    /// motor, this is its torque. A pin, a hinge, a weld, a slider, a wheel and a grab give the force's
    /// magnitude.
    float force;
    /// The torque on `body` in that step, clockwise, with that of the joint's motor and limits.
    float torque;
    float angle;       ///< Of `body` relative to `other`, less the `angle` of the definition, in radians.
    float translation; ///< How far a slider's or a wheel's `body` has moved along `axis`, in px.
    uint32_t reserved; ///< Always 0.
} silt_joint_state;

/// Fills `def` with the defaults for a joint of the given kind.
/// Threads: any thread.
SILT_API void silt_joint_def_init(silt_joint_def *def, size_t size, uint32_t kind);

/// Creates a joint, and stores its id in `joint` unless that is null. Fails with SILT_ERROR_LIMIT if the
/// world already has SILT_MAX_JOINTS. Fails with SILT_ERROR_ARGUMENT if the joint makes no sense: both ends
/// are on the same body, either is on a projectile, it has limits or a motor that its kind lacks, its limits
/// are out of order, it needs terrain where there is none, its `placement` would ignore its `anchor`, or it
/// is a hinge, a weld, a slider, a wheel or a grab and no force can move either body.
/// Threads: exclusive access.
SILT_API silt_status silt_joint_create(silt_world *world, const silt_joint_def *def, silt_joint *joint);

/// Removes a joint. Its bodies wake, and keep their velocities.
/// Threads: exclusive access.
SILT_API silt_status silt_joint_destroy(silt_world *world, silt_joint joint);

/// Returns true if the id refers to a joint in the world. It never sets an error message.
/// Threads: shared access.
SILT_API bool silt_joint_exists(const silt_world *world, silt_joint joint);

/// Copies a joint's end points and force into `state`.
/// Threads: shared access.
SILT_API silt_status silt_joint_get(const silt_world *world, silt_joint joint, silt_joint_state *state,
                                    size_t size);

/// Fills `def` with a definition that would recreate the joint as it is now. It is placed by its offsets.
/// Threads: shared access.
SILT_API silt_status silt_joint_get_def(const silt_world *world, silt_joint joint, silt_joint_def *def,
                                        size_t size);

/// Replaces all of a joint's properties. To change only some, start from silt_joint_get_def. The joint keeps
/// its id.
/// Threads: exclusive access.
SILT_API silt_status silt_joint_set_def(silt_world *world, silt_joint joint, const silt_joint_def *def);

/// Sets a joint's length, in px or as SILT_PRESENT_LENGTH, to reel it in or out like a winch. Shortening it
/// moves the bodies without flinging them.
/// Threads: exclusive access.
SILT_API silt_status silt_joint_set_length(silt_world *world, silt_joint joint, float length);

/// Sets the `motor_speed` and `motor_torque` of a motor, a hinge, a slider or a wheel, and turns its motor
/// on. With a torque of 0 it runs free. Fails with SILT_ERROR_ARGUMENT for any other kind.
/// Threads: exclusive access.
SILT_API silt_status silt_joint_set_motor(silt_world *world, silt_joint joint, float speed, float torque);

/// Moves the anchor of a joint to the world, such as a grab, to a point inside the world. Fails with
/// SILT_ERROR_ARGUMENT if the joint has a second body.
/// Threads: exclusive access.
SILT_API silt_status silt_joint_set_anchor(silt_world *world, silt_joint joint, silt_point anchor);

/// Gives the `offset` with which a joint attaches to a body at a point of the world. Fails with
/// SILT_ERROR_ARGUMENT if the point is too far from the body for an offset.
/// Threads: shared access.
SILT_API silt_status silt_joint_offset_at(const silt_world *world, silt_body body, silt_point point,
                                          silt_vec *offset);

/// Lists the state of every joint. Fails with SILT_ERROR_BUFFER if there are more than `capacity`.
/// Threads: shared access.
SILT_API silt_status silt_joints_get_all(const silt_world *world, silt_joint_state *states, size_t stride,
                                         uint32_t capacity, uint32_t *count);

SILT_END_DECLS

#endif
