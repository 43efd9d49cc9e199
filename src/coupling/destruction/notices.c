#include "coupling/destruction/notices.h"

bool sl_reserve_notices(coupling *coupling, uint32_t count)
{
    destruction *destruction = &coupling->destruction;
    return ARRAY_RESERVE(coupling->heap, destruction->notices, (size_t)destruction->notices.count + count);
}

void sl_notify(coupling *coupling, notice notice)
{
    (void)ARRAY_PUSH(coupling->heap, coupling->destruction.notices, notice);
}

notice sl_notice_about(const bodies *bodies, uint32_t kind, uint32_t slot, uint32_t other_slot)
{
    const bool has_other = other_slot != NO_SLOT;
    return (notice){.kind = kind,
                    .body = bodies_id(bodies, slot),
                    .other = has_other ? bodies_id(bodies, other_slot) : 0,
                    .user_data = bodies->cold.at[slot].user_data,
                    .other_user_data = has_other ? bodies->cold.at[other_slot].user_data : 0,
                    .at = bodies_at(bodies, slot)->at};
}

void sl_notify_about(coupling *coupling, uint32_t kind, uint32_t slot, uint32_t other_slot)
{
    sl_notify(coupling, sl_notice_about(coupling->bodies, kind, slot, other_slot));
}

void sl_notify_stuck(coupling *coupling, box piece_bounds)
{
    const cell middle = {(piece_bounds.x0 + piece_bounds.x1) / 2, (piece_bounds.y0 + piece_bounds.y1) / 2};
    sl_notify(coupling, (notice){.kind = SILT_EVENT_PIECE_STUCK, .at = pixel_center(middle)});
}

bool sl_deliver_notices(coupling *coupling)
{
    destruction *destruction = &coupling->destruction;
    event_array *events = &coupling->bodies->events;
    if (!ARRAY_RESERVE(coupling->heap, *events, (size_t)events->count + destruction->notices.count))
        return false;
    for (uint32_t i = 0; i < destruction->notices.count; i++) {
        const notice *notice = &destruction->notices.at[i];
        events->at[events->count++] = (silt_event){.kind = notice->kind,
                                                   .body = notice->body,
                                                   .other = notice->other,
                                                   .user_data = notice->user_data,
                                                   .other_user_data = notice->other_user_data,
                                                   .joint = notice->joint,
                                                   .point = position_to_point(notice->at)};
    }
    destruction->notices.count = 0;
    return true;
}
