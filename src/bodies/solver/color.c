// The kernel that colours a band's contacts, and brings their bodies into the solver.
//
// No processor could predict which colour a contact takes, or which of its bodies are new. So one pass over
// the contacts leaves marks without a branch, and both lists are then read off the marks, eight at a time.
#include "bodies/solver/color.h"

#include "base/lane_list.h"
#include "base/prefetch.h"
#include "bodies/solver/solver_body.h"

enum {
    COLORS = 23,                              // a contact that fits none of them gets a batch to itself
    PREFETCH_DISTANCE = 24 * sizeof(contact), // bytes; far enough ahead to hide a cache miss
    PREFETCH_BODIES = 16,                     // the same, in bodies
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

// Returns the bodies of the column at a place in the order from left to right.
static span bodies_of_column(const stepper *stepper, uint32_t place)
{
    const column *column = &awake_set(stepper)->columns.at[stepper->column_order.at[place]];
    return (span){column[0].first, column[1].first};
}

// Appends the bodies of a column that have marks to a list, and returns its new length. The marks beyond the
// column may be another thread's.
LANE_FUNCTION uint32_t list_marked(const uint32_t *marks, span bodies, uint32_t *list, uint32_t count)
{
    uint32_t i = bodies.first;
    for (; i + LANES <= bodies.end; i += LANES)
        count += list_lanes(&list[count], lane_bits(~is_zero_i(load8_i(&marks[i]))), i);
    for (; i < bodies.end; i++) {
        list[count] = i;
        count += marks[i] != 0;
    }
    return count;
}

// Lists the bodies of a band's contacts. Those that own contacts come in the order of their contacts.
static void list_touched(const stepper *stepper, band *band)
{
    const uint32_t *marks = stepper->colors.at;
    uint32_t *const touched = band->touched.at, count = 0;
    const span bands = band->touches;
    if (band->contacts.count * SPARSE_BAND >= band->body_count * (bands.end - bands.first)) {
        for (uint32_t place = stepper->bands.at[bands.first].columns.first;
             place < stepper->bands.at[bands.end - 1].columns.end; place++)
            count = list_marked(marks, bodies_of_column(stepper, place), touched, count);
        band->touched.count = count;
        return;
    }
    for (const contact *contact = band->contacts.at, *end = ARRAY_END(band->contacts); contact < end;
         contact++) {
        if (count == 0 || touched[count - 1] != contact->a)
            touched[count++] = contact->a;
    }
    for (const contact *contact = band->contacts.at, *end = ARRAY_END(band->contacts); contact < end;
         contact++) {
        uint32_t *mark = &stepper->colors.at[contact->b];
        if (*mark == 0 || *mark >> OWNED_SHIFT)
            continue;
        touched[count++] = contact->b;
        *mark = 0;
    }
    band->touched.count = count;
}

// Clears the marks of the bodies that a band touches, and adds those to the solver that no band has added. A
// contact is cached with its first body.
static void add_members(const stepper *stepper, band *band)
{
    const solver_entry entry = solver_entry_of(stepper);
    uint32_t *const marks = stepper->colors.at, *const first_passes = stepper->first_passes.at;
    const index_array touched = band->touched;
    const uint32_t pass = band->pass;
    for (uint32_t i = 0, next_cached = band->first_cached; i < touched.count; i++) {
        const uint32_t index = touched.at[i], owned = marks[index] >> OWNED_SHIFT;
        body *body = &entry.bodies[index];
        __builtin_prefetch(&entry.bodies[touched.at[min_u(i + PREFETCH_BODIES, touched.count - 1)]], 1);
        marks[index] = 0;
        first_passes[index] = pass;
        enter_solver(&entry, band, index);
        // A body that owns nothing here may own the contacts of another band.
        body->first_cached += only_if(owned > 0, next_cached - body->first_cached);
        body->cached_count += (uint8_t)owned;
        next_cached += owned;
    }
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
    store8_i(&list[count], splat_i((int32_t)band->contacts.count));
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
        store8_i(&band->lanes.at[band->lanes.count], splat_i((int32_t)band->contacts.count));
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
    list_touched(stepper, band);
    add_members(stepper, band);
    if (!assign_lanes(stepper->bodies->heap, band, used))
        band->lanes.count = 0;
}
