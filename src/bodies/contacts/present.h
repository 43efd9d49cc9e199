// A body's present contacts, as the contact cache has them.
#pragma once

#include "bodies/store/bodies.h"

#include <silt/contact.h>

typedef struct present_contact {
    const body *body, *other; // `other` is null for the terrain
    const cached_contact *cached;
    bool owned; // it is cached with `body`, and not with `other`
} present_contact;

// Visits the contacts of a body, including those that are near but do not push. The contacts with one partner
// come in a fixed order, but the partners do not.
typedef void contact_visitor(void *context, const present_contact *contact);
void sl_visit_contacts(const bodies *bodies, const body *body, contact_visitor *visit, void *context);

static inline bool contact_pushes(const present_contact *contact)
{
    return contact->cached->normal > 0;
}

silt_contact sl_describe_contact(const bodies *bodies, const present_contact *contact);
