// Timing the sleep of fallen pieces, and embedding those that are due.
#include "coupling/destruction/rejoin.h"

#include "bodies/freezing.h"
#include "coupling/destruction/embed.h"
#include "coupling/destruction/notices.h"

// In the place of the steps that a piece has slept: it has tried to become terrain where it lies, and could
// not.
#define STAYS_UNTIL_WOKEN UINT32_MAX

static const float SECONDS_TO_REJOIN = 2;

enum {
    // A body that wakes stays awake for longer than this many steps, so no waking is missed.
    STEPS_BETWEEN_LOOKS = 4
};

static bool list_due_pieces(const coupling *coupling, index_array *due)
{
    const bodies *bodies = coupling->bodies;
    const uint32_t wait = (uint32_t)(SECONDS_TO_REJOIN / coupling->config->step_seconds);
    for (uint32_t i = 0; i < bodies->components.fallen.count; i++) {
        mark *piece = &bodies->components.fallen.at[i];
        if (bodies_set_of(bodies, piece->slot) != SET_ASLEEP || bodies->cold.at[piece->slot].joints != 0 ||
            sl_body_is_frozen(bodies, bodies_at(bodies, piece->slot)))
            piece->value = 0;
        else if (piece->value < wait)
            piece->value += STEPS_BETWEEN_LOOKS;
        else if (piece->value != STAYS_UNTIL_WOKEN && !ARRAY_PUSH(coupling->heap, *due, piece->slot))
            return false;
    }
    return true;
}

// Tries each piece once, and keeps in the list those that lack support. False means no memory.
static bool embed_supported(coupling *coupling, index_array *due)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < due->count; i++) {
        const uint32_t slot = due->at[i];
        notice event = sl_notice_about(coupling->bodies, SILT_EVENT_REJOINED, slot, NO_SLOT);
        const embedding result =
            sl_reserve_notices(coupling, 1) ? sl_embed_shape(coupling, slot, true) : EMBED_NO_MEMORY;
        if (result == EMBED_NO_MEMORY)
            return false;
        if (result != EMBEDDED)
            sl_mark_find(&coupling->bodies->components.fallen, slot)->value = STAYS_UNTIL_WOKEN;
        if (result == EMBED_NO_ROOM)
            event.kind = SILT_EVENT_PIECE_STUCK;
        if (result == EMBED_UNSUPPORTED)
            due->at[kept++] = slot;
        else
            sl_notify(coupling, event);
    }
    due->count = kept;
    return true;
}

bool sl_rejoin_pieces(coupling *coupling)
{
    if (!coupling->config->rejoin || *coupling->step % STEPS_BETWEEN_LOOKS != 0)
        return true;
    index_array due = {0};
    bool whole = list_due_pieces(coupling, &due);
    // A heap rejoins in one step, from the bottom up, because each piece then supports those that lie on it.
    for (uint32_t before = UINT32_MAX; whole && due.count > 0 && due.count < before;) {
        before = due.count;
        whole = embed_supported(coupling, &due);
    }
    ARRAY_FREE(coupling->heap, due);
    return whole;
}
