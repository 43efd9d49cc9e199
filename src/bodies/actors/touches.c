// A touch begins when a contact pushes, and lasts while the contact is in the cache at all. So a body that
// trembles on its support reports nothing. A bounce never enters the cache, so hits begin touches too.
//
// Each step finds the touches of the reporters that are awake or static, and compares them with the last
// step's. A sleeper keeps those that it has.
#include "bodies/actors/touches.h"

#include "bodies/contacts/present.h"
#include "bodies/store/events.h"

typedef struct found_touch {
    silt_event event; // that would begin it
    uint32_t order;   // of finding; the first event of a pair is the one that is reported
} found_touch;

typedef struct touch_search {
    bodies *bodies;
    ARRAY(found_touch) found;
    touch_array now;
    bool failed;
} touch_search;

static bool pair_precedes(silt_body body, silt_body other, const body_touch *touch)
{
    return body != touch->body ? body < touch->body : other < touch->other;
}

static bool is_pair(const silt_event *event, const body_touch *touch)
{
    return event->body == touch->body && event->other == touch->other;
}

static bool has_begun(const touch_array *touches, const silt_event *event)
{
    uint32_t first = 0;
    for (uint32_t count = touches->count; count > 1; count -= count / 2)
        first += pair_precedes(event->body, event->other, &touches->at[first + count / 2]) ? 0 : count / 2;
    return touches->count > 0 && is_pair(event, &touches->at[first]);
}

static uint32_t flags_of(const bodies *bodies, silt_body id)
{
    const uint32_t slot = bodies_slot(bodies, id);
    return slot == NO_SLOT ? 0 : bodies_at(bodies, slot)->flags;
}

// Finding

static void add_found(touch_search *search, silt_event event)
{
    event.kind = SILT_EVENT_TOUCH_BEGAN;
    const found_touch found = {event, search->found.count};
    search->failed |= !ARRAY_PUSH(search->bodies->heap, search->found, found);
}

// Takes the touches from the step's hits, and drops the hits that no body asked for.
static void take_hits(touch_search *search)
{
    event_array *events = &search->bodies->events;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < events->count; i++) {
        const silt_event event = events->at[i];
        const uint32_t flags = event.kind == SILT_EVENT_HIT ? flags_of(search->bodies, event.body) : 0;
        if (flags & BODY_REPORTS_TOUCHES)
            add_found(search, event);
        if (!(flags & BODY_REPORTS_TOUCHES) || flags & BODY_ASKS_FOR_HITS)
            events->at[kept++] = event;
    }
    events->count = kept;
}

static void take_contact(void *context, const present_contact *contact)
{
    touch_search *search = context;
    const bodies *bodies = search->bodies;
    silt_event event = sl_bodies_event(bodies, SILT_EVENT_TOUCH_BEGAN, contact->body, contact->other);
    if (!has_begun(&bodies->components.touches, &event)) {
        if (!contact_pushes(contact))
            return;
        const silt_contact described = sl_describe_contact(bodies, contact);
        event.point = described.point;
        event.normal = described.normal;
        event.material = described.material;
    }
    add_found(search, event);
}

static bool found_precedes(const void *first, const void *second)
{
    const found_touch *a = first, *b = second;
    const body_touch pair = {.body = b->event.body, .other = b->event.other};
    return is_pair(&a->event, &pair) ? a->order < b->order
                                     : pair_precedes(a->event.body, a->event.other, &pair);
}

static void find_touches(touch_search *search)
{
    const bodies *bodies = search->bodies;
    take_hits(search);
    for (uint32_t i = 0; i < bodies->components.detectors.count; i++) {
        const uint32_t slot = bodies->components.detectors.at[i].slot;
        const body *body = bodies_at(bodies, slot);
        if (body->flags & BODY_REPORTS_TOUCHES && bodies_set_of(bodies, slot) != SET_ASLEEP)
            sl_visit_contacts(bodies, body, take_contact, search);
    }
    sl_sort_in_place(search->found.at, sizeof(found_touch), search->found.count, found_precedes);
}

// Comparing. There is room for every touch and every event.

static void keep_or_end(touch_search *search, const body_touch *touch)
{
    bodies *bodies = search->bodies;
    const uint32_t slot = bodies_slot(bodies, touch->body);
    if (flags_of(bodies, touch->body) & BODY_REPORTS_TOUCHES && bodies_set_of(bodies, slot) == SET_ASLEEP &&
        (!touch->other || bodies_slot(bodies, touch->other) != NO_SLOT)) {
        search->now.at[search->now.count++] = *touch;
        return;
    }
    bodies->events.at[bodies->events.count++] =
        (silt_event){.kind = SILT_EVENT_TOUCH_ENDED,
                     .body = touch->body,
                     .other = touch->other,
                     .user_data = touch->user_data,
                     .other_user_data = touch->other_user_data,
                     .point = position_to_point(slot == NO_SLOT ? touch->at : bodies_at(bodies, slot)->at)};
}

static void compare_touches(touch_search *search)
{
    bodies *bodies = search->bodies;
    const touch_array *before = &bodies->components.touches;
    touch_array *now = &search->now;
    uint32_t next = 0;
    for (uint32_t i = 0; i < search->found.count; i++) {
        const silt_event *event = &search->found.at[i].event;
        if (now->count > 0 && is_pair(event, &now->at[now->count - 1]))
            continue;
        bool known = false;
        for (; next < before->count && !pair_precedes(event->body, event->other, &before->at[next]); next++) {
            known = is_pair(event, &before->at[next]);
            if (!known)
                keep_or_end(search, &before->at[next]);
        }
        if (!known)
            bodies->events.at[bodies->events.count++] = *event;
        now->at[now->count++] =
            (body_touch){event->body, event->other, event->user_data, event->other_user_data,
                         bodies_at(bodies, (uint32_t)event->body)->at};
    }
    for (; next < before->count; next++)
        keep_or_end(search, &before->at[next]);
}

void sl_update_touches(bodies *bodies)
{
    uint32_t reporters = 0;
    for (set_name set = 0; set < SET_PROJECTILES; set++)
        reporters += bodies->sets[set].touch_reporters;
    touch_array *touches = &bodies->components.touches;
    if (reporters + touches->count == 0)
        return;
    touch_search search = {.bodies = bodies};
    find_touches(&search);
    const size_t max_count = (size_t)search.found.count + touches->count;
    if (max_count > 0 && !search.failed && ARRAY_RESERVE(bodies->heap, search.now, max_count) &&
        ARRAY_RESERVE(bodies->heap, bodies->events, bodies->events.count + max_count)) {
        compare_touches(&search);
        SWAP(*touches, search.now);
    }
    ARRAY_FREE(bodies->heap, search.found);
    ARRAY_FREE(bodies->heap, search.now);
}
