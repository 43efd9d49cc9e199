#include "bodies/actors/wading.h"

#include "bodies/actors/gait.h"
#include "bodies/contacts/sweep.h"
#include "bodies/contacts/terrain.h"
#include "bodies/shapes/upright.h"
#include "terrain/clearance.h"
#include "terrain/overlap.h"
#include "terrain/read.h"

// In px. A swimmer reaches for a bank from this far off, and springs this much higher than it, which leaves
// it the time to move over the edge.
static const float BANK_REACH = 1, BANK_CLEARANCE = 4;

body_intent sl_body_intent(const bodies *bodies, const body *body, const step_rules *rules)
{
    body_intent intent = {.velocity = body->velocity, .wading = 1};
    if (!(body->flags & BODY_WALKER))
        return intent;
    const walker *walker = bodies_walker(bodies, body->slot);
    intent.wading = walker->wading;
    intent.on_foot = walker->ground_kind == GROUND_TERRAIN && body->velocity.y >= -LIFT_SPEED;
    if (intent.on_foot) {
        intent.velocity =
            (vec){approach(body->velocity.x, walker->speed, walker->acceleration * rules->seconds), 0};
        const float foot = sl_walker_foot(bodies, body);
        intent.step = min_f(walker->step_height, foot);
        intent.ankle = foot - intent.step;
    }
    return intent;
}

bool sl_walker_seeks_bank(const bodies *bodies, const body *body)
{
    const walker *walker = bodies_walker(bodies, body->slot);
    if (walker->speed == 0 || walker->ground_kind != GROUND_NONE)
        return false;
    const position ahead = position_add(body->at, (vec){walker->speed < 0 ? -BANK_REACH : BANK_REACH, 0});
    cell pixel;
    if (!(body->flags & BODY_SHAPE))
        return sl_terrain_overlaps(bodies->terrain, MASK_SOLID, ahead, body->radius, &pixel);
    const vertical_clearance room =
        sl_upright_clearance(bodies->terrain, bodies_shape(bodies, body->slot), ahead, 0, 0);
    return room.floor < 0 || room.ceiling > 0;
}

void sl_walker_climb_bank(const bodies *bodies, body *body, const step_rules *rules, float depth)
{
    const walker *walker = bodies_walker(bodies, body->slot);
    // It is tried on the highest bank that it can reach, and let down from there.
    const float highest = depth + max_f(walker->step_height, body->radius) + BANK_REACH;
    const vec onto = {(walker->speed < 0 ? -1.0F : 1.0F) * (sl_walker_half_width(bodies, body) + BANK_REACH),
                      -highest};
    const position over_bank = position_add(body->at, onto);
    const shape *shape = bodies_shape(bodies, body->slot);
    const vertical_clearance bank =
        shape ? sl_upright_clearance(bodies->terrain, shape, over_bank, 0, highest)
              : sl_terrain_vertical_clearance(bodies->terrain, over_bank, body->radius, highest);
    const float rise = highest - bank.floor;
    if (depth < body->radius / 2 || bank.floor < 0 || bank.floor < bank.ceiling || rise <= 0 ||
        terrain_has(bodies->terrain, MASK_SOLID, position_pixel(over_bank)))
        return;
    const float weight = rules->gravity.y * bodies->cold.at[body->slot].gravity_scale;
    body->velocity.y = min_f(body->velocity.y, -sqrtf(2 * max_f(weight, 0) * (rise + BANK_CLEARANCE)));
}
