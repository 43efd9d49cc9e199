// Searching each set for the bodies in a box.
#include "bodies/query/overlap.h"

#include "bodies/store/box_search.h"

bool sl_bodies_visit_except(const bodies *bodies, uint32_t skipped, box pixels, body_visitor *visit,
                            void *context)
{
    const set_name end = skipped & BODY_PROJECTILE ? SET_PROJECTILES : SET_COUNT;
    for (set_name set = 0; set < end; set++)
        if (bodies->sets[set].living > 0 &&
            !sl_set_visit(&bodies->sets[set], skipped, pixels, visit, context))
            return false;
    return true;
}

bool sl_bodies_visit(const bodies *bodies, box pixels, body_visitor *visit, void *context)
{
    return sl_bodies_visit_except(bodies, BODY_INTANGIBLE, pixels, visit, context);
}
