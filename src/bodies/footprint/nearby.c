#include "bodies/footprint/nearby.h"

#include "bodies/store/box_search.h"

enum {
    GROUP_SIZE = 64 // a group is handed over once it has this many bodies
};

typedef struct search {
    group_visitor *visit;
    void *context;
    body_group group;
    const body *found[GROUP_SIZE + LANES];
} search;

static bool hand_over(search *search)
{
    const body_group group = search->group;
    search->group.count = 0;
    return group.count == 0 || search->visit(search->context, group);
}

static inline bool add_bodies(void *context, const body *first, uint32_t lanes)
{
    search *search = context;
    EACH_BIT (lane, lanes) {
        search->found[search->group.count] = &first[lane];
        search->group.count += !(first[lane].flags & (BODY_REMOVED | BODY_INTANGIBLE));
    }
    return search->group.count < GROUP_SIZE || hand_over(search);
}

bool sl_visit_nearby(const bodies *bodies, box pixels, group_visitor *visit, void *context)
{
    search search;
    search.visit = visit;
    search.context = context;
    for (set_name set = 0; set < SET_PROJECTILES; set++) {
        search.group = (body_group){search.found, 0, set};
        if (bodies->sets[set].living > 0 &&
            !(search_set(&bodies->sets[set], pixels, add_bodies, &search) && hand_over(&search)))
            return false;
    }
    return true;
}
