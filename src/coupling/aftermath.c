#include "coupling/aftermath.h"

#include "bodies/joints/joints.h"
#include "bodies/joints/measure.h"
#include "coupling/destruction/fragments.h"
#include "coupling/destruction/notices.h"

#include <string.h>

enum {
    MAX_PUFFS = 8192 // particles of fire, or of smoke, that one blast leaves
};

// In radii: gas starts within this distance of the centre.
static const float PUFF_REACH = 0.8F;
// Per second: it flies outward at this multiple of its distance, which takes the outermost past the rim.
static const float PUFF_EXPANSION = 3.5F;

// Walks up to `distance` px from the centre, and stops before a wall, liquid or the edge of the world. It
// moves along one axis at a time, so it does not slip through a diagonal wall.
static cell walk_through_air(const terrain *terrain, cell at, vec direction, float distance)
{
    const cell start = at,
               end = position_pixel(position_add(pixel_center(at), vec_scale(direction, distance)));
    while (at.x != end.x || at.y != end.y) {
        const float across = (float)(at.x - start.x) * direction.y,
                    down = (float)(at.y - start.y) * direction.x;
        cell next = at;
        if (at.y == end.y || (at.x != end.x && fabsf(across) < fabsf(down)))
            next.x += end.x > at.x ? 1 : -1;
        else
            next.y += end.y > at.y ? 1 : -1;
        const uint32_t kind = kind_at(terrain, next);
        if (kind != SILT_KIND_AIR && kind != SILT_KIND_GAS)
            break;
        at = next;
    }
    return at;
}

static bool add_puffs(const coupling *coupling, const crater *crater, uint32_t material, float fraction)
{
    particles *particles = coupling->particles;
    const uint32_t pixels = (uint32_t)(particles->size * particles->size);
    const uint32_t wanted = (uint32_t)ceilf(fraction * PI * square(crater->radius) / (float)pixels);
    const uint32_t count = min_u(min_u(wanted, MAX_PUFFS), debris_room(coupling));
    if (count > 0 && !sl_particles_reserve(particles, count))
        return false;
    const cell center = position_pixel(crater->center);
    const uint64_t key = random_at(hash_join(step_key(coupling, RANDOM_BLAST), material), center.x, center.y);
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t random = hash_join(key, i);
        const vec direction = vec_from_angle(PI * random_signed(random));
        const float distance = PUFF_REACH * crater->radius * sqrtf(fabsf(random_signed(random >> 16)));
        const cell at = walk_through_air(coupling->terrain, center, direction, distance);
        const pixel value = sl_material_pixel(&coupling->terrain->materials, material, at);
        particles_add(particles,
                      particle_at(pixel_center(at), vec_scale(direction, PUFF_EXPANSION * distance)),
                      (particle_payload){.packed_color = value.packed_color,
                                         .material = (uint8_t)material,
                                         .pixels = (uint8_t)pixels});
    }
    return true;
}

static void note_flash(coupling *coupling, const crater *crater)
{
    if (coupling->flashes.count == MAX_FLASHES) {
        coupling->flashes.count--;
        memmove(coupling->flashes.at, coupling->flashes.at + 1, coupling->flashes.count * sizeof(flash));
    }
    coupling->flashes.at[coupling->flashes.count++] =
        (flash){.step = *coupling->step, .at = position_pixel(crater->center), .radius = crater->radius};
}

bool sl_reserve_flash(coupling *coupling)
{
    return ARRAY_RESERVE(coupling->heap, coupling->flashes, coupling->flashes.count + 1);
}

bool sl_leave_fire(coupling *coupling, const crater *crater, const silt_blast *blast)
{
    const cell center = position_pixel(crater->center);
    if (!box_holds(coupling->terrain->bounds, center))
        return true;
    note_flash(coupling, crater);
    return terrain_has(coupling->terrain, MASK_SOLID, center) ||
           (add_puffs(coupling, crater, SILT_FIRE, blast->fire) &&
            add_puffs(coupling, crater, SILT_SMOKE, blast->smoke));
}

static float distance_to_joint(const bodies *bodies, const joint *joint, position center)
{
    const vec from = position_sub(sl_joint_end(bodies, joint, 0), center);
    const vec along = vec_sub(position_sub(sl_joint_end(bodies, joint, 1), center), from);
    const float share = -vec_dot(from, along) / max_f(vec_dot(along, along), MIN_NORMALIZABLE_LENGTH);
    return vec_length(vec_add_scaled(from, along, clamp_f(share, 0, 1)));
}

bool sl_cut_joints(coupling *coupling, joint_grid *grid, const silt_blast *blast)
{
    bodies *bodies = coupling->bodies;
    const position center = position_from_point(blast->center);
    const float reach = blast->cut * blast->radius;
    joint_list near = {0};
    const bool listed = sl_joint_grid_search(grid, bodies, box_around(center, reach), &near) &&
                        sl_reserve_notices(coupling, near.count);
    for (uint32_t i = 0; listed && i < near.count; i++) {
        const joint *joint = &bodies->components.joints.at[near.at[i]];
        if (distance_to_joint(bodies, joint, center) > reach)
            continue;
        notice broken = sl_notice_about(bodies, SILT_EVENT_JOINT_BROKEN, joint->ends[0], joint->ends[1]);
        broken.joint = joint_id(&bodies->components, near.at[i]);
        sl_notify(coupling, broken);
        sl_joint_destroy(bodies, near.at[i]);
    }
    ARRAY_FREE(coupling->heap, near);
    return listed;
}

void sl_expire_flashes(coupling *coupling)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < coupling->flashes.count; i++)
        if (flash_age(coupling, &coupling->flashes.at[i]) < FLASH_SECONDS)
            coupling->flashes.at[kept++] = coupling->flashes.at[i];
    coupling->flashes.count = kept;
}
