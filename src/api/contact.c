// The public functions of contact.h.
#include "api/arguments.h"
#include "bodies/contacts/present.h"
#include "coupling/touching.h"

typedef struct contact_list {
    const bodies *bodies;
    silt_contact *contacts; // null while they are only counted
    size_t stride;
    uint32_t count;
} contact_list;

static void add_contact(void *context, const present_contact *contact)
{
    contact_list *list = context;
    if (!contact_pushes(contact))
        return;
    if (list->contacts) {
        const silt_contact described = sl_describe_contact(list->bodies, contact);
        sl_record_out(list->contacts, list->stride, list->count, &described, sizeof described);
    }
    list->count++;
}

// Any order will do among the contacts with one partner, as long as their values decide it.
static bool contact_precedes(const void *first, const void *second)
{
    silt_body a, b;
    memcpy(&a, first, sizeof a);
    memcpy(&b, second, sizeof b);
    return a != b ? a < b : memcmp(first, second, MIN_SIZE_OF_CONTACT) < 0;
}

silt_status silt_body_get_contacts(const silt_world *world, silt_body body, silt_contact *contacts,
                                   size_t stride, uint32_t capacity, uint32_t *count)
{
    ENTER(world);
    REQUIRE(count);
    uint32_t slot;
    TRY(sl_find_body(world, body, &slot));
    const bodies *bodies = &world->bodies;
    contact_list list = {.bodies = bodies, .stride = stride};
    sl_visit_contacts(bodies, bodies_at(bodies, slot), add_contact, &list);
    *count = list.count;
    TRY(sl_check_buffer(contacts, stride, capacity, *count));
    TRY(sl_check_records("contacts", contacts, stride, MIN_SIZE_OF_CONTACT, *count));
    list = (contact_list){.bodies = bodies, .contacts = contacts, .stride = stride};
    sl_visit_contacts(bodies, bodies_at(bodies, slot), add_contact, &list);
    sl_sort_in_place(contacts, stride, *count, contact_precedes);
    return SILT_OK;
}

silt_status silt_body_get_materials(const silt_world *world, silt_body body, silt_tally *touching)
{
    ENTER(world);
    REQUIRE(touching);
    uint32_t slot;
    TRY(sl_find_body(world, body, &slot));
    sl_count_touching(&world->coupling, bodies_at(&world->bodies, slot), touching);
    return SILT_OK;
}
