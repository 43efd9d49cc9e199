#include "bodies/store/box_search.h"

typedef struct visitor {
    uint32_t skipped;
    body_visitor *visit;
    void *context;
} visitor;

static inline bool visit_lanes(void *context, const body *first, uint32_t lanes)
{
    const visitor *visitor = context;
    EACH_BIT (lane, lanes)
        if (!(first[lane].flags & visitor->skipped) && !visitor->visit(visitor->context, &first[lane]))
            return false;
    return true;
}

bool sl_set_visit(const body_set *set, uint32_t skipped, box pixels, body_visitor *visit, void *context)
{
    return box_is_empty(pixels) ||
           search_set(set, pixels, visit_lanes, &(visitor){skipped | BODY_REMOVED, visit, context});
}
