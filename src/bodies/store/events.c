// Making events, and joining and sorting their lists.
#include "bodies/store/events.h"

#include <string.h>

// From its high bits down, an event's sort key holds its kind, its body's generation and its body's slot.
enum {
    SLOT_BITS = 24,
    KIND_SHIFT = SLOT_BITS + 32
};

silt_event sl_bodies_event(const bodies *bodies, uint32_t kind, const body *subject, const body *other)
{
    return (silt_event){.kind = kind,
                        .body = bodies_id(bodies, subject->slot),
                        .other = other ? bodies_id(bodies, other->slot) : 0,
                        .user_data = bodies->cold.at[subject->slot].user_data,
                        .other_user_data = other ? bodies->cold.at[other->slot].user_data : 0,
                        .point = position_to_point(subject->at)};
}

void sl_append_events(heap *heap, event_array *to, const event_array *from)
{
    if (from->count == 0 || !ARRAY_RESERVE(heap, *to, (size_t)to->count + from->count))
        return;
    memcpy(ARRAY_END(*to), from->at, from->count * sizeof *from->at);
    to->count += from->count;
}

void sl_sort_events(bodies *bodies, event_array *events)
{
    heap *heap = bodies->heap;
    const uint32_t count = events->count;
    if (count < 2 || !ARRAY_RESERVE(heap, bodies->event_order, 2 * (size_t)count) ||
        !ARRAY_RESIZE(heap, bodies->spare_events, count))
        return;
    sort_entry *order = bodies->event_order.at;
    for (uint32_t i = 0; i < count; i++) {
        const silt_event *event = &events->at[i];
        const uint64_t generation = event->body >> 32, slot = (uint32_t)event->body;
        order[i] = (sort_entry){(uint64_t)event->kind << KIND_SHIFT | generation << SLOT_BITS | slot, i};
    }
    sl_sort(order, count, order + count);
    for (uint32_t i = 0; i < count; i++)
        bodies->spare_events.at[i] = events->at[order[i].value];
    SWAP(*events, bodies->spare_events);
}

void sl_bodies_sort_events(bodies *bodies)
{
    sl_sort_events(bodies, &bodies->events);
}
