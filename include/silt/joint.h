/// Joints: rods, ropes, springs and motors. Joined bodies still collide, unless their masks prevent it.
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
    SILT_JOINT_ROD,    ///< Keeps its ends a fixed distance apart. With a length of 0 it is a pin, or hinge.
    SILT_JOINT_ROPE,   ///< Keeps its ends at most its length apart. It pulls, but never pushes.
    SILT_JOINT_SPRING, ///< A damped spring, which pulls and pushes toward its rest length.
    /// Drives the spin of `body` relative to `other` or to the world. It does not constrain position.
    SILT_JOINT_MOTOR
};

/// Everything needed to create a joint.
typedef struct silt_joint_def {
    uint32_t struct_size;
    uint32_t kind;     ///< A SILT_JOINT_ value.
    silt_body body;    ///< The first body. Neither body may be a projectile.
    silt_body other;   ///< The second body, or null to attach `body` to `anchor`.
    silt_point anchor; ///< A fixed point inside the world, used if `other` is null.
    /// Where the joint attaches to `body`, relative to its centre and in its local frame, so that the point
    /// rotates with the body. Up to 4096 px on each axis.
    silt_vec offset;
    silt_vec other_offset; ///< Where the joint attaches to `other`, in the same way.
    float length;          ///< 0 to 2,097,152 px. Default: SILT_PRESENT_LENGTH.
    /// The joint breaks under a greater force than this, in mass * px/s^2. Motors never break.
    /// Default: SILT_MAX_FORCE.
    float break_force;
    /// A spring's natural frequency if it acted on these two bodies alone, 0.01 to 1000 Hz. Default: 2.
    float hertz;
    float damping_ratio; ///< A spring's damping ratio, 0 to 100, where 1 is critical damping. Default: 0.3.
    float motor_speed;   ///< A motor's target speed in rad/s, clockwise. 0 acts as a brake. Default: 0.
    float motor_torque;  ///< A motor's maximum torque, in mass * px^2/s^2. Default: SILT_MAX_FORCE.
    uint64_t user_data;  ///< Any value of yours. It is returned in the joint's state.
} silt_joint_def;

/// A joint's current position and load.
typedef struct silt_joint_state {
    silt_joint id;
    uint64_t user_data;
    silt_point from, to; ///< The end on `body`, and the end on `other` or at the anchor.
    uint32_t kind;
    /// The force in the last step in which the joint was awake, in mass * px/s^2. Tension is positive. For a
    /// motor, this is its torque.
    float force;
} silt_joint_state;

/// Fills `def` with the defaults for a joint of the given kind.
/// Threads: any thread.
SILT_API void silt_joint_def_init(silt_joint_def *def, size_t size, uint32_t kind);

/// Creates a joint, and stores its id in `joint` unless that is null. Fails with SILT_ERROR_ARGUMENT if both
/// ends are on the same body or either is on a projectile, and with SILT_ERROR_LIMIT if the world already has
/// SILT_MAX_JOINTS.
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

/// Fills `def` with a definition that would recreate the joint as it is now.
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

/// Sets a motor's target speed, in rad/s, and its maximum torque, in mass * px^2/s^2. Fails with
/// SILT_ERROR_ARGUMENT if the joint is not a motor.
/// Threads: exclusive access.
SILT_API silt_status silt_joint_set_motor(silt_world *world, silt_joint joint, float speed, float torque);

/// Lists the state of every joint. Fails with SILT_ERROR_BUFFER if there are more than `capacity`.
/// Threads: shared access.
SILT_API silt_status silt_joints_get_all(const silt_world *world, silt_joint_state *states, size_t stride,
                                         uint32_t capacity, uint32_t *count);

SILT_END_DECLS

#endif
