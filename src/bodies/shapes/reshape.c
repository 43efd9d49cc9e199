// Moving a body's centre, its velocity and its joints to suit new pixels.
#include "bodies/shapes/reshape.h"

#include "bodies/joints/joints.h"
#include "bodies/lifecycle.h"
#include "bodies/shapes/pose.h"
#include "bodies/solver/sleep.h"
#include "bodies/store/body_def.h"

// A body at the edge of the grid may have pixels beyond it, but no centre may be there.
static position within_grid(const bodies *bodies, position at)
{
    const box grid = box_grow(bodies->terrain->bounds, GRID_OUTSIDE);
    const cell pixel = position_pixel(at);
    return box_holds(grid, pixel) ? at
                                  : pixel_corner((cell){clamp_i(pixel.x, grid.x0, grid.x1 - 1),
                                                        clamp_i(pixel.y, grid.y0, grid.y1 - 1)});
}

silt_body_def sl_describe_piece(const bodies *bodies, uint32_t slot, const shape *piece)
{
    const body *body = bodies_at(bodies, slot);
    const pose pose = pose_of(bodies, body);
    const vec arm = vec_rotate(vec_sub(piece->mass.center, pose.shape->mass.center), pose.turn);
    silt_body_def def = sl_bodies_describe(bodies, slot);
    def.position = position_to_point(within_grid(bodies, position_add(body->at, arm)));
    def.velocity = vec_clamp(body_velocity_at(body, arm), SILT_MAX_SPEED);
    def.density = clamp_f(def.density * (piece->mass.density / pose.shape->mass.density), MIN_BODY_DENSITY,
                          MAX_BODY_DENSITY);
    return def;
}

static void shift_joints(bodies *bodies, uint32_t slot, vec shift)
{
    // Redefining a joint moves it to the front of the list, so the rest of the list stays as it is.
    for (uint32_t link = bodies->cold.at[slot].joints; link != 0;) {
        joint moved = bodies->components.joints.at[link - 1];
        const int end = moved.ends[0] != slot;
        moved.offsets[end] = vec_clamp(vec_add(moved.offsets[end], shift), MAX_JOINT_OFFSET);
        sl_joint_redefine(bodies, link - 1, &moved);
        link = moved.next[end];
    }
}

void sl_bodies_reshape(bodies *bodies, uint32_t slot, shape *shape)
{
    sl_bodies_wake(bodies, slot);
    const body old = *bodies_at(bodies, slot);
    const silt_body_def def = sl_describe_piece(bodies, slot, shape);
    shift_joints(bodies, slot, vec_sub(bodies_shape(bodies, slot)->mass.center, shape->mass.center));
    sl_shape_table_set(&bodies->shapes, slot, shape);
    sl_bodies_redefine(bodies, slot, &def);

    // It keeps its cached contacts, so that a burning crate does not sag under its load.
    body *body = bodies_at(bodies, slot);
    body->first_cached = old.first_cached;
    body->cached_count = old.cached_count;
    body->moved = old.moved;
    body->flags |= old.flags & BODY_AFLOAT;
}
