/// Rods, ropes, springs and motors. Joined bodies still collide, unless their masks say otherwise.
#ifndef SILT_JOINT_H
#define SILT_JOINT_H

#include "body.h"

SILT_BEGIN_DECLS

/// Names a joint, as silt_body names a body. A joint goes when either of its bodies does.
typedef uint64_t silt_joint;

#define SILT_PRESENT_LENGTH (-1.0F) ///< In place of a length: the distance between the ends now.
#define SILT_MAX_FORCE 1e20F

enum {
    SILT_MAX_JOINTS = 4194304
};

enum {
    SILT_JOINT_ROD,    ///< Keeps its length.
    SILT_JOINT_ROPE,   ///< Pulls at its length, and never pushes.
    SILT_JOINT_SPRING, ///< Pulls and pushes toward its length.
    SILT_JOINT_MOTOR ///< Drives the spin of `body`, against `other` or the world. It holds nothing in place.
};

typedef struct silt_joint_def {
    uint32_t struct_size;
    uint32_t kind;
    silt_body body;        ///< Neither body may be a projectile.
    silt_body other;       ///< Null ties `body` to `anchor`.
    silt_point anchor;     ///< A point of the world.
    silt_vec offset;       ///< From the centre of `body` at angle 0, turning with it. Up to 4096 px.
    silt_vec other_offset; ///< The same for `other`.
    float length;          ///< 0 to 2,097,152 px. Default: SILT_PRESENT_LENGTH.
    float break_force;     ///< In mass times px/s^2. Motors never break. Default: SILT_MAX_FORCE.
    float hertz;           ///< Of a spring, between these two bodies alone: 0.01 to 1000. Default: 2.
    float damping_ratio;   ///< Of a spring: 0 to 100, where 1 just fails to overshoot. Default: 0.3.
    float motor_speed;     ///< rad/s, clockwise. 0 is a brake. Default: 0.
    float motor_torque;    ///< The most that the motor gives. Default: SILT_MAX_FORCE.
    uint64_t user_data;
} silt_joint_def;

typedef struct silt_joint_state {
    silt_joint id;
    uint64_t user_data;
    silt_point from, to; ///< Its ends: on `body`, and on `other` or the anchor.
    uint32_t kind;
    float force; ///< In the last step that it was awake. Tension is positive. For a motor, its torque.
} silt_joint_state;

SILT_API void silt_joint_def_init(silt_joint_def *def, size_t size, uint32_t kind);

/// `joint` may be null.
SILT_API silt_status silt_joint_create(silt_world *world, const silt_joint_def *def, silt_joint *joint);

/// The bodies wake, and keep their velocities.
SILT_API silt_status silt_joint_destroy(silt_world *world, silt_joint joint);

/// Sets no error message.
SILT_API bool silt_joint_exists(const silt_world *world, silt_joint joint);

SILT_API silt_status silt_joint_get(const silt_world *world, silt_joint joint, silt_joint_state *state,
                                    size_t size);
SILT_API silt_status silt_joint_get_def(const silt_world *world, silt_joint joint, silt_joint_def *def,
                                        size_t size);

/// Replaces all of a joint's properties, so start from silt_joint_get_def. It keeps its id.
SILT_API silt_status silt_joint_set_def(silt_world *world, silt_joint joint, const silt_joint_def *def);

/// Reels a joint in or out. Taking up length moves the bodies without throwing them.
SILT_API silt_status silt_joint_set_length(silt_world *world, silt_joint joint, float length);

SILT_API silt_status silt_joint_set_motor(silt_world *world, silt_joint joint, float speed, float torque);

/// Reads every joint. Fails with SILT_ERROR_BUFFER, still giving `count`, if that is over `capacity`.
SILT_API silt_status silt_joints_get_all(const silt_world *world, silt_joint_state *states, size_t stride,
                                         uint32_t capacity, uint32_t *count);

SILT_END_DECLS

#endif
