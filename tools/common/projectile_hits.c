// Tells a projectile's hit from that of another body.
#include "common/projectile_hits.h"

// A projectile is the only kind of body that no longer exists by the time its hit is read.
bool next_projectile_hit(const silt_world *world, uint32_t *next, silt_event *hit)
{
    while (*next < silt_event_count(world))
        if (silt_event_get(world, (*next)++, hit, sizeof *hit) == SILT_OK && hit->kind == SILT_EVENT_HIT &&
            !silt_body_exists(world, hit->body))
            return true;
    return false;
}
