// The kernel that colours a band's contacts, and brings their bodies into the solver.
//
// No processor could predict which colour a contact takes, or which of its bodies are new. So one pass over
// the contacts leaves marks without a branch, and both lists are then read off the marks, eight at a time.
#include "bodies/solver/color.h"

#include "base/lane_list.h"
#include "bodies/solver/solver_body.h"

enum {
    COLORS = 23,                              // a contact that fits none of them gets a batch to itself
    PREFETCH_DISTANCE = 24 * sizeof(contact), // bytes; far enough ahead to hide a cache miss
    // If the bands that it touches have more bodies than this for each contact, a band finds its own sooner
    // through the contacts.
    SPARSE_BAND = 8,

    // A body's mark has a bit for each colour of its contacts, one that says that it is the second body of
    // some contact, and then the number of those of which it is the first.
    ALL_COLORS = (1 << COLORS) - 1,
    IS_SECOND = 1 << COLORS,
    OWNED_SHIFT = COLORS + 1
};

// Gives each contact the bit of its colour in the band's `partners`, or 0 if it has none. Returns all those
// bits.
static uint32_t color_contacts(const stepper *stepper, const band *band)
{
    uint32_t *const marks = stepper->colors.at, *const ground = &marks[band->ground],
                    *chosen = band->partners.at;
    uint32_t used = 0;
    for (const contact *contact = band->contacts.at, *end = ARRAY_END(band->contacts); contact < end;
         contact++) {
        prefetch_beyond(contact, PREFETCH_DISTANCE);
        uint32_t *const a = &marks[contact->a], *const b = &marks[contact->b];
        const uint32_t of_a = *a, of_b = *b, taken = of_a | of_b;
        const uint32_t color = ~taken & (taken + 1) & only_if(!contact->in_manifold, ALL_COLORS);
        *a = (of_a + (1U << OWNED_SHIFT)) | color;
        *b = of_b | IS_SECOND | color;
        *ground = 0;
        *chosen++ = color;
        used |= color;
    }
    store8_i(chosen, splat_i(0));
    return used;
}

// Bodies

// Clears the mark of a body, and adds it to the solver unless some band has done so. A contact is cached with
// its first body, whose contacts are consecutive. They begin at `next_cached`, and their end is returned.
LANE_FUNCTION uint32_t take_marked(const solver_entry *entry, uint32_t *marks, band *band, uint32_t index,
                                   uint32_t next_cached)
{
    body *body = &entry->bodies[index];
    const uint32_t owned = marks[index] >> OWNED_SHIFT;
    marks[index] = 0;
    enter_solver(entry, band, index);
    // A body that owns nothing here may own the contacts of another band.
    body->first_cached += only_if(owned > 0, next_cached - body->first_cached);
    body->cached_count += (uint8_t)owned;
    return next_cached + owned;
}

// Returns the bodies of the column at a place in the order from left to right.
static span bodies_of_column(const stepper *stepper, uint32_t place)
{
    const column *column = &awake_set(stepper)->columns.at[stepper->column_order.at[place]];
    return (span){column[0].first, column[1].first};
}

// Returns a bit for each of up to eight bodies that has a mark. The marks from `end` on may be another
// thread's.
LANE_FUNCTION uint32_t marked_lanes(const uint32_t *marks, uint32_t first, uint32_t end)
{
    if (first + LANES <= end)
        return lane_bits(~is_zero_i(load8_i(&marks[first])));
    uint32_t lanes = 0;
    for (uint32_t i = first; i < end; i++)
        lanes |= (uint32_t)(marks[i] != 0) << (i - first);
    return lanes;
}

static void add_members(const stepper *stepper, band *band)
{
    const solver_entry entry = solver_entry_of(stepper);
    uint32_t *const marks = stepper->colors.at, next_cached = band->first_cached;
    const span touched = band->touches;
    if (band->contacts.count * SPARSE_BAND >= band->body_count * (touched.end - touched.first)) {
        for (uint32_t place = stepper->bands.at[touched.first].columns.first;
             place < stepper->bands.at[touched.end - 1].columns.end; place++) {
            const span bodies = bodies_of_column(stepper, place);
            for (uint32_t first = bodies.first; first < bodies.end; first += LANES)
                EACH_BIT (lane, marked_lanes(marks, first, bodies.end)) {
                    prefetch_beyond(&entry.bodies[first + (uint32_t)lane], 2 * sizeof(body[LANES]));
                    next_cached = take_marked(&entry, marks, band, first + (uint32_t)lane, next_cached);
                }
        }
        return;
    }
    const contact *const contacts = band->contacts.at, *const end = ARRAY_END(band->contacts);
    for (const contact *contact = contacts; contact < end; contact++)
        next_cached = take_marked(&entry, marks, band, contact->a, next_cached);
    for (const contact *contact = contacts; contact < end; contact++)
        if (contact->b != band->ground)
            take_marked(&entry, marks, band, contact->b, 0);
}

// Lanes

// Appends the contacts of one colour to a list, and returns its new length.
LANE_FUNCTION uint32_t list_color(const band *band, int32_t color, uint32_t *list, uint32_t count)
{
    const uint32_t *chosen = band->partners.at;
    for (uint32_t first = 0, end = band->contacts.count; first < end; first += LANES) {
        const u32x8 signs = (u32x8)load8_i(&chosen[first]) << (31 - color);
        count += list_lanes(&list[count], lane_bits((i32x8)signs), first);
    }
    store8_i(&list[count], splat_i((int32_t)NO_SLOT));
    return count;
}

// Gives each contact that fits no colour a batch to itself.
static bool list_uncolored(heap *heap, band *band)
{
    for (uint32_t i = 0; i < band->contacts.count; i++) {
        if (band->partners.at[i] || band->contacts.at[i].in_manifold)
            continue;
        if (!ARRAY_RESERVE(heap, band->lanes, band->lanes.count + LANES))
            return false;
        store8_i(&band->lanes.at[band->lanes.count], splat_i((int32_t)NO_SLOT));
        band->lanes.at[band->lanes.count] = i;
        band->lanes.count += LANES;
    }
    return true;
}

// Lists the contacts in the band's `lanes`: first each colour's batches in twos, and then those that are left
// over. Returns false if memory runs out.
static bool assign_lanes(heap *heap, band *band, uint32_t used)
{
    if (!ARRAY_RESERVE(heap, band->lanes, band->contacts.count + ((uint32_t)count_bits(used) + 1) * LANES))
        return false;
    uint32_t *const lanes = band->lanes.at, count = 0, odd_count = 0;
    i32x8 odd[COLORS];
    EACH_BIT (color, used) {
        const uint32_t batches = divide_up(list_color(band, color, lanes, count), LANES);
        odd[odd_count] = load8_i(&lanes[(size_t)(batches - 1) * LANES]);
        odd_count += batches % 2;
        count = (batches - batches % 2) * LANES;
    }
    memcpy(&lanes[count], odd, odd_count * sizeof *odd);
    band->twins = count / LANES;
    band->lanes.count = count + odd_count * LANES;
    return used != ALL_COLORS || list_uncolored(heap, band);
}

void KERNEL(sl_color_contacts)(void *context, uint32_t block)
{
    const stepper *stepper = context;
    band *band = running_band(stepper, block);
    const uint32_t used = color_contacts(stepper, band);
    add_members(stepper, band);
    if (!assign_lanes(stepper->bodies->heap, band, used))
        band->lanes.count = 0;
}
